#pragma once

#include <cstdint>

#include "ir/op.hpp"
#include "ops/axes.hpp"
#include "runtime/record.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/statistics.hpp"

namespace vkfuse::detail {

/// A reduction's axes, checked against a tensor, which must outlive it. Errors name `name`.
class Reduction {
 public:
  Reduction(const char* name, const Tensor& x, const Axes& axes, const ReduceOptions& options);

  [[nodiscard]] const Value& input() const { return *input_; }
  /// Lets the operand be widened past the largest buffer, for a result of type `dtype`.
  [[nodiscard]] WideIntermediates allow_widening(DType dtype) const {
    return {name_, *input_->runtime, dtype, shape_};
  }
  /// The elements that go into each of the result's.
  [[nodiscard]] std::int64_t count() const { return count_; }

  /// Reduces `x`, which has the input's shape. The count must not be 0.
  Tensor operator()(Op op, const Tensor& x) const;
  /// The sum of `x`, as above, over `divisor`.
  [[nodiscard]] Tensor divided_sum(const Tensor& x, double divisor) const;
  /// The same, over the count.
  [[nodiscard]] Tensor mean(const Tensor& x) const { return divided_sum(x, static_cast<double>(count_)); }
  /// A result whose every element is `value`.
  [[nodiscard]] Tensor constant(Scalar value, DType dtype) const;

 private:
  const char* name_;
  const Value* input_;
  AxisMask mask_;
  Shape shape_;  // of the result
  std::int64_t count_ = 1;
};

}  // namespace vkfuse::detail
