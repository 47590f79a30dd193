// Kernels never race for an element: repeated indices are first sorted together, and only the last of each
// run writes. That makes the result the same on every run, and needs no atomic floats.

#include "ops/scatter.hpp"

#include <array>

#include "ops/apply.hpp"
#include "ops/axes.hpp"
#include "ops/cumulative.hpp"
#include "ops/gather.hpp"
#include "ops/lines.hpp"
#include "ops/parts.hpp"
#include "ops/sorting.hpp"
#include "ops/views.hpp"
#include "vkfuse/indexing.hpp"

namespace vkfuse {

using namespace detail;

namespace {

/// Indices sorted along an axis. Each has the shape of the indices, so those that select whole rows are
/// sorted only once.
struct Grouped {
  Tensor order;    ///< Where each one came from.
  Tensor indices;  ///< Equal ones lie together, in their first order.
  Tensor targets;  ///< The same, but -1 for all but the last of equals.
};

Grouped group(const char* name, const Tensor& indices, std::size_t axis) {
  const Tensor order = sorting_indices(name, bitcast(name, indices, uint32), axis);
  const Tensor sorted = gather(name, indices, order, axis);
  const Tensor repeated = binary(name, Op::Equal, sorted, successors(name, sorted, axis, -1));
  return {.order = order, .indices = sorted, .targets = select(name, repeated, -1, sorted)};
}

/// The arguments of the public functions, checked.
struct Writes {
  std::size_t axis;
  Tensor indices;  ///< With the rank of `x`.
  Tensor values;   ///< One for each write.
};

Writes resolve(const char* name, const Tensor& x, const Tensor& indices, TensorOrScalar values,
               std::int64_t axis) {
  const Shape& shape = Access::value(name, x).shape;
  const Shape& given = Access::value(name, indices).shape;
  require_same_device(name, Access::value(name, x), Access::value(name, indices));
  const std::size_t along = resolve_axis(name, axis, shape.size());
  const Tensor laid = given.size() == 1 ? laid_along(name, indices, along, shape.size()) : indices;
  if (laid.ndim() != shape.size() || !broadcasts_to(with_length(laid.shape(), along, 1), shape)) {
    fail(ErrorCode::InvalidArgument, name, ": indices of shape ", given, " do not suit ", shape,
         ": they need one axis, or else must broadcast to it on all but axis ", along);
  }
  const Shape writes = with_length(shape, along, laid.shape()[along]);
  return {.axis = along,
          .indices = checked_indices(name, laid, shape[along]),
          .values = fitted(name, values, x, writes)};
}

Tensor added(const char* name, const Tensor& x, const Grouped& grouped, const Tensor& values,
             std::size_t axis) {
  const DType wide = accumulator_type(x.dtype());
  Shape shared = values.shape();  // the axes along which the indices stay the same
  for (std::size_t k = 0; k < shared.size(); ++k) {
    if (grouped.order.shape()[k] > 1) shared[k] = 1;
  }
  if (values.size() > room_for(name, x, wide) && element_count(shared) > 1) {
    return in_halves(name, shared, [&](std::size_t across, const Slice& half) {
      return added(name, sliced_along(name, x, across, half), grouped,
                   sliced_along(name, values, across, half), axis);
    });
  }
  const Tensor terms = cast(name, gather(name, values, grouped.order, axis), wide);
  const Tensor totals = running_totals(name, Op::Add, terms, axis, &grouped.indices);
  const Tensor sums = binary_as(name, Op::Add, wide, gather(name, x, grouped.targets, axis), totals);
  return scatter_distinct(name, x, grouped.targets, cast(name, sums, x.dtype()), axis);
}

}  // namespace

namespace detail {

Tensor fitted(const char* name, TensorOrScalar value, const Tensor& x, const Shape& shape) {
  const Value& target = Access::value(name, x);
  const Tensor* tensor = ScalarAccess::tensor(value);
  if (tensor == nullptr) return fill(name, *target.runtime, shape, ScalarAccess::scalar(value), target.dtype);

  require_same_device(name, target, Access::value(name, *tensor));
  const Shape& given = tensor->shape();
  std::span<const std::int64_t> lengths(given.begin(), given.end());
  while (lengths.size() > shape.size() && lengths.front() == 1) lengths = lengths.subspan(1);
  if (!broadcasts_to(Shape(lengths), shape)) {
    fail(ErrorCode::InvalidArgument, name, ": values of shape ", given, " do not broadcast to the ", shape,
         " that are written");
  }
  return broadcast(name, cast(name, reshaped(name, *tensor, Shape(lengths)), target.dtype), shape);
}

Tensor scatter_distinct(const char* name, const Tensor& x, const Tensor& indices, const Tensor& values,
                        std::size_t axis) {
  if (indices.size() == 0) return snapshot(name, x);
  const Value& base = Access::value(name, x);
  const std::array arguments = {Argument{.value = &base}, Argument{.value = &Access::value(name, indices)},
                                Argument{.value = &Access::value(name, values)}};
  const std::array attributes = {static_cast<std::int64_t>(axis)};
  return record(name, *base.runtime, Op::Scatter, base.dtype, base.shape, arguments, attributes);
}

Tensor scatter_last(const char* name, const Tensor& x, const Tensor& indices, const Tensor& values,
                    std::size_t axis) {
  if (values.size() == 0) return snapshot(name, x);
  const Grouped grouped = group(name, indices, axis);
  return scatter_distinct(name, x, grouped.targets, gather(name, values, grouped.order, axis), axis);
}

}  // namespace detail

Tensor scatter(const Tensor& x, const Tensor& indices, TensorOrScalar values, std::int64_t axis) {
  const char* name = "scatter";
  const Writes writes = resolve(name, x, indices, values, axis);
  return scatter_last(name, x, writes.indices, writes.values, writes.axis);
}

Tensor scatter_add(const Tensor& x, const Tensor& indices, TensorOrScalar values, std::int64_t axis) {
  const char* name = "scatter_add";
  const DType dtype = Access::value(name, x).dtype;
  require_kind(name, dtype, kNumeric);
  if (const DType common = common_type(name, x, values); common != dtype) {
    fail(ErrorCode::InvalidType, name, ": would turn ", dtype, " into ", common, "; convert one with astype");
  }
  const Writes writes = resolve(name, x, indices, values, axis);
  if (writes.values.size() == 0) return snapshot(name, x);
  return added(name, x, group(name, writes.indices, writes.axis), writes.values, writes.axis);
}

}  // namespace vkfuse
