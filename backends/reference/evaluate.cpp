#include "backends/reference/evaluate.hpp"

#include <cmath>
#include <concepts>
#include <cstring>
#include <functional>

#include "backends/reference/rules.hpp"

namespace vkfuse::detail::reference {
namespace {

using Attributes = std::span<const std::int64_t>;

Array broadcast(const Array& x, const Shape& shape) {
  Array view{.dtype = x.dtype, .shape = shape, .layout = {.offset = x.layout.offset}, .data = x.data};
  const std::size_t leading = shape.size() - x.shape.size();
  for (std::size_t axis = 0; axis < x.shape.size(); ++axis) {
    if (x.shape[axis] != 1) view.layout.strides[leading + axis] = x.layout.strides[axis];
  }
  return view;
}

Array permute(const Array& x, Attributes order) {
  Array view = x;
  for (std::size_t axis = 0; axis < order.size(); ++axis) {
    const auto source = static_cast<std::size_t>(order[axis]);
    view.shape[axis] = x.shape[source];
    view.layout.strides[axis] = x.layout.strides[source];
  }
  return view;
}

/// The block of `x` that has this shape and starts at `first`, with its elements `steps` apart if given.
Array block(const Array& x, const Shape& shape, Attributes first, Attributes steps = {}) {
  Array view = x;
  view.shape = shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    view.layout.offset += first[axis] * x.layout.strides[axis];
    if (!steps.empty()) view.layout.strides[axis] *= steps[axis];
  }
  return view;
}

/// One operation, and the loops that its rule can run in.
class Step {
 public:
  Step(std::span<const Array> operands, Attributes attributes, const Array& result)
      : operands_(operands), attributes_(attributes), result_(result), count_(element_count(result.shape)) {}

  /// Applies `rule` to each element of one or two operands, read as `Number`.
  template <class Number, class Rule>
  void map_as(Rule rule) const {
    Cursor out(result_);
    Cursor a = stretched(0);
    if constexpr (std::invocable<Rule, Number>) {
      for (std::int64_t i = 0; i < count_; ++i) out.write(rule(a.read<Number>()));
    } else {
      Cursor b = stretched(1);
      for (std::int64_t i = 0; i < count_; ++i) out.write(rule(a.read<Number>(), b.read<Number>()));
    }
  }

  /// `map_as`, for a rule that takes both kinds of number.
  template <class Rule>
  void map(Rule rule) const {
    operands_[0].is_real() ? map_as<double>(rule) : map_as<Whole>(rule);
  }

  void cast() const {
    const DTypeInfo& type = info(result_.dtype);
    if (operands_[0].is_real() && (type.kind & kIntegral) != 0) {
      map_as<double>([&](double a) { return rules::saturate(a, type); });
    } else {
      map([](auto a) { return a; });
    }
  }

  void invert() const {
    const bool is_bool = result_.dtype == DType::Bool;
    map_as<Whole>([&](Whole a) { return is_bool ? 1 - a : ~a; });
  }

  void where() const {
    const int bytes = info(result_.dtype).bytes;
    Cursor out(result_);
    Cursor condition = stretched(0);
    Cursor a = stretched(1);
    Cursor b = stretched(2);
    for (std::int64_t i = 0; i < count_; ++i) {
      const std::byte* if_true = a.next(bytes);
      const std::byte* if_false = b.next(bytes);
      std::memcpy(out.next(bytes), condition.read<Whole>() != 0 ? if_true : if_false,
                  static_cast<std::size_t>(bytes));
    }
  }

  void iota() const {
    Cursor out(result_);
    for (Whole i = 0; i < count_; ++i) out.write(i);
  }

  void slice() const {
    const std::size_t rank = result_.shape.size();
    copy(block(operands_[0], result_.shape, attributes_.first(rank), attributes_.subspan(rank)), result_);
  }

  void pad() const {
    copy(broadcast(operands_[1], result_.shape), result_);
    copy(operands_[0], block(result_, operands_[0].shape, attributes_));
  }

  void concat() const {
    const auto axis = static_cast<std::size_t>(attributes_[0]);
    std::array<std::int64_t, max_rank> first{};
    for (const Array& part : operands_) {
      copy(part, block(result_, part.shape, first));
      first[axis] += part.shape[axis];
    }
  }

  /// Combines the elements of each row, from the first to the last, and rounds once at the end.
  template <class Rule>
  void fold(Rule rule) const {
    for_each_row([&]<class Number>(Number total, Cursor& row, std::int64_t length) {
      for (std::int64_t i = 1; i < length; ++i) total = rule(total, row.read<Number>());
      return total;
    });
  }

  /// A sum starts from +0, as NumPy's does, so that it is never -0.
  void sum() const {
    for_each_row([]<class Number>(Number first, Cursor& row, std::int64_t length) {
      Number total = rules::add(Number{0}, first);
      for (std::int64_t i = 1; i < length; ++i) total = rules::add(total, row.read<Number>());
      return total;
    });
  }

  /// Finds the first NaN of each row, or else the first element that no other `beats`.
  template <class Beats>
  void find(Beats beats) const {
    for_each_row([&]<class Number>(Number best, Cursor& row, std::int64_t length) {
      Whole position = 0;
      for (Whole i = 1; i < length; ++i) {
        const auto element = row.read<Number>();
        if (std::isnan(best) || !(std::isnan(element) || beats(element, best))) continue;
        best = element;
        position = i;
      }
      return position;
    });
  }

 private:
  [[nodiscard]] Cursor stretched(std::size_t operand) const {
    return Cursor(broadcast(operands_[operand], result_.shape));
  }

  /// Calls `reduce` with each row's first element, a cursor at its second, and its length.
  template <class Reduce>
  void for_each_row(Reduce reduce) const {
    const Array& x = operands_[0];
    std::array<std::int64_t, max_rank> order{};
    std::size_t rank = 0;
    for (const std::int64_t reduced : {0, 1}) {
      for (std::size_t axis = 0; axis < x.shape.size(); ++axis) {
        if (((attributes_[0] >> axis) & 1) == reduced) order[rank++] = static_cast<std::int64_t>(axis);
      }
    }
    Cursor rows(permute(x, std::span(order).first(rank)));
    Cursor out(result_);
    const std::int64_t length = element_count(x.shape) / count_;
    for (std::int64_t i = 0; i < count_; ++i) {
      if (x.is_real()) {
        out.write(reduce(rows.read<double>(), rows, length));
      } else {
        out.write(reduce(rows.read<Whole>(), rows, length));
      }
    }
  }

  std::span<const Array> operands_;
  Attributes attributes_;
  const Array& result_;
  std::int64_t count_;
};

}  // namespace

void copy(const Array& from, const Array& to) {
  const int bytes = info(to.dtype).bytes;
  Cursor in(from);
  Cursor out(to);
  for (std::int64_t left = element_count(to.shape); left > 0; --left) {
    std::memcpy(out.next(bytes), in.next(bytes), static_cast<std::size_t>(bytes));
  }
}

void evaluate(Op op, std::span<const Array> operands, Attributes attributes, const Array& result) {
  const Step step(operands, attributes, result);
  switch (op) {
    case Op::Copy:
    case Op::Broadcast: return copy(broadcast(operands[0], result.shape), result);
    case Op::Cast: return step.cast();
    case Op::Negative: return step.map([](auto a) { return rules::negative(a); });
    case Op::Abs: return step.map([](auto a) { return rules::abs(a); });
    case Op::Sign: return step.map([](auto a) { return rules::sign(a); });
    case Op::Floor: return step.map_as<double>([](double a) { return std::floor(a); });
    case Op::Ceil: return step.map_as<double>([](double a) { return std::ceil(a); });
    case Op::Trunc: return step.map_as<double>([](double a) { return std::trunc(a); });
    case Op::Round: return step.map_as<double>([](double a) { return std::nearbyint(a); });
    case Op::Sqrt: return step.map_as<double>([](double a) { return std::sqrt(a); });
    case Op::Exp: return step.map_as<double>([](double a) { return std::exp(a); });
    case Op::Log: return step.map_as<double>([](double a) { return std::log(a); });
    case Op::Tanh: return step.map_as<double>([](double a) { return std::tanh(a); });
    case Op::BitwiseInvert: return step.invert();
    case Op::Add: return step.map([](auto a, auto b) { return rules::add(a, b); });
    case Op::Subtract: return step.map([](auto a, auto b) { return rules::subtract(a, b); });
    case Op::Multiply: return step.map([](auto a, auto b) { return rules::multiply(a, b); });
    case Op::Divide: return step.map_as<double>(std::divides());
    case Op::FloorDivide: return step.map([](auto a, auto b) { return rules::floor_divide(a, b); });
    case Op::Remainder: return step.map([](auto a, auto b) { return rules::remainder(a, b); });
    case Op::Pow: return step.map([](auto a, auto b) { return rules::pow(a, b); });
    case Op::Maximum: return step.map([](auto a, auto b) { return rules::maximum(a, b); });
    case Op::Minimum: return step.map([](auto a, auto b) { return rules::minimum(a, b); });
    case Op::BitwiseAnd: return step.map_as<Whole>(std::bit_and());
    case Op::BitwiseOr: return step.map_as<Whole>(std::bit_or());
    case Op::BitwiseXor: return step.map_as<Whole>(std::bit_xor());
    case Op::Where: return step.where();
    case Op::Equal: return step.map(std::equal_to());
    case Op::NotEqual: return step.map(std::not_equal_to());
    case Op::Less: return step.map(std::less());
    case Op::LessEqual: return step.map(std::less_equal());
    case Op::Iota: return step.iota();
    case Op::Reshape: return copy(operands[0], result);
    case Op::Permute: return copy(permute(operands[0], attributes), result);
    case Op::Slice: return step.slice();
    case Op::Pad: return step.pad();
    case Op::Concat: return step.concat();
    case Op::Sum: return step.sum();
    case Op::Prod: return step.fold([](auto a, auto b) { return rules::multiply(a, b); });
    case Op::Max: return step.fold([](auto a, auto b) { return rules::maximum(a, b); });
    case Op::Min: return step.fold([](auto a, auto b) { return rules::minimum(a, b); });
    case Op::ArgMax: return step.find(std::greater());
    case Op::ArgMin: return step.find(std::less());
  }
}

}  // namespace vkfuse::detail::reference
