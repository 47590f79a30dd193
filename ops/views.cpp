// The operations that show one tensor through other strides.

#include <algorithm>
#include <array>
#include <utility>

#include "ops/apply.hpp"
#include "ops/axes.hpp"
#include "ops/views.hpp"
#include "vkfuse/manipulation.hpp"

namespace vkfuse {

using namespace detail;

namespace {

/// `shape` with its -1, if it has one, worked out so that it holds the elements of `x`.
Shape infer_shape(const Value& x, const Shape& shape) {
  const auto refuse = [&](const char* why) {
    fail(ErrorCode::InvalidArgument, "reshape: cannot turn ", x.shape, " into ", shape, ": ", why);
  };
  std::optional<std::size_t> unknown;
  std::int64_t known = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] >= 0) {
      known = bounded_product(known, shape[axis]);
    } else if (shape[axis] == -1 && !unknown) {
      unknown = axis;
    } else {
      refuse("one length may be -1, and no other may be negative");
    }
  }
  Shape inferred = shape;
  if (!unknown) {
    if (known != x.size) refuse("the numbers of elements differ");
  } else if (known == 0) {
    refuse("beside a length of 0, the -1 could be anything");
  } else {
    if (x.size % known != 0) refuse("the other lengths do not divide the number of elements");
    inferred[*unknown] = x.size / known;
  }
  return inferred;
}

using Order = std::array<std::int64_t, max_rank>;
constexpr Order kInOrder = [] {
  Order order{};
  for (std::size_t axis = 0; axis < max_rank; ++axis) order[axis] = static_cast<std::int64_t>(axis);
  return order;
}();

Tensor permuted(const char* name, const Tensor& x, const Order& order) {
  if (order == kInOrder) return x;
  const Value& value = Access::value(name, x);
  Shape shape = value.shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    shape[axis] = value.shape[static_cast<std::size_t>(order[axis])];
  }
  return record_on(name, value, Op::Permute, value.dtype, shape, std::span(order).first(shape.size()));
}

/// The elements that a slice takes from one axis.
struct Run {
  std::int64_t first;
  std::int64_t step;
  std::int64_t count;
};

Run resolve(const Slice& slice, std::int64_t length) {
  const bool forwards = slice.step > 0;
  const std::int64_t low = forwards ? 0 : -1;
  const std::int64_t high = forwards ? length : length - 1;
  const auto position = [&](std::optional<std::int64_t> given, std::int64_t fallback) {
    return given ? std::clamp(*given < 0 ? *given + length : *given, low, high) : fallback;
  };
  const std::int64_t start = position(slice.start, forwards ? low : high);
  const std::int64_t stop = position(slice.stop, forwards ? high : low);
  const std::int64_t distance = forwards ? stop - start : start - stop;
  if (distance <= 0) return {.first = 0, .step = 1, .count = 0};
  const std::int64_t count = 1 + ((forwards ? distance - 1 : 1 - distance) / slice.step);
  return {.first = start, .step = count == 1 ? 1 : slice.step, .count = count};
}

Tensor sliced(const char* name, const Tensor& x, std::span<const Slice> slices) {
  const Value& value = Access::value(name, x);
  const std::size_t rank = value.shape.size();
  Shape shape = value.shape;
  std::array<std::int64_t, 2 * max_rank> attributes{};
  bool whole = true;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const Run run = resolve(axis < slices.size() ? slices[axis] : Slice{}, shape[axis]);
    whole = whole && run.count == shape[axis] && run.step == 1;
    shape[axis] = run.count;
    attributes[axis] = run.first;
    attributes[rank + axis] = run.step;
  }
  if (whole) return x;
  return record_on(name, value, Op::Slice, value.dtype, shape, std::span(attributes).first(2 * rank));
}

}  // namespace

namespace detail {

Tensor reshaped(const char* name, const Tensor& x, const Shape& shape) {
  const Value& value = Access::value(name, x);
  return shape == value.shape ? x : record_on(name, value, Op::Reshape, value.dtype, shape);
}

Tensor with_new_axis(const char* name, const Tensor& x, std::int64_t axis) {
  const Shape& before = Access::value(name, x).shape;
  if (before.size() == max_rank) {
    fail(ErrorCode::InvalidArgument, name, ": ", before,
         " already has the most axes that a tensor can: ", max_rank);
  }
  const std::size_t position = resolve_axis(name, axis, before.size() + 1);
  Shape shape = before;
  shape.push_back(1);
  for (std::size_t k = before.size(); k > position; --k) std::swap(shape[k], shape[k - 1]);
  return reshaped(name, x, shape);
}

}  // namespace detail

Tensor broadcast_to(const Tensor& x, const Shape& shape) {
  const Value& value = Access::value("broadcast_to", x);
  if (shape == value.shape) return x;
  const auto stretches = [](std::int64_t from, std::int64_t to) { return from == 1 || from == to; };
  if (shape.size() < value.shape.size() ||
      !std::equal(value.shape.begin(), value.shape.end(), shape.end() - value.shape.size(), stretches)) {
    fail(ErrorCode::InvalidArgument, "broadcast_to: cannot turn ", value.shape, " into ", shape,
         ": only leading axes can be added, and only a length of 1 can change");
  }
  return record_on("broadcast_to", value, Op::Broadcast, value.dtype, shape);
}

Tensor reshape(const Tensor& x, const Shape& shape) {
  return reshaped("reshape", x, infer_shape(Access::value("reshape", x), shape));
}

Tensor permute_dims(const Tensor& x, const Axes& axes) {
  const char* name = "permute_dims";
  const Shape& shape = Access::value(name, x).shape;
  if (resolve_axes(name, axes, shape.size()) != resolve_axes(name, Axes::all(), shape.size())) {
    fail(ErrorCode::InvalidArgument, name, ": ", describe(axes), " must name each axis of ", shape, " once");
  }
  Order order = kInOrder;
  std::ranges::transform(axes.listed(), order.begin(), [&](std::int64_t axis) {
    return static_cast<std::int64_t>(resolve_axis(name, axis, shape.size()));
  });
  return permuted(name, x, order);
}

Tensor matrix_transpose(const Tensor& x) {
  const char* name = "matrix_transpose";
  const Shape& shape = Access::value(name, x).shape;
  if (shape.size() < 2) fail(ErrorCode::InvalidArgument, name, ": needs at least two axes, not ", shape);
  Order order = kInOrder;
  std::swap(order[shape.size() - 2], order[shape.size() - 1]);
  return permuted(name, x, order);
}

Tensor expand_dims(const Tensor& x, std::int64_t axis) { return with_new_axis("expand_dims", x, axis); }

Tensor squeeze(const Tensor& x, const Axes& axes) {
  const Shape& before = Access::value("squeeze", x).shape;
  const AxisMask mask = resolve_axes("squeeze", axes, before.size());
  Shape shape;
  for (std::size_t axis = 0; axis < before.size(); ++axis) {
    if (!contains(mask, axis)) {
      shape.push_back(before[axis]);
    } else if (before[axis] != 1) {
      fail(ErrorCode::InvalidArgument, "squeeze: axis ", axis, " of ", before, " does not have length 1");
    }
  }
  return reshaped("squeeze", x, shape);
}

Tensor flip(const Tensor& x, const Axes& axes) {
  const AxisMask mask = resolve_axes("flip", axes, Access::value("flip", x).shape.size());
  std::array<Slice, max_rank> slices;
  for (std::size_t axis = 0; axis < max_rank; ++axis) slices[axis].step = contains(mask, axis) ? -1 : 1;
  return sliced("flip", x, slices);
}

Tensor slice(const Tensor& x, std::span<const Slice> slices) {
  const Shape& shape = Access::value("slice", x).shape;
  if (slices.size() > shape.size()) {
    fail(ErrorCode::InvalidArgument, "slice: ", slices.size(), " slices are too many for ", shape);
  }
  for (std::size_t axis = 0; axis < slices.size(); ++axis) {
    if (slices[axis].step == 0) fail(ErrorCode::InvalidArgument, "slice: the step on axis ", axis, " is 0");
  }
  return sliced("slice", x, slices);
}

}  // namespace vkfuse
