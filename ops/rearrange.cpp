// The manipulations that are made of views and joins.

#include <algorithm>
#include <array>

#include "ops/apply.hpp"
#include "ops/axes.hpp"
#include "ops/views.hpp"
#include "vkfuse/manipulation.hpp"

namespace vkfuse {

using namespace detail;

namespace {

/// `shape` with leading 1s, if it has fewer axes than `rank`.
Shape with_rank(const Shape& shape, std::size_t rank) {
  Shape longer;
  while (longer.size() + shape.size() < rank) longer.push_back(1);
  for (const std::int64_t length : shape) longer.push_back(length);
  return longer;
}

Tensor rolled(const Tensor& x, std::int64_t shift, std::size_t axis) {
  const std::int64_t length = x.shape()[axis];
  if (length == 0 || shift % length == 0) return snapshot("roll", x);
  const std::int64_t cut = -(shift % length);  // counts from the end if it is negative
  const std::array parts = {sliced_along("roll", x, axis, {.start = cut}),
                            sliced_along("roll", x, axis, {.stop = cut})};
  return joined("roll", parts, static_cast<std::int64_t>(axis));
}

}  // namespace

std::vector<Tensor> broadcast_arrays(std::span<const Tensor> arrays) {
  const char* name = "broadcast_arrays";
  require_same_device(name, arrays);
  Shape shape;
  for (const Tensor& array : arrays) shape = broadcast_shapes(name, shape, Access::value(name, array).shape);
  std::vector<Tensor> results;
  results.reserve(arrays.size());
  for (const Tensor& array : arrays) results.push_back(broadcast(name, array, shape));
  return results;
}

Tensor moveaxis(const Tensor& x, const Axes& source, const Axes& destination) {
  const char* name = "moveaxis";
  const std::size_t rank = Access::value(name, x).shape.size();
  const AxisList from = list_axes(name, source, rank);
  const AxisList to = list_axes(name, destination, rank);
  if (from.size() != to.size()) {
    fail(ErrorCode::InvalidArgument, name, ": ", describe(source), " and ", describe(destination),
         " must have as many axes");
  }
  const AxisList staying = other_axes(from, rank);
  const AxisList free = other_axes(to, rank);
  Order order = kInOrder;
  for (std::size_t k = 0; k < from.size(); ++k) order[to[k]] = static_cast<std::int64_t>(from[k]);
  for (std::size_t k = 0; k < free.size(); ++k) order[free[k]] = static_cast<std::int64_t>(staying[k]);
  return permuted(name, x, order);
}

Tensor tile(const Tensor& x, const Shape& repetitions) {
  const char* name = "tile";
  const Value& value = Access::value(name, x);
  if (std::ranges::any_of(repetitions, [](std::int64_t count) { return count < 0; })) {
    fail(ErrorCode::InvalidArgument, name, ": the repetitions ", repetitions, " must not be negative");
  }
  const Shape counts = with_rank(repetitions, value.shape.size());
  const Shape shape = with_rank(value.shape, counts.size());
  Shape whole = shape;
  std::int64_t size = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    whole[axis] = bounded_product(shape[axis], counts[axis]);
    size = bounded_product(size, whole[axis]);
  }
  if (size > kMaxElements) {
    fail(ErrorCode::Unsupported, name, ": ", value.shape, " repeated ", repetitions,
         " times is too large: a tensor has at most ", kMaxElements, " elements");
  }
  if (size == 0) return fill(name, *value.runtime, whole, 0, value.dtype);

  // One axis at a time, since a new axis beside each old one could pass the greatest rank.
  Tensor tiled = x;
  std::int64_t outer = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (counts[axis] != 1) {
      const std::int64_t inner = tiled.size() / outer;
      tiled = broadcast(name, reshaped(name, tiled, {outer, 1, inner}), {outer, counts[axis], inner});
    }
    outer *= whole[axis];
  }
  return reshaped(name, tiled, whole);
}

Tensor roll(const Tensor& x, std::int64_t shift) {
  const Value& value = Access::value("roll", x);
  return reshaped("roll", rolled(reshaped("roll", x, {value.size}), shift, 0), value.shape);
}

Tensor roll(const Tensor& x, std::span<const std::int64_t> shift, const Axes& axes) {
  const AxisList list = list_axes("roll", axes, Access::value("roll", x).shape.size());
  if (shift.size() != 1 && shift.size() != list.size()) {
    fail(ErrorCode::InvalidArgument, "roll: ", shift.size(), " shifts do not suit the axes ", describe(axes),
         "; give one for each axis, or one for all");
  }
  Tensor result = x;
  for (std::size_t k = 0; k < list.size(); ++k)
    result = rolled(result, shift[shift.size() == 1 ? 0 : k], list[k]);
  return result;
}

std::vector<Tensor> unstack(const Tensor& x, std::int64_t axis) {
  const char* name = "unstack";
  const Shape& shape = Access::value(name, x).shape;
  const std::size_t along = resolve_axis(name, axis, shape.size());
  Shape layer;
  for (const std::size_t other : other_axes({along}, shape.size())) layer.push_back(shape[other]);
  std::vector<Tensor> layers;
  layers.reserve(static_cast<std::size_t>(shape[along]));
  for (std::int64_t k = 0; k < shape[along]; ++k) {
    layers.push_back(reshaped(name, sliced_along(name, x, along, {k, k + 1}), layer));
  }
  return layers;
}

}  // namespace vkfuse
