#include "backends/reference/accumulate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <utility>
#include <vector>

#include "backends/reference/rules.hpp"

namespace vkfuse::detail::reference {
namespace {

template <class Number>
using Total = std::conditional_t<std::same_as<Number, Real>, rules::LongReal, Number>;

template <class Number>
Total<Number> combine(Op op, Total<Number> total, Total<Number> element) {
  if (op == Op::Add) return rules::add(total, element);
  if (op == Op::Multiply) return rules::multiply(total, element);
  return op == Op::Maximum ? rules::maximum(total, element) : rules::minimum(total, element);
}

// Visits a reduction's operand one row after another.
Cursor rows_of(const Step& step) {
  const Array& x = step.operands[0];
  std::array<std::int64_t, max_rank> order{};
  std::size_t rank = 0;
  for (const bool reduced : {false, true}) {
    for (std::size_t axis = 0; axis < x.shape.size(); ++axis) {
      if (has_axis(step.attributes[0], axis) == reduced) order[rank++] = static_cast<std::int64_t>(axis);
    }
  }
  return Cursor(permute(x, std::span(order).first(rank)));
}

std::int64_t row_length(const Step& step) {
  return element_count(step.operands[0].shape) / element_count(step.result.shape);
}

}  // namespace

void reduce(Op op, const Step& step) {
  with_number(step.operands[0].dtype, [&]<class Number>(Number zero) {
    Cursor rows = rows_of(step);
    Cursor out(step.result);
    const std::int64_t length = row_length(step);
    for (auto left = element_count(step.result.shape); left > 0; --left) {
      auto total = Total<Number>{rows.read<Number>()};
      // A sum starts from +0, as NumPy's does, so that it is never -0.
      if (op == Op::Sum) total = combine<Number>(Op::Add, zero, total);
      for (std::int64_t i = 1; i < length; ++i) {
        total = combine<Number>(combiner(op), total, rows.read<Number>());
      }
      out.write(static_cast<Number>(total));
    }
  });
}

void find_best(Op op, const Step& step) {
  with_number(step.operands[0].dtype, [&]<class Number>(Number) {
    Cursor rows = rows_of(step);
    Cursor out(step.result);
    const std::int64_t length = row_length(step);
    for (auto left = element_count(step.result.shape); left > 0; --left) {
      auto best = rows.read<Number>();
      Signed position = 0;
      for (Signed i = 1; i < length; ++i) {
        const auto element = rows.read<Number>();
        const bool beats = std::isnan(element) || (op == Op::ArgMax ? element > best : element < best);
        if (std::isnan(best) || !beats) continue;
        best = element;
        position = i;
      }
      out.write(position);
    }
  });
}

void scan(const Step& step) {
  const Shape& shape = step.result.shape;
  const auto op = static_cast<Op>(step.attributes[0]);
  const std::int64_t chunk = step.attributes[1];
  const auto lines = [&](const Array& x) {
    return Cursor(permute(broadcast(x, shape), std::array<std::int64_t, 3>{0, 2, 1}));
  };
  with_number(step.result.dtype, [&]<class Number>(Number zero) {
    Cursor in = lines(step.operands[0]);
    Cursor segments = lines(step.operands.back());
    Cursor out = lines(step.result);
    Total<Number> total = zero;
    Signed last_segment = 0;
    const std::int64_t count = element_count(shape);
    for (std::int64_t i = 0; i < count; ++i) {
      const auto element = in.read<Number>();
      const Signed segment = step.operands.size() > 1 ? segments.read<Signed>() : 0;
      const bool starts = i % shape[1] % chunk == 0 || segment != last_segment;
      total = starts ? element : combine<Number>(op, total, element);
      last_segment = segment;
      out.write(static_cast<Number>(total));
    }
  });
}

void matmul(const Step& step) {
  const Shape& shape = step.result.shape;
  const std::size_t rank = shape.size();
  const std::int64_t depth = step.operands[0].shape[step.operands[0].shape.size() - 1];
  // Both operands as [..., lines, K], so that each sum is over a line of each.
  const auto lines = [&](const Array& x, std::size_t depth_axis) {
    Shape whole = shape;
    whole[depth_axis] = depth;
    Array view = broadcast(x, whole);
    std::swap(view.shape[depth_axis], view.shape[rank - 1]);
    std::swap(view.layout.strides[depth_axis], view.layout.strides[rank - 1]);
    return view;
  };
  with_number(step.result.dtype, [&]<class Number>(Number zero) {
    const auto read_all = [](const Array& x) {
      std::vector<Number> elements(static_cast<std::size_t>(element_count(x.shape)));
      Cursor in(x);
      for (Number& element : elements) element = in.read<Number>();
      return elements;
    };
    const std::vector<Number> a = read_all(lines(step.operands[0], rank - 1));
    const std::vector<Number> b = read_all(lines(step.operands[1], rank - 2));
    const std::int64_t rows = shape[rank - 2];
    const std::int64_t columns = shape[rank - 1];
    const std::int64_t count = element_count(shape);
    Cursor out(step.result);
    for (std::int64_t i = 0; i < count; ++i) {
      const Number* row = a.data() + (i / columns * depth);
      const Number* column = b.data() + (((i / columns / rows * columns) + (i % columns)) * depth);
      Total<Number> total = zero;
      for (std::int64_t k = 0; k < depth; ++k) {
        total = rules::add(total, rules::multiply<Total<Number>>(row[k], column[k]));
      }
      out.write(static_cast<Number>(total));
    }
  });
}

void witness(const Step& step) {
  Unsigned greatest = 0;
  for (const Array& x : step.operands) {
    Cursor in(x);
    for (auto left = element_count(x.shape); left > 0; --left) {
      greatest = std::max(greatest, in.read<Unsigned>());
    }
  }
  Cursor(step.result).write(greatest);
}

}  // namespace vkfuse::detail::reference
