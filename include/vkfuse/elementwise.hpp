#pragma once

// Operands broadcast against each other and are promoted to `result_type`. Of two, one must be a tensor.

#include <optional>

#include "vkfuse/export.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// `x1 + x2`. Integers wrap, here and in all arithmetic.
VKFUSE_API Tensor add(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 - x2`.
VKFUSE_API Tensor subtract(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 * x2`.
VKFUSE_API Tensor multiply(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 / x2`, in floating point: integers give float32.
VKFUSE_API Tensor divide(TensorOrScalar x1, TensorOrScalar x2);
/// The quotient, rounded down. An integer divisor of 0 gives 0.
VKFUSE_API Tensor floor_divide(TensorOrScalar x1, TensorOrScalar x2);
/// What `floor_divide` leaves, with the sign of `x2`. An integer divisor of 0 gives 0.
VKFUSE_API Tensor remainder(TensorOrScalar x1, TensorOrScalar x2);
/// `x1` to the power `x2`. With integers, a negative power is truncated towards zero.
VKFUSE_API Tensor pow(TensorOrScalar x1, TensorOrScalar x2);
/// The greater of the two; NaN if either is.
VKFUSE_API Tensor maximum(TensorOrScalar x1, TensorOrScalar x2);
/// The lesser of the two; NaN if either is.
VKFUSE_API Tensor minimum(TensorOrScalar x1, TensorOrScalar x2);

/// `-x`.
VKFUSE_API Tensor negative(const Tensor& x);
/// `+x`.
VKFUSE_API Tensor positive(const Tensor& x);
/// The magnitude.
VKFUSE_API Tensor abs(const Tensor& x);
/// -1, 0 or 1, and NaN for NaN.
VKFUSE_API Tensor sign(const Tensor& x);
/// `x * x`.
VKFUSE_API Tensor square(const Tensor& x);
/// `x` itself, as every type is real.
VKFUSE_API Tensor real(const Tensor& x);
/// The complex conjugate: `x` itself, as every type is real.
VKFUSE_API Tensor conj(const Tensor& x);
/// Rounds down.
VKFUSE_API Tensor floor(const Tensor& x);
/// Rounds up.
VKFUSE_API Tensor ceil(const Tensor& x);
/// Rounds towards zero.
VKFUSE_API Tensor trunc(const Tensor& x);
/// Rounds to the nearest integer, and halves to the even one.
VKFUSE_API Tensor round(const Tensor& x);

// From here to `nextafter`, integers and bools give float32.

/// `1 / x`.
VKFUSE_API Tensor reciprocal(const Tensor& x);
/// The square root.
VKFUSE_API Tensor sqrt(const Tensor& x);
/// `1 / sqrt(x)`.
VKFUSE_API Tensor rsqrt(const Tensor& x);
/// e to the power `x`.
VKFUSE_API Tensor exp(const Tensor& x);
/// `exp(x) - 1`, accurate near 0.
VKFUSE_API Tensor expm1(const Tensor& x);
/// The natural logarithm.
VKFUSE_API Tensor log(const Tensor& x);
/// `log(1 + x)`, accurate near 0.
VKFUSE_API Tensor log1p(const Tensor& x);
/// The logarithm to base 2.
VKFUSE_API Tensor log2(const Tensor& x);
/// The logarithm to base 10.
VKFUSE_API Tensor log10(const Tensor& x);
/// The error function.
VKFUSE_API Tensor erf(const Tensor& x);
/// `1 / (1 + exp(-x))`.
VKFUSE_API Tensor sigmoid(const Tensor& x);

/// The sine, of radians.
VKFUSE_API Tensor sin(const Tensor& x);
/// The cosine, of radians.
VKFUSE_API Tensor cos(const Tensor& x);
/// The tangent, of radians.
VKFUSE_API Tensor tan(const Tensor& x);
/// The inverse sine, from -pi/2 to pi/2.
VKFUSE_API Tensor asin(const Tensor& x);
/// The inverse cosine, from 0 to pi.
VKFUSE_API Tensor acos(const Tensor& x);
/// The inverse tangent, from -pi/2 to pi/2.
VKFUSE_API Tensor atan(const Tensor& x);
/// The hyperbolic sine.
VKFUSE_API Tensor sinh(const Tensor& x);
/// The hyperbolic cosine.
VKFUSE_API Tensor cosh(const Tensor& x);
/// The hyperbolic tangent.
VKFUSE_API Tensor tanh(const Tensor& x);
/// The inverse hyperbolic sine.
VKFUSE_API Tensor asinh(const Tensor& x);
/// The inverse hyperbolic cosine.
VKFUSE_API Tensor acosh(const Tensor& x);
/// The inverse hyperbolic tangent.
VKFUSE_API Tensor atanh(const Tensor& x);

/// The angle of the point whose y is `x1` and whose x is `x2`, from -pi to pi.
VKFUSE_API Tensor atan2(TensorOrScalar x1, TensorOrScalar x2);
/// `sqrt(x1 * x1 + x2 * x2)`, without overflow or underflow on the way.
VKFUSE_API Tensor hypot(TensorOrScalar x1, TensorOrScalar x2);
/// `log(exp(x1) + exp(x2))`, without overflow or underflow on the way.
VKFUSE_API Tensor logaddexp(TensorOrScalar x1, TensorOrScalar x2);
/// The magnitude of `x1` with the sign bit of `x2`.
VKFUSE_API Tensor copysign(TensorOrScalar x1, TensorOrScalar x2);
/// The neighbour of `x1` in the direction of `x2`; `x2` if they are equal, and NaN if either is.
VKFUSE_API Tensor nextafter(TensorOrScalar x1, TensorOrScalar x2);

/// Whether the sign bit of each element is set, as it is in -0.
VKFUSE_API Tensor signbit(const Tensor& x);
/// Whether each element is NaN.
VKFUSE_API Tensor isnan(const Tensor& x);
/// Whether each element is an infinity.
VKFUSE_API Tensor isinf(const Tensor& x);
/// Whether each element is neither NaN nor an infinity.
VKFUSE_API Tensor isfinite(const Tensor& x);

/// `x1 == x2`, as bool.
VKFUSE_API Tensor equal(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 != x2`, as bool.
VKFUSE_API Tensor not_equal(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 < x2`, as bool.
VKFUSE_API Tensor less(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 <= x2`, as bool.
VKFUSE_API Tensor less_equal(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 > x2`, as bool.
VKFUSE_API Tensor greater(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 >= x2`, as bool.
VKFUSE_API Tensor greater_equal(TensorOrScalar x1, TensorOrScalar x2);

/// Whether both are nonzero.
VKFUSE_API Tensor logical_and(TensorOrScalar x1, TensorOrScalar x2);
/// Whether either is nonzero.
VKFUSE_API Tensor logical_or(TensorOrScalar x1, TensorOrScalar x2);
/// Whether exactly one is nonzero.
VKFUSE_API Tensor logical_xor(TensorOrScalar x1, TensorOrScalar x2);
/// Whether each element is zero.
VKFUSE_API Tensor logical_not(const Tensor& x);

/// `x1 & x2`, of integers or bools.
VKFUSE_API Tensor bitwise_and(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 | x2`, of integers or bools.
VKFUSE_API Tensor bitwise_or(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 ^ x2`, of integers or bools.
VKFUSE_API Tensor bitwise_xor(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 << x2`, of integers. A count that is negative, or at least the width, shifts every bit out.
VKFUSE_API Tensor bitwise_left_shift(TensorOrScalar x1, TensorOrScalar x2);
/// `x1 >> x2`, of integers, keeping the sign. The same counts shift every bit out.
VKFUSE_API Tensor bitwise_right_shift(TensorOrScalar x1, TensorOrScalar x2);
/// `~x`, of integers; the negation of bools.
VKFUSE_API Tensor bitwise_invert(const Tensor& x);

/// `x1` where `condition` is nonzero, and `x2` elsewhere. Both may be scalars.
VKFUSE_API Tensor where(const Tensor& condition, TensorOrScalar x1, TensorOrScalar x2);

/// `x` held within the bounds that are given, in its own type: `clip(x, 0, 1)`, `clip(x, {}, 1)`.
VKFUSE_API Tensor clip(const Tensor& x, std::optional<TensorOrScalar> min = std::nullopt,
                       std::optional<TensorOrScalar> max = std::nullopt);

}  // namespace vkfuse
