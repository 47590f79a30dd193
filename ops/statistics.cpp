#include "vkfuse/statistics.hpp"

#include <array>
#include <limits>

#include "ops/apply.hpp"
#include "ops/axes.hpp"

namespace vkfuse {

using namespace detail;

namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// A reduction's axes, checked, and what follows from them.
struct Reduction {
  const char* name;
  const Value& input;
  AxisMask mask;
  Shape shape;             ///< Of the result.
  std::int64_t count = 1;  ///< The elements that go into each of the result's.
};

Reduction resolve(const char* name, const Tensor& x, const Axes& axes, bool keepdims) {
  const Value& input = Access::value(name, x);
  Reduction reduction{
      .name = name, .input = input, .mask = resolve_axes(name, axes, input.shape.size()), .shape = {}};
  for (std::size_t axis = 0; axis < input.shape.size(); ++axis) {
    if (!contains(reduction.mask, axis)) {
      reduction.shape.push_back(input.shape[axis]);
      continue;
    }
    reduction.count = bounded_product(reduction.count, input.shape[axis]);
    if (keepdims) reduction.shape.push_back(1);
  }
  return reduction;
}

Tensor constant(const Reduction& reduction, Scalar value, DType dtype) {
  return fill(reduction.name, *reduction.input.runtime, reduction.shape, value, dtype);
}

/// Reduces `x`, which has the input's shape, with no empty axis among the reduced ones.
Tensor reduce(const Reduction& reduction, Op op, const Tensor& x) {
  if (reduction.mask == 0) {
    if (is_arg_reduction(op)) return constant(reduction, 0, DType::Int32);
    // A sum starts from +0, so even that of a single element is never -0.
    return op == Op::Sum ? binary(reduction.name, Op::Add, x, 0) : x;
  }
  const Value& value = Access::value(reduction.name, x);
  const std::array attributes = {std::int64_t{reduction.mask}};
  const DType dtype = is_arg_reduction(op) ? DType::Int32 : value.dtype;
  return record_on(reduction.name, value, op, dtype, reduction.shape, attributes);
}

Tensor accumulate(const char* name, Op op, const Tensor& x, const Axes& axes, const SumOptions& options) {
  const Reduction reduction = resolve(name, x, axes, options.keepdims);
  const DType own = reduction.input.dtype;
  const DType dtype = options.dtype.value_or(is_kind(own, kFloat) ? own : accumulator_type(own));
  require_kind(name, dtype, kNumeric);
  if (reduction.count == 0) return constant(reduction, op == Op::Sum ? 0 : 1, dtype);
  return cast(name, reduce(reduction, op, cast(name, cast(name, x, dtype), accumulator_type(dtype))), dtype);
}

Tensor extremum(const char* name, Op op, const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  const Reduction reduction = resolve(name, x, axes, options.keepdims);
  if (reduction.count == 0) {
    fail(ErrorCode::InvalidArgument, name, ": ", reduction.input.shape, " has no elements over ",
         describe(axes), ", so there is none to choose");
  }
  return reduce(reduction, op, x);
}

/// `any` is the greatest of the truth values, and `all` the least.
Tensor quantify(const char* name, Op op, const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  const Reduction reduction = resolve(name, x, axes, options.keepdims);
  if (reduction.count == 0) return constant(reduction, op == Op::Min, DType::Bool);
  return reduce(reduction, op, cast(name, x, DType::Bool));
}

Tensor divided_sum(const Reduction& reduction, const Tensor& x, double divisor) {
  return binary(reduction.name, Op::Divide, reduce(reduction, Op::Sum, x), divisor);
}

/// Two passes: the squares of deviations from the mean do not cancel, as those of the values would.
Tensor variance(const char* name, const Tensor& x, const Axes& axes, const VarOptions& options) {
  const Reduction reduction = resolve(name, x, axes, options.keepdims);
  const DType dtype = floating_type(reduction.input.dtype);
  if (reduction.count == 0) return constant(reduction, kNan, dtype);
  const auto count = static_cast<double>(reduction.count);
  const Tensor values = cast(name, x, accumulator_type(dtype));
  const Tensor centre = divided_sum(resolve(name, x, axes, /*keepdims=*/true), values, count);
  const Tensor deviation = binary(name, Op::Subtract, values, centre);
  const double divisor = count > options.correction ? count - options.correction : kNan;
  return cast(name, divided_sum(reduction, binary(name, Op::Multiply, deviation, deviation), divisor), dtype);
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

Tensor mean(const Tensor& x, const Axes& axes, const ReduceOptions& options) {
  const Reduction reduction = resolve("mean", x, axes, options.keepdims);
  const DType dtype = floating_type(reduction.input.dtype);
  if (reduction.count == 0) return constant(reduction, kNan, dtype);
  const Tensor values = cast("mean", x, accumulator_type(dtype));
  return cast("mean", divided_sum(reduction, values, static_cast<double>(reduction.count)), dtype);
}

Tensor var(const Tensor& x, const Axes& axes, const VarOptions& options) {
  return variance("var", x, axes, options);
}
Tensor std(const Tensor& x, const Axes& axes, const VarOptions& options) {
  return unary("std", Op::Sqrt, variance("std", x, axes, options));
}

}  // namespace vkfuse
