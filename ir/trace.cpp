#include "ir/trace.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/str_join.h"
#include "ir/custom.hpp"
#include "ir/diagnostics.hpp"
#include "ir/sweep.hpp"

namespace vkfuse::detail {
namespace {

using Source = Operand::Source;

std::array<std::span<const std::byte>, 6> parts(const Trace& trace) {
  const auto bytes = [](const auto& items) { return std::as_bytes(std::span(items)); };
  return {bytes(trace.operations), bytes(trace.held),    bytes(trace.inputs),
          bytes(trace.storages),   bytes(trace.scalars), bytes(trace.words)};
}

std::span<const Operand> operands(const OperationDescription& operation) {
  return std::span(operation.operands).first(static_cast<std::size_t>(info(operation.op).arity));
}

bool broadcasts(const Shape& from, const Shape& to) {
  if (from.size() > to.size()) return false;
  return std::equal(from.begin(), from.end(), to.end() - from.size(),
                    [](std::int64_t a, std::int64_t b) { return a == 1 || a == b; });
}

// `shape` with another length on one axis.
Shape with_length(Shape shape, std::size_t axis, std::int64_t length) {
  shape[axis] = length;
  return shape;
}

// Whether `count` elements, at the first indices and steps in `attributes`, lie inside `whole`.
bool slice_fits(const Shape& count, const Shape& whole, std::span<const std::int64_t> attributes) {
  const std::size_t rank = whole.size();
  bool fits = count.size() == rank && attributes.size() == 2 * rank;
  for (std::size_t axis = 0; fits && axis < rank; ++axis) {
    const std::int64_t first = attributes[axis];
    const std::int64_t last = first + ((count[axis] - 1) * attributes[rank + axis]);
    fits = std::min(first, last) >= 0 && std::max(first, last) < whole[axis];
  }
  return fits;
}

bool indices_fit(const Trace& trace, const OperationDescription& operation) {
  const Shape shape = trace.shape(operation);
  const Shape from = trace.shape(operation.operands[0]);
  const Shape indices = trace.shape(operation.operands[1]);
  const auto attributes = trace.attributes(operation);
  if (attributes.size() != 1 || from.size() != shape.size() || indices.size() != shape.size()) return false;
  const auto axis = static_cast<std::size_t>(attributes[0]);
  if (axis >= shape.size()) return false;
  const Shape loops = with_length(shape, axis, indices[axis]);
  if (!broadcasts(indices, loops)) return false;
  if (operation.op == Op::Gather) return shape == loops && broadcasts(with_length(from, axis, 1), shape);
  return shape == from && element_count(loops) <= kMaxElements &&
         broadcasts(trace.shape(operation.operands[2]), loops);
}

bool product_fits(const Shape& a, const Shape& b, const Shape& shape) {
  if (a.size() < 2 || b.size() < 2 || shape.size() < 2) return false;
  const std::int64_t depth = a[a.size() - 1];
  const std::size_t last = shape.size() - 1;
  return b[b.size() - 2] == depth && a[a.size() - 2] == shape[last - 1] && b[b.size() - 1] == shape[last] &&
         broadcasts(a, with_length(shape, last, depth)) && broadcasts(b, with_length(shape, last - 1, depth));
}

bool windows_fit(const Shape& from, const Shape& shape, std::span<const std::int64_t> attributes) {
  if (attributes.size() != 4 || shape.size() != from.size() + 1) return false;
  const auto axis = static_cast<std::size_t>(attributes[0]);
  if (axis >= from.size() || std::ranges::min(attributes) < 0) return false;
  return std::equal(from.begin(), from.begin() + axis, shape.begin()) &&
         std::equal(from.begin() + axis + 1, from.end(), shape.begin() + axis + 2) &&
         attributes[1] + ((shape[axis] - 1) * attributes[2]) + ((shape[axis + 1] - 1) * attributes[3]) <
             from[axis];
}

bool convolution_fits(const Shape& x, const Shape& weight, const Shape& shape) {
  return x.size() == 4 && weight.size() == 4 && shape.size() == 4 && shape[0] == x[0] &&
         shape[1] == weight[0] && x[1] % weight[1] == 0 && weight[0] % (x[1] / weight[1]) == 0;
}

bool attention_fits(const Trace& trace, const OperationDescription& operation) {
  const Shape shape = trace.shape(operation);
  const Shape keys = trace.shape(operation.operands[1]);
  if (shape.size() < 2 || keys.size() < 2 || operation.attribute_count != 2) return false;
  const std::size_t last = shape.size() - 1;
  const auto is = [&](int operand, std::int64_t rows, std::int64_t columns) {
    const Shape own = trace.shape(operation.operands[operand]);
    return own.size() >= 2 && own.size() <= shape.size() && own[own.size() - 2] == rows &&
           own[own.size() - 1] == columns &&
           std::equal(own.begin(), own.end() - 2, shape.end() - own.size(),
                      [](std::int64_t part, std::int64_t whole) { return whole % part == 0; });
  };
  const std::int64_t count = keys[keys.size() - 2];
  const std::int64_t depth = keys[keys.size() - 1];
  return is(0, shape[last - 1], depth) && is(1, count, depth) && is(2, count, shape[last]) &&
         broadcasts(trace.shape(operation.operands[3]), with_length(shape, last, count));
}

// Whether the result's shape follows from the operands' and the attributes.
bool shape_fits(const Trace& trace, const OperationDescription& operation) {
  const Shape shape = trace.shape(operation);
  const auto attributes = trace.attributes(operation);
  if (operation.op == Op::Iota) return true;
  const Shape from = trace.shape(operation.operands[0]);
  const std::size_t rank = from.size();
  const auto each_axis = [&](std::size_t attribute_count, auto holds) {
    bool fits = shape.size() == rank && attributes.size() == attribute_count;
    for (std::size_t axis = 0; fits && axis < rank; ++axis) fits = holds(axis);
    return fits;
  };

  if (info(operation.op).op_class == OpClass::Reduction) {
    if (attributes.size() != 1) return false;
    std::int64_t kept = 1;
    for (std::size_t axis = 0; axis < rank; ++axis) kept *= has_axis(attributes[0], axis) ? 1 : from[axis];
    return kept == element_count(shape);
  }
  if (info(operation.op).op_class == OpClass::Routine && (shape.size() != 3 || attributes.size() != 2))
    return false;
  switch (operation.op) {
    case Op::Gather:
    case Op::Scatter: return indices_fit(trace, operation);
    case Op::Assign: return shape == from && slice_fits(trace.shape(operation.operands[1]), from, attributes);
    case Op::Witness: return shape == from && element_count(shape) == 1;
    case Op::MatMul: return product_fits(from, trace.shape(operation.operands[1]), shape);
    case Op::Convolve:
      return attributes.size() == 2 * Sweep::kAttributes &&
             convolution_fits(from, trace.shape(operation.operands[1]), shape);
    case Op::Attention: return attention_fits(trace, operation);
    case Op::Window: return windows_fit(from, shape, attributes);
    case Op::Reshape: return element_count(from) == element_count(shape);
    case Op::Permute:
      return each_axis(rank, [&](std::size_t axis) {
        const auto found = std::ranges::find(attributes, static_cast<std::int64_t>(axis));
        return found != attributes.end() &&
               shape[static_cast<std::size_t>(found - attributes.begin())] == from[axis];
      });
    case Op::Slice: return slice_fits(shape, from, attributes);
    case Op::Pad:
      return each_axis(rank, [&](std::size_t axis) {
        return attributes[axis] >= 0 && attributes[axis] + from[axis] <= shape[axis];
      });
    case Op::Concat: {
      const Shape second = trace.shape(operation.operands[1]);
      return second.size() == rank && each_axis(1, [&](std::size_t axis) {
               return std::cmp_equal(axis, attributes[0])
                          ? shape[axis] == from[axis] + second[axis]
                          : shape[axis] == from[axis] && shape[axis] == second[axis];
             });
    }
    default:
      return std::ranges::all_of(operands(operation),
                                 [&](Operand operand) { return broadcasts(trace.shape(operand), shape); });
  }
}

bool types_fit(const Trace& trace, const OperationDescription& operation) {
  const Op op = operation.op;
  if (op == Op::Cast) return true;
  if (op == Op::Iota) return operation.dtype == int32;
  const DType dtype = trace.dtype(operation.operands[op == Op::Where ? 1 : 0]);
  if ((info(dtype).kind & info(op).kinds) == 0) return false;
  if (op == Op::Bitcast) return operation.dtype != bool_ && itemsize(operation.dtype) == itemsize(dtype);
  if ((op == Op::Philox || op == Op::Witness || op == Op::Sort) && dtype != uint32) return false;
  const bool accumulates = op == Op::Sum || op == Op::Prod || info(op).op_class == OpClass::Contraction ||
                           op == Op::Scan || op == Op::SegmentScan;
  if (accumulates && itemsize(dtype) < 4) return false;

  const bool indexed = op == Op::Gather || op == Op::Scatter || op == Op::SegmentScan;
  for (int k = 0; k < info(op).arity; ++k) {
    DType expected = op == Op::Where && k == 0 ? bool_ : dtype;
    if (indexed && k == 1) expected = int32;
    if (op == Op::Attention && k == 3 && trace.dtype(operation.operands[k]) == bool_) continue;
    if (trace.dtype(operation.operands[k]) != expected) return false;
  }
  if (info(op).op_class == OpClass::Comparison) return operation.dtype == bool_;
  return operation.dtype == (is_arg_reduction(op) ? int32 : dtype);
}

std::string name(Operand operand) {
  constexpr std::array kPrefixes = {"?", "%", "input", "scalar"};
  return cat(kPrefixes[static_cast<std::size_t>(operand.source())], operand.slot());
}

}  // namespace

Shape Trace::shape(const OperationDescription& operation) const {
  return Shape(std::span(words).subspan(operation.first_word, operation.rank));
}

Shape Trace::shape(Operand operand) const {
  if (operand.source() == Source::Result) return shape(operations[operand.slot()]);
  if (operand.source() != Source::Input) return {};
  const InputDescription& input = inputs[operand.slot()];
  return Shape(std::span(words).subspan(input.first_word, input.rank));
}

DType Trace::dtype(Operand operand) const {
  if (operand.source() == Source::Result) return operations[operand.slot()].dtype;
  return operand.source() == Source::Input ? inputs[operand.slot()].dtype : scalars[operand.slot()];
}

std::span<const std::int64_t> Trace::attributes(const OperationDescription& operation) const {
  return std::span(words).subspan(operation.first_word + operation.rank, operation.attribute_count);
}

Layout Trace::layout(const InputDescription& input) const {
  const auto rest = std::span(words).subspan(input.first_word + input.rank);
  Layout layout{.offset = rest[input.rank], .strides = {}};
  std::ranges::copy(rest.first(input.rank), layout.strides.begin());
  return layout;
}

void Trace::clear() {
  operations.clear();
  held.clear();
  inputs.clear();
  storages.clear();
  scalars.clear();
  words.clear();
  programs.clear();
}

std::size_t Trace::bytes() const {
  std::size_t total = 0;
  for (const auto part : parts(*this)) total += part.size();
  return total;
}

bool operator==(const Trace& a, const Trace& b) {
  const auto same = [](const auto& x, const auto& y) {
    return x.size() == y.size() &&
           (x.empty() || std::memcmp(x.data(), y.data(), std::span(x).size_bytes()) == 0);
  };
  return same(a.operations, b.operations) && same(a.held, b.held) && same(a.inputs, b.inputs) &&
         same(a.storages, b.storages) && same(a.scalars, b.scalars) && same(a.words, b.words);
}

std::uint64_t fingerprint(const Trace& trace) {
  // Not chained through the seed: for long inputs a seed costs XXH3 a fresh secret.
  std::array<std::uint64_t, 6> hashes{};
  std::ranges::transform(parts(trace), hashes.begin(),
                         [](auto part) { return XXH3_64bits(part.data(), part.size()); });
  return XXH3_64bits(hashes.data(), sizeof(hashes));
}

void verify(const Trace& trace) {
  ensure(trace.held.size() == trace.operations.size(), "each operation is held or not");
  for (std::size_t slot = 0; slot < trace.inputs.size(); ++slot) {
    const InputDescription& input = trace.inputs[slot];
    ensure(input.storage < trace.storages.size(), "an input has a storage");
    const Shape shape = trace.shape(Operand(Source::Input, slot));
    const Layout layout = trace.layout(input);
    std::int64_t first = layout.offset;
    std::int64_t last = layout.offset;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      (layout.strides[axis] < 0 ? first : last) += layout.strides[axis] * (shape[axis] - 1);
    }
    ensure(first >= 0 && last * info(input.dtype).bytes < trace.storages[input.storage].bytes,
           "an input lies inside its storage");
  }
  for (std::size_t slot = 0; slot < trace.operations.size(); ++slot) {
    const OperationDescription& operation = trace.operations[slot];
    const std::array<std::size_t, 4> slots = {0, slot, trace.inputs.size(), trace.scalars.size()};
    for (const Operand operand : operands(operation)) {
      ensure(operand.slot() < slots[static_cast<std::size_t>(operand.source())],
             "operands precede their use");
    }
    ensure(element_count(trace.shape(operation)) > 0, "no result is empty");
    if (is_custom(operation.op)) {
      verify_custom(trace, slot);
      continue;
    }
    ensure(types_fit(trace, operation), "an operation's types follow the op table");
    ensure(shape_fits(trace, operation), "an operation's shape follows from its operands'");
  }
}

std::string describe(const Trace& trace) {
  std::string text;
  for (std::size_t slot = 0; slot < trace.inputs.size(); ++slot) {
    const InputDescription& input = trace.inputs[slot];
    const Layout layout = trace.layout(input);
    const Operand operand(Source::Input, slot);
    append(text, "  ", name(operand), " = ", input.dtype, trace.shape(operand), " in buffer ", input.storage,
           " at ", layout.offset, ", strides ", Shape(std::span(layout.strides).first(input.rank)),
           trace.storages[input.storage].overwritable != 0 ? ", overwritable\n" : "\n");
  }
  for (std::size_t slot = 0; slot < trace.operations.size(); ++slot) {
    const OperationDescription& operation = trace.operations[slot];
    append(text, "  %", slot, " = ", info(operation.op).name, " ", operation.dtype, trace.shape(operation));
    for (const Operand operand : operands(operation)) append(text, " ", name(operand));
    if (operation.attribute_count > 0)
      append(text, " {", absl::StrJoin(trace.attributes(operation), ", "), "}");
    text += trace.held[slot] != 0 ? ", held\n" : "\n";
  }
  return text;
}

}  // namespace vkfuse::detail
