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

}  // namespace

namespace detail {

Tensor reshaped(const char* name, const Tensor& x, const Shape& shape) {
  const Value& value = Access::value(name, x);
  return shape == value.shape ? snapshot(name, x) : record_on(name, value, Op::Reshape, value.dtype, shape);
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

Tensor broadcast(const char* name, const Tensor& x, const Shape& shape) {
  const Value& value = Access::value(name, x);
  if (shape == value.shape) return snapshot(name, x);
  if (!broadcasts_to(value.shape, shape)) {
    fail(ErrorCode::InvalidArgument, name, ": cannot turn ", value.shape, " into ", shape,
         ": only leading axes can be added, and only a length of 1 can change");
  }
  return record_on(name, value, Op::Broadcast, value.dtype, shape);
}

Tensor permuted(const char* name, const Tensor& x, const Order& order) {
  if (order == kInOrder) return snapshot(name, x);
  const Value& value = Access::value(name, x);
  Shape shape = value.shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    shape[axis] = value.shape[static_cast<std::size_t>(order[axis])];
  }
  return record_on(name, value, Op::Permute, value.dtype, shape, std::span(order).first(shape.size()));
}

Tensor moved_axis(const char* name, const Tensor& x, std::size_t from, std::size_t to) {
  Order order = kInOrder;
  for (std::size_t axis = from; axis < to; ++axis) std::swap(order[axis], order[axis + 1]);
  for (std::size_t axis = from; axis > to; --axis) std::swap(order[axis], order[axis - 1]);
  return permuted(name, x, order);
}

Region resolve_slices(const char* name, const Shape& shape, std::span<const Slice> slices) {
  const std::size_t rank = shape.size();
  if (slices.size() > rank) {
    fail(ErrorCode::InvalidArgument, name, ": ", slices.size(), " slices are too many for ", shape);
  }
  Region region{.shape = shape};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const Slice slice = axis < slices.size() ? slices[axis] : Slice{};
    if (slice.step == 0) fail(ErrorCode::InvalidArgument, name, ": the step on axis ", axis, " is 0");
    const Run run = resolve(slice, shape[axis]);
    region.whole = region.whole && run.count == shape[axis] && run.step == 1;
    region.shape[axis] = run.count;
    region.attributes[axis] = run.first;
    region.attributes[rank + axis] = run.step;
  }
  return region;
}

Tensor sliced(const char* name, const Tensor& x, std::span<const Slice> slices) {
  const Value& value = Access::value(name, x);
  const Region region = resolve_slices(name, value.shape, slices);
  if (region.whole) return snapshot(name, x);
  return record_on(name, value, Op::Slice, value.dtype, region.shape,
                   std::span(region.attributes).first(2 * value.shape.size()));
}

Tensor sliced_along(const char* name, const Tensor& x, std::size_t axis, const Slice& slice) {
  std::array<Slice, max_rank> slices;
  slices[axis] = slice;
  return sliced(name, x, std::span(slices).first(axis + 1));
}

}  // namespace detail

Tensor broadcast_to(const Tensor& x, const Shape& shape) { return broadcast("broadcast_to", x, shape); }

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
  const std::size_t rank = Access::value("flip", x).shape.size();
  const AxisMask mask = resolve_axes("flip", axes, rank);
  std::array<Slice, max_rank> slices;
  for (std::size_t axis = 0; axis < rank; ++axis) slices[axis].step = contains(mask, axis) ? -1 : 1;
  return sliced("flip", x, std::span(slices).first(rank));
}

Tensor slice(const Tensor& x, std::span<const Slice> slices) { return sliced("slice", x, slices); }

}  // namespace vkfuse
