#include "vkfuse/linear_algebra.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "ops/composer.hpp"
#include "ops/lines.hpp"
#include "ops/parts.hpp"
#include "ops/reduction.hpp"
#include "ops/views.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse {

using namespace detail;

namespace {

/// Checks what every product asks of its operands.
DType product_type(const char* name, const Value& a, const Value& b) {
  require_same_device(name, a, b);
  const DType dtype = promote(name, a.dtype, b.dtype);
  require_kind(name, dtype, kNumeric);
  return dtype;
}

/// `batch` followed by the two axes of a matrix.
Shape matrices(Shape batch, std::int64_t rows, std::int64_t columns) {
  batch.push_back(rows);
  batch.push_back(columns);
  return batch;
}

/// The axes before the last two.
Shape batch_of(const Shape& shape) {
  return Shape(std::span(shape.begin(), shape.size() - std::min<std::size_t>(shape.size(), 2)));
}

/// `x` sliced on an axis that is counted from the end, unless it is broadcast there.
Tensor part_of(const char* name, const Tensor& x, std::size_t from_end, const Slice& slice) {
  if (x.ndim() < from_end || x.shape()[x.ndim() - from_end] == 1) return x;
  return sliced_along(name, x, x.ndim() - from_end, slice);
}

/// The `MatMul` primitive, with a result of shape `stacked` and type `dtype`. No operand is empty.
Tensor multiply_matrices(const Composer& op, const Tensor& x1, const Tensor& x2, const Shape& stacked,
                         DType dtype) {
  const WideIntermediates wide(op.name(), *Access::value(op.name(), x1).runtime, dtype, stacked);
  if (element_count(stacked) > room_for(op.name(), x1, accumulator_type(dtype))) {
    return in_halves(op.name(), stacked, [&](std::size_t axis, const Slice& half) {
      const std::size_t from_end = stacked.size() - axis;
      const Tensor left = from_end == 1 ? x1 : part_of(op.name(), x1, from_end, half);
      const Tensor right = from_end == 2 ? x2 : part_of(op.name(), x2, from_end, half);
      const std::int64_t length = half.stop.value_or(0) - half.start.value_or(0);
      return multiply_matrices(op, left, right, with_length(stacked, axis, length), dtype);
    });
  }
  const Tensor left = op.widen(x1, dtype);
  const Tensor right = op.widen(x2, dtype);
  const Value& a = Access::value(op.name(), left);
  const std::array<Argument, 2> arguments = {{{.value = &a}, {.value = &Access::value(op.name(), right)}}};
  // Said here, and not found by the planner, so that the order of the sums does not depend on where drains
  // fall.
  const std::int64_t halves = 1;
  const bool cooperative = dtype == float16 && a.runtime->limits().cooperative.share() != 0;
  return op.cast(record(op.name(), *a.runtime, Op::MatMul, a.dtype, stacked, arguments,
                        {&halves, cooperative ? 1U : 0U}),
                 dtype);
}

/// One product of `x1`, read as rows of `depth` elements, and `x2`, read as `depth` rows.
Tensor multiply_flattened(const Composer& op, const Tensor& x1, const Tensor& x2, std::int64_t depth,
                          DType dtype) {
  const std::int64_t rows = x1.size() / depth;
  const std::int64_t columns = x2.size() / depth;
  const Tensor left = reshaped(op.name(), x1, {rows, depth});
  const Tensor right = reshaped(op.name(), x2, {depth, columns});
  return multiply_matrices(op, left, right, {rows, columns}, dtype);
}

/// `x` with the axes `first` and then the axes `second`.
Tensor arranged(const char* name, const Tensor& x, const AxisList& first, const AxisList& second) {
  Order order = kInOrder;
  std::ranges::copy(second, std::ranges::copy(first, order.begin()).out);
  return permuted(name, x, order);
}

Tensor contract(const Tensor& x1, const Tensor& x2, const AxisList& inner1, const AxisList& inner2) {
  const Composer op("tensordot");
  const Value& a = Access::value(op.name(), x1);
  const Value& b = Access::value(op.name(), x2);
  const DType dtype = product_type(op.name(), a, b);
  std::int64_t depth = 1;
  for (std::size_t k = 0; k < inner1.size(); ++k) {
    if (a.shape[inner1[k]] != b.shape[inner2[k]]) {
      fail(ErrorCode::InvalidArgument, "tensordot: axis ", inner1[k], " of ", a.shape, " and axis ",
           inner2[k], " of ", b.shape, " differ in length");
    }
    depth = bounded_product(depth, a.shape[inner1[k]]);
  }
  const AxisList outer1 = other_axes(inner1, a.shape.size());
  const AxisList outer2 = other_axes(inner2, b.shape.size());
  if (outer1.size() + outer2.size() > max_rank) {
    fail(ErrorCode::InvalidArgument, "tensordot: ", a.shape, " and ", b.shape, " would give ",
         outer1.size() + outer2.size(), " axes, but a tensor has at most ", max_rank);
  }
  Shape shape;
  for (const std::size_t axis : outer1) shape.push_back(a.shape[axis]);
  for (const std::size_t axis : outer2) shape.push_back(b.shape[axis]);
  if (a.size == 0 || b.size == 0) return fill(op.name(), *a.runtime, shape, 0, dtype);
  const Tensor left = arranged(op.name(), x1, outer1, inner1);
  const Tensor right = arranged(op.name(), x2, inner2, outer2);
  return reshaped(op.name(), multiply_flattened(op, left, right, depth, dtype), shape);
}

}  // namespace

Tensor matmul(const Tensor& x1, const Tensor& x2) {
  const Composer op("matmul");
  const Value& a = Access::value(op.name(), x1);
  const Value& b = Access::value(op.name(), x2);
  const DType dtype = product_type(op.name(), a, b);
  const auto refuse = [&](const char* why) {
    fail(ErrorCode::InvalidArgument, "matmul: ", why, ": ", a.shape, " @ ", b.shape);
  };
  if (a.shape.empty() || b.shape.empty()) refuse("each operand needs at least one axis");
  const bool is_row = a.shape.size() == 1;
  const bool is_column = b.shape.size() == 1;
  const std::int64_t rows = is_row ? 1 : a.shape[a.shape.size() - 2];
  const std::int64_t columns = is_column ? 1 : b.shape[b.shape.size() - 1];
  const std::int64_t depth = a.shape[a.shape.size() - 1];
  if (depth != b.shape[is_column ? 0 : b.shape.size() - 2]) refuse("inner sizes differ");
  const std::optional<Shape> batch = try_broadcast(batch_of(a.shape), batch_of(b.shape));
  if (!batch) refuse("the leading axes do not broadcast");

  Shape shape = *batch;
  if (!is_row) shape.push_back(rows);
  if (!is_column) shape.push_back(columns);
  if (a.size == 0 || b.size == 0) return fill(op.name(), *a.runtime, shape, 0, dtype);
  // Against a single matrix, a batch is only more rows, and those fill tiles better.
  if (b.size == depth * columns)
    return reshaped(op.name(), multiply_flattened(op, x1, x2, depth, dtype), shape);
  const Tensor left = is_row ? reshaped(op.name(), x1, {1, depth}) : x1;
  return reshaped(op.name(), multiply_matrices(op, left, x2, matrices(*batch, rows, columns), dtype), shape);
}

Tensor tensordot(const Tensor& x1, const Tensor& x2, std::int64_t axes) {
  const Shape& a = Access::value("tensordot", x1).shape;
  const Shape& b = Access::value("tensordot", x2).shape;
  if (axes < 0 || axes > std::min(std::ssize(a), std::ssize(b))) {
    fail(ErrorCode::InvalidArgument, "tensordot: cannot contract ", axes, " axes of ", a, " and ", b);
  }
  AxisList last;
  AxisList first;
  for (std::size_t k = 0; k < static_cast<std::size_t>(axes); ++k) {
    last.push_back(a.size() - static_cast<std::size_t>(axes) + k);
    first.push_back(k);
  }
  return contract(x1, x2, last, first);
}

Tensor tensordot(const Tensor& x1, const Tensor& x2, const Axes& x1_axes, const Axes& x2_axes) {
  const char* name = "tensordot";
  const AxisList inner1 = list_axes(name, x1_axes, Access::value(name, x1).shape.size());
  const AxisList inner2 = list_axes(name, x2_axes, Access::value(name, x2).shape.size());
  if (inner1.size() != inner2.size()) {
    fail(ErrorCode::InvalidArgument, name, ": the axes ", describe(x1_axes), " and ", describe(x2_axes),
         " do not pair up");
  }
  return contract(x1, x2, inner1, inner2);
}

Tensor vecdot(const Tensor& x1, const Tensor& x2, std::int64_t axis) {
  const Composer op("vecdot");
  const Value& a = Access::value(op.name(), x1);
  const Value& b = Access::value(op.name(), x2);
  const DType dtype = product_type(op.name(), a, b);
  const std::size_t axis1 = resolve_axis(op.name(), axis, a.shape.size());
  const std::size_t axis2 = resolve_axis(op.name(), axis, b.shape.size());
  if (a.shape[axis1] != b.shape[axis2]) {
    fail(ErrorCode::InvalidArgument, "vecdot: ", a.shape, " and ", b.shape, " differ in length on axis ",
         axis);
  }
  // Broadcasting lines axes up from the last, so the two must be equally far from there.
  const std::size_t from_end = std::min(a.shape.size() - axis1, b.shape.size() - axis2);
  const WideIntermediates wide(op.name(), *a.runtime, dtype, {});  // the reduction checks its own result
  const Tensor left = op.widen(moved_axis(op.name(), x1, axis1, a.shape.size() - from_end), dtype);
  const Tensor right = op.widen(moved_axis(op.name(), x2, axis2, b.shape.size() - from_end), dtype);
  const Tensor products = op.multiply(left, right);
  const Reduction reduce(op.name(), products, {-static_cast<std::int64_t>(from_end)}, {});
  return reduce.count() == 0 ? reduce.constant(0, dtype) : op.cast(reduce(Op::Sum, products), dtype);
}

}  // namespace vkfuse
