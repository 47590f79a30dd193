#include "vkfuse/statistics.hpp"

#include "absl/container/inlined_vector.h"
#include "ops/composer.hpp"
#include "ops/lines.hpp"
#include "ops/parts.hpp"
#include "ops/reduction.hpp"
#include "ops/views.hpp"
#include "vkfuse/constants.hpp"

namespace vkfuse {

using namespace detail;

namespace {

Tensor accumulate(const char* name, Op op, const Tensor& x, const Axes& axes, const SumOptions& options) {
  const Reduction reduce(name, x, axes, {.keepdims = options.keepdims});
  const DType dtype = options.dtype.value_or(sum_type(reduce.input().dtype));
  require_kind(name, dtype, kNumeric);
  if (reduce.count() == 0) return reduce.constant(op == Op::Sum ? 0 : 1, dtype);
  const WideIntermediates wide = reduce.allow_widening(dtype);
  return cast(name, reduce(op, Composer(name).widen(x, dtype)), dtype);
}

Tensor extremum(const char* name, Op op, const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  const Reduction reduce(name, x, axes, options);
  if (reduce.count() == 0) {
    fail(ErrorCode::InvalidArgument, name, ": ", reduce.input().shape, " has no elements over ",
         describe(axes), ", so there is none to choose");
  }
  return reduce(op, x);
}

/// `any` is the greatest of the truth values, and `all` the least.
Tensor quantify(const char* name, Op op, const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  const Reduction reduce(name, x, axes, options);
  if (reduce.count() == 0) return reduce.constant(op == Op::Min, DType::Bool);
  return reduce(op, cast(name, x, DType::Bool));
}

/// In 32 bits at least. Two passes: the squares of deviations from the mean do not cancel, as those of the
/// values would.
Tensor variance(const Composer& op, const Tensor& x, const Axes& axes, const VarOptions& options) {
  const Reduction reduce(op.name(), x, axes, {.keepdims = options.keepdims});
  const DType dtype = floating_type(x.dtype());
  if (reduce.count() == 0) return reduce.constant(nan, accumulator_type(dtype));
  const auto count = static_cast<double>(reduce.count());
  const WideIntermediates wide = reduce.allow_widening(accumulator_type(dtype));
  const Tensor values = op.widen(x, dtype);
  const Tensor deviation =
      op.subtract(values, Reduction(op.name(), x, axes, {.keepdims = true}).mean(values));
  const double divisor = count > options.correction ? count - options.correction : nan;
  return reduce.divided_sum(op.multiply(deviation, deviation), divisor);
}

/// `diff`, for an `n` that leaves some elements.
Tensor differences(const Composer& op, const Tensor& x, std::size_t axis, std::int64_t n) {
  const DType dtype = x.dtype();
  const DType wide = is_kind(dtype, kFloat) && n > 1 ? accumulator_type(dtype) : dtype;
  const Shape shape = with_length(x.shape(), axis, x.shape()[axis] - n);
  if (wide != dtype && x.size() > room_for(op.name(), x, wide) && element_count(shape) > 1) {
    check_result(op.name(), x, dtype, shape);
    return in_halves(op.name(), shape, [&](std::size_t across, Slice half) {
      if (across == axis) half.stop = half.stop.value_or(0) + n;
      return differences(op, sliced_along(op.name(), x, across, half), axis, n);
    });
  }
  Tensor values = op.cast(x, wide);
  for (std::int64_t round = 0; round < n; ++round) {
    const Tensor later = sliced_along(op.name(), values, axis, {.start = 1});
    const Tensor earlier = sliced_along(op.name(), values, axis, {.stop = -1});
    values = op(dtype == DType::Bool ? Op::NotEqual : Op::Subtract, later, earlier);
  }
  return op.cast(values, dtype);
}

}  // namespace

Tensor sum(const Tensor& x, const Axes& axes, const SumOptions& options) {
  return accumulate("sum", Op::Sum, x, axes, options);
}
Tensor prod(const Tensor& x, const Axes& axes, const SumOptions& options) {
  return accumulate("prod", Op::Prod, x, axes, options);
}

Tensor max(const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  return extremum("max", Op::Max, x, axes, options);
}
Tensor min(const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  return extremum("min", Op::Min, x, axes, options);
}
Tensor argmax(const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  return extremum("argmax", Op::ArgMax, x, axes, options);
}
Tensor argmin(const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  return extremum("argmin", Op::ArgMin, x, axes, options);
}

Tensor any(const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  return quantify("any", Op::Max, x, axes, options);
}
Tensor all(const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  return quantify("all", Op::Min, x, axes, options);
}

Tensor count_nonzero(const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  const char* name = "count_nonzero";
  return accumulate(name, Op::Sum, cast(name, x, DType::Bool), axes, {.keepdims = options.keepdims});
}

Tensor mean(const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  const Composer op("mean");
  const Reduction reduce(op.name(), x, axes, options);
  const DType dtype = floating_type(reduce.input().dtype);
  if (reduce.count() == 0) return reduce.constant(nan, dtype);
  const WideIntermediates wide = reduce.allow_widening(dtype);
  return op.cast(reduce.mean(op.widen(x, dtype)), dtype);
}

Tensor var(const Tensor& x, const Axes& axes, const VarOptions& options) {
  const Composer op("var");
  const Tensor wide = variance(op, x, axes, options);
  return op.cast(wide, floating_type(x.dtype()));
}

Tensor std(const Tensor& x, const Axes& axes, const VarOptions& options) {
  const Composer op("std");
  const Tensor wide = op(Op::Sqrt, variance(op, x, axes, options));
  return op.cast(wide, floating_type(x.dtype()));
}

Tensor diff(const Tensor& x, const DiffOptions& options) {
  const Composer op("diff");
  const std::size_t axis = resolve_axis(op.name(), options.axis, Access::value(op.name(), x).shape.size());
  if (options.n < 0) fail(ErrorCode::InvalidArgument, "diff: n is ", options.n, ", but must not be negative");
  const auto edge = [&](const Tensor& given) {
    Shape layer = x.shape();
    layer[axis] = 1;
    return Access::value(op.name(), given).shape.empty() ? broadcast(op.name(), given, layer) : given;
  };
  absl::InlinedVector<Tensor, 3> parts;
  if (options.prepend) parts.push_back(edge(*options.prepend));
  parts.push_back(x);
  if (options.append) parts.push_back(edge(*options.append));
  const Tensor values = joined(op.name(), parts, options.axis);
  if (options.n >= values.shape()[axis] || values.size() == 0) {
    return sliced_along(op.name(), values, axis, {.start = options.n});
  }
  return differences(op, values, axis, options.n);
}

}  // namespace vkfuse
