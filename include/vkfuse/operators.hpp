#pragma once

#include "vkfuse/elementwise.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// The operators mean what Python's do: `/` is true division, and `%` takes the divisor's sign.
inline Tensor operator+(const Tensor& x) { return positive(x); }
inline Tensor operator-(const Tensor& x) { return negative(x); }
inline Tensor operator~(const Tensor& x) { return bitwise_invert(x); }
inline Tensor operator+(TensorOrScalar x1, TensorOrScalar x2) { return add(x1, x2); }
inline Tensor operator-(TensorOrScalar x1, TensorOrScalar x2) { return subtract(x1, x2); }
inline Tensor operator*(TensorOrScalar x1, TensorOrScalar x2) { return multiply(x1, x2); }
inline Tensor operator/(TensorOrScalar x1, TensorOrScalar x2) { return divide(x1, x2); }
inline Tensor operator%(TensorOrScalar x1, TensorOrScalar x2) { return remainder(x1, x2); }
inline Tensor operator&(TensorOrScalar x1, TensorOrScalar x2) { return bitwise_and(x1, x2); }
inline Tensor operator|(TensorOrScalar x1, TensorOrScalar x2) { return bitwise_or(x1, x2); }
inline Tensor operator^(TensorOrScalar x1, TensorOrScalar x2) { return bitwise_xor(x1, x2); }
inline Tensor operator<<(TensorOrScalar x1, TensorOrScalar x2) { return bitwise_left_shift(x1, x2); }
inline Tensor operator>>(TensorOrScalar x1, TensorOrScalar x2) { return bitwise_right_shift(x1, x2); }

/// Comparisons give a tensor of bool, with an answer for each element.
inline Tensor operator==(TensorOrScalar x1, TensorOrScalar x2) { return equal(x1, x2); }
inline Tensor operator!=(TensorOrScalar x1, TensorOrScalar x2) { return not_equal(x1, x2); }
inline Tensor operator<(TensorOrScalar x1, TensorOrScalar x2) { return less(x1, x2); }
inline Tensor operator<=(TensorOrScalar x1, TensorOrScalar x2) { return less_equal(x1, x2); }
inline Tensor operator>(TensorOrScalar x1, TensorOrScalar x2) { return greater(x1, x2); }
inline Tensor operator>=(TensorOrScalar x1, TensorOrScalar x2) { return greater_equal(x1, x2); }

/// These rebind `x1`, so its copies keep the old value. They throw if its shape or type would change.
VKFUSE_API Tensor& operator+=(Tensor& x1, TensorOrScalar x2);
VKFUSE_API Tensor& operator-=(Tensor& x1, TensorOrScalar x2);
VKFUSE_API Tensor& operator*=(Tensor& x1, TensorOrScalar x2);
VKFUSE_API Tensor& operator/=(Tensor& x1, TensorOrScalar x2);
VKFUSE_API Tensor& operator%=(Tensor& x1, TensorOrScalar x2);
VKFUSE_API Tensor& operator&=(Tensor& x1, TensorOrScalar x2);
VKFUSE_API Tensor& operator|=(Tensor& x1, TensorOrScalar x2);
VKFUSE_API Tensor& operator^=(Tensor& x1, TensorOrScalar x2);
VKFUSE_API Tensor& operator<<=(Tensor& x1, TensorOrScalar x2);
VKFUSE_API Tensor& operator>>=(Tensor& x1, TensorOrScalar x2);

}  // namespace vkfuse
