// The operations that take each element from one of several sources.

#include <array>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "ops/apply.hpp"
#include "ops/axes.hpp"
#include "ops/views.hpp"
#include "vkfuse/manipulation.hpp"

namespace vkfuse {

using namespace detail;

namespace {

using Parts = absl::InlinedVector<Tensor, 8>;

/// Joins by halves, so that an element is found in log2(n) choices and not n.
Tensor join_tree(const char* name, std::span<const Tensor> parts, std::size_t axis, DType dtype) {
  if (parts.size() == 1) return cast(name, parts.front(), dtype);
  const std::size_t half = parts.size() / 2;
  const Tensor left = join_tree(name, parts.first(half), axis, dtype);
  const Tensor right = join_tree(name, parts.subspan(half), axis, dtype);
  const Value& a = Access::value(name, left);
  const Value& b = Access::value(name, right);
  Shape shape = a.shape;
  shape[axis] += b.shape[axis];
  const std::array arguments = {Argument{.value = &a}, Argument{.value = &b}};
  const std::array attributes = {static_cast<std::int64_t>(axis)};
  return record(name, *a.runtime, Op::Concat, dtype, shape, arguments, attributes);
}

const Value& first_of(const char* name, std::span<const Tensor> arrays) {
  if (arrays.empty()) fail(ErrorCode::InvalidArgument, name, ": needs at least one tensor");
  return Access::value(name, arrays.front());
}

bool equal_but_for(std::size_t axis, Shape a, const Shape& b) {
  if (a.size() != b.size()) return false;
  a[axis] = b[axis];
  return a == b;
}

}  // namespace

Tensor detail::joined(const char* name, std::span<const Tensor> arrays, std::int64_t along) {
  const Value& first = first_of(name, arrays);
  const std::size_t axis = resolve_axis(name, along, first.shape.size());
  absl::InlinedVector<DType, 8> dtypes;
  Shape shape = first.shape;
  shape[axis] = 0;
  Parts parts;
  for (const Tensor& array : arrays) {
    const Value& value = Access::value(name, array);
    if (!equal_but_for(axis, first.shape, value.shape)) {
      fail(ErrorCode::InvalidArgument, name, ": shapes ", first.shape, " and ", value.shape,
           " may differ only on axis ", axis);
    }
    require_same_device(name, first, value);
    dtypes.push_back(value.dtype);
    shape[axis] += value.shape[axis];
    if (value.size != 0) parts.push_back(array);
  }
  const DType dtype = promote(name, dtypes);
  return parts.empty() ? fill(name, *first.runtime, shape, 0, dtype) : join_tree(name, parts, axis, dtype);
}

Tensor pad(const Tensor& x, std::span<const PadWidth> pad_width, const PadOptions& options) {
  const Value& value = Access::value("pad", x);
  Shape shape = value.shape;
  if (pad_width.size() != 1 && pad_width.size() != shape.size()) {
    fail(ErrorCode::InvalidArgument, "pad: ", pad_width.size(), " pairs of widths do not suit ", shape,
         "; give one pair for each axis, or one for all");
  }
  std::array<std::int64_t, max_rank> leading{};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const auto [before, after] = pad_width[pad_width.size() == 1 ? 0 : axis];
    if (before < 0 || after < 0 || before > kMaxElements || after > kMaxElements) {
      fail(ErrorCode::InvalidArgument, "pad: the widths on axis ", axis, " are ", before, " and ", after,
           ", but each must be from 0 to ", kMaxElements);
    }
    leading[axis] = before;
    shape[axis] += before + after;
  }
  if (value.size == 0) return fill("pad", *value.runtime, shape, options.constant_values, value.dtype);
  const std::array arguments = {Argument{.value = &value},
                                encode("pad", options.constant_values, value.dtype)};
  if (shape == value.shape) return snapshot("pad", x);
  return record("pad", *value.runtime, Op::Pad, value.dtype, shape, arguments,
                std::span(leading).first(shape.size()));
}

Tensor concat(std::span<const Tensor> arrays, std::optional<std::int64_t> axis) {
  if (axis) return joined("concat", arrays, *axis);
  Parts flat;
  for (const Tensor& array : arrays) {
    flat.push_back(reshaped("concat", array, {Access::value("concat", array).size}));
  }
  return joined("concat", flat, 0);
}

Tensor stack(std::span<const Tensor> arrays, std::int64_t axis) {
  const Shape& shape = first_of("stack", arrays).shape;
  Parts layers;
  for (const Tensor& array : arrays) {
    if (const Shape& other = Access::value("stack", array).shape; other != shape) {
      fail(ErrorCode::InvalidArgument, "stack: shapes ", shape, " and ", other, " differ");
    }
    layers.push_back(with_new_axis("stack", array, axis));
  }
  return joined("stack", layers, axis);
}

}  // namespace vkfuse
