#include "ops/reduction.hpp"

#include <array>

#include "ops/apply.hpp"

namespace vkfuse::detail {

Reduction::Reduction(const char* name, const Tensor& x, const Axes& axes, const ReduceOptions& options)
    : name_(name), input_(&Access::value(name, x)), mask_(resolve_axes(name, axes, input_->shape.size())) {
  for (std::size_t axis = 0; axis < input_->shape.size(); ++axis) {
    if (!contains(mask_, axis)) {
      shape_.push_back(input_->shape[axis]);
      continue;
    }
    count_ = bounded_product(count_, input_->shape[axis]);
    if (options.keepdims) shape_.push_back(1);
  }
}

Tensor Reduction::operator()(Op op, const Tensor& x) const {
  if (mask_ == 0) {
    if (is_arg_reduction(op)) return constant(0, DType::Int32);
    // A sum starts from +0, so even that of a single element is never -0.
    return op == Op::Sum ? binary(name_, Op::Add, x, 0) : snapshot(name_, x);
  }
  const Value& value = Access::value(name_, x);
  const std::array attributes = {std::int64_t{mask_}};
  return record_on(name_, value, op, is_arg_reduction(op) ? DType::Int32 : value.dtype, shape_, attributes);
}

Tensor Reduction::divided_sum(const Tensor& x, double divisor) const {
  return binary(name_, Op::Divide, (*this)(Op::Sum, x), divisor);
}

Tensor Reduction::constant(Scalar value, DType dtype) const {
  return fill(name_, *input_->runtime, shape_, value, dtype);
}

}  // namespace vkfuse::detail
