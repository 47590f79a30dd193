#pragma once

#include "ops/apply.hpp"

namespace vkfuse::detail {

/// The elementwise steps of a composite, whose errors all name the public operation that the user called.
class Composer {
 public:
  explicit constexpr Composer(const char* name) : name_(name) {}

  [[nodiscard]] const char* name() const { return name_; }

  Tensor operator()(Op op, const Tensor& x) const { return unary(name_, op, x); }
  Tensor operator()(Op op, TensorOrScalar a, TensorOrScalar b) const { return binary(name_, op, a, b); }

  Tensor add(TensorOrScalar a, TensorOrScalar b) const { return binary(name_, Op::Add, a, b); }
  Tensor subtract(TensorOrScalar a, TensorOrScalar b) const { return binary(name_, Op::Subtract, a, b); }
  Tensor multiply(TensorOrScalar a, TensorOrScalar b) const { return binary(name_, Op::Multiply, a, b); }
  Tensor less(TensorOrScalar a, TensorOrScalar b) const { return binary(name_, Op::Less, a, b); }
  Tensor equal(TensorOrScalar a, TensorOrScalar b) const { return binary(name_, Op::Equal, a, b); }
  Tensor where(const Tensor& condition, TensorOrScalar a, TensorOrScalar b) const {
    return select(name_, condition, a, b);
  }

  Tensor cast(const Tensor& x, DType dtype) const { return detail::cast(name_, x, dtype); }
  /// `x` rounded to `dtype`, in the type that composites of `dtype` compute in: 32 bits at least.
  Tensor widen(const Tensor& x, DType dtype) const { return cast(cast(x, dtype), accumulator_type(dtype)); }

 private:
  const char* name_;
};

}  // namespace vkfuse::detail
