"""Elementwise functions. Operands broadcast and are promoted; of two, one may be a number."""

from vkfuse import _core
from vkfuse._arguments import Operand
from vkfuse._core import Tensor


def negative(x: Tensor, /) -> Tensor:
    """`-x`."""
    return _core.negative(x)


def positive(x: Tensor, /) -> Tensor:
    """`+x`."""
    return _core.positive(x)


def abs(x: Tensor, /) -> Tensor:
    """The absolute value."""
    return _core.abs(x)


def sign(x: Tensor, /) -> Tensor:
    """-1, 0 or 1, by the sign of each element."""
    return _core.sign(x)


def square(x: Tensor, /) -> Tensor:
    """`x * x`."""
    return _core.square(x)


def real(x: Tensor, /) -> Tensor:
    """`x` itself: every tensor is real."""
    return _core.real(x)


def conj(x: Tensor, /) -> Tensor:
    """`x` itself: every tensor is real."""
    return _core.conj(x)


def floor(x: Tensor, /) -> Tensor:
    """Rounds down."""
    return _core.floor(x)


def ceil(x: Tensor, /) -> Tensor:
    """Rounds up."""
    return _core.ceil(x)


def trunc(x: Tensor, /) -> Tensor:
    """Rounds towards zero."""
    return _core.trunc(x)


def round(x: Tensor, /) -> Tensor:
    """Rounds to the nearest whole number, and halves to the even one."""
    return _core.round(x)


def reciprocal(x: Tensor, /) -> Tensor:
    """`1 / x`."""
    return _core.reciprocal(x)


def sqrt(x: Tensor, /) -> Tensor:
    """The square root."""
    return _core.sqrt(x)


def rsqrt(x: Tensor, /) -> Tensor:
    """`1 / sqrt(x)`."""
    return _core.rsqrt(x)


def exp(x: Tensor, /) -> Tensor:
    """`e ** x`."""
    return _core.exp(x)


def expm1(x: Tensor, /) -> Tensor:
    """`exp(x) - 1`, accurate near zero."""
    return _core.expm1(x)


def log(x: Tensor, /) -> Tensor:
    """The natural logarithm."""
    return _core.log(x)


def log1p(x: Tensor, /) -> Tensor:
    """`log(1 + x)`, accurate near zero."""
    return _core.log1p(x)


def log2(x: Tensor, /) -> Tensor:
    """The logarithm to base 2."""
    return _core.log2(x)


def log10(x: Tensor, /) -> Tensor:
    """The logarithm to base 10."""
    return _core.log10(x)


def erf(x: Tensor, /) -> Tensor:
    """The error function."""
    return _core.erf(x)


def sigmoid(x: Tensor, /) -> Tensor:
    """`1 / (1 + exp(-x))`."""
    return _core.sigmoid(x)


def sin(x: Tensor, /) -> Tensor:
    """The sine of angles in radians."""
    return _core.sin(x)


def cos(x: Tensor, /) -> Tensor:
    """The cosine of angles in radians."""
    return _core.cos(x)


def tan(x: Tensor, /) -> Tensor:
    """The tangent of angles in radians."""
    return _core.tan(x)


def asin(x: Tensor, /) -> Tensor:
    """The inverse sine, in radians."""
    return _core.asin(x)


def acos(x: Tensor, /) -> Tensor:
    """The inverse cosine, in radians."""
    return _core.acos(x)


def atan(x: Tensor, /) -> Tensor:
    """The inverse tangent, in radians."""
    return _core.atan(x)


def sinh(x: Tensor, /) -> Tensor:
    """The hyperbolic sine."""
    return _core.sinh(x)


def cosh(x: Tensor, /) -> Tensor:
    """The hyperbolic cosine."""
    return _core.cosh(x)


def tanh(x: Tensor, /) -> Tensor:
    """The hyperbolic tangent."""
    return _core.tanh(x)


def asinh(x: Tensor, /) -> Tensor:
    """The inverse hyperbolic sine."""
    return _core.asinh(x)


def acosh(x: Tensor, /) -> Tensor:
    """The inverse hyperbolic cosine."""
    return _core.acosh(x)


def atanh(x: Tensor, /) -> Tensor:
    """The inverse hyperbolic tangent."""
    return _core.atanh(x)


def signbit(x: Tensor, /) -> Tensor:
    """Whether the sign bit is set."""
    return _core.signbit(x)


def isnan(x: Tensor, /) -> Tensor:
    """Whether each element is NaN."""
    return _core.isnan(x)


def isinf(x: Tensor, /) -> Tensor:
    """Whether each element is infinite."""
    return _core.isinf(x)


def isfinite(x: Tensor, /) -> Tensor:
    """Whether each element is neither infinite nor NaN."""
    return _core.isfinite(x)


def logical_not(x: Tensor, /) -> Tensor:
    """Whether each element is false."""
    return _core.logical_not(x)


def bitwise_invert(x: Tensor, /) -> Tensor:
    """`~x`."""
    return _core.bitwise_invert(x)


def add(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 + x2`."""
    return _core.add(x1, x2)


def subtract(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 - x2`."""
    return _core.subtract(x1, x2)


def multiply(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 * x2`."""
    return _core.multiply(x1, x2)


def divide(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 / x2`. Integers give float32."""
    return _core.divide(x1, x2)


def floor_divide(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 // x2`."""
    return _core.floor_divide(x1, x2)


def remainder(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 % x2`, with the sign of `x2`."""
    return _core.remainder(x1, x2)


def pow(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 ** x2`."""
    return _core.pow(x1, x2)


def maximum(x1: Operand, x2: Operand, /) -> Tensor:
    """The greater of each pair; NaN if either is."""
    return _core.maximum(x1, x2)


def minimum(x1: Operand, x2: Operand, /) -> Tensor:
    """The lesser of each pair; NaN if either is."""
    return _core.minimum(x1, x2)


def atan2(x1: Operand, x2: Operand, /) -> Tensor:
    """The angle of the point `(x2, x1)`, in radians."""
    return _core.atan2(x1, x2)


def hypot(x1: Operand, x2: Operand, /) -> Tensor:
    """`sqrt(x1**2 + x2**2)`, without overflow."""
    return _core.hypot(x1, x2)


def logaddexp(x1: Operand, x2: Operand, /) -> Tensor:
    """`log(exp(x1) + exp(x2))`, without overflow."""
    return _core.logaddexp(x1, x2)


def copysign(x1: Operand, x2: Operand, /) -> Tensor:
    """The magnitude of `x1` with the sign of `x2`."""
    return _core.copysign(x1, x2)


def nextafter(x1: Operand, x2: Operand, /) -> Tensor:
    """The next float after `x1` towards `x2`."""
    return _core.nextafter(x1, x2)


def equal(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 == x2`."""
    return _core.equal(x1, x2)


def not_equal(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 != x2`."""
    return _core.not_equal(x1, x2)


def less(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 < x2`."""
    return _core.less(x1, x2)


def less_equal(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 <= x2`."""
    return _core.less_equal(x1, x2)


def greater(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 > x2`."""
    return _core.greater(x1, x2)


def greater_equal(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 >= x2`."""
    return _core.greater_equal(x1, x2)


def logical_and(x1: Operand, x2: Operand, /) -> Tensor:
    """Whether both are true."""
    return _core.logical_and(x1, x2)


def logical_or(x1: Operand, x2: Operand, /) -> Tensor:
    """Whether either is true."""
    return _core.logical_or(x1, x2)


def logical_xor(x1: Operand, x2: Operand, /) -> Tensor:
    """Whether exactly one is true."""
    return _core.logical_xor(x1, x2)


def bitwise_and(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 & x2`."""
    return _core.bitwise_and(x1, x2)


def bitwise_or(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 | x2`."""
    return _core.bitwise_or(x1, x2)


def bitwise_xor(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 ^ x2`."""
    return _core.bitwise_xor(x1, x2)


def bitwise_left_shift(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 << x2`."""
    return _core.bitwise_left_shift(x1, x2)


def bitwise_right_shift(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 >> x2`."""
    return _core.bitwise_right_shift(x1, x2)


def where(condition: Tensor, x1: Operand, x2: Operand, /) -> Tensor:
    """`x1` where `condition` is true, and `x2` elsewhere."""
    return _core.where(condition, x1, x2)


def clip(x: Tensor, /, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """`x` limited to a range, in its own type."""
    return _core.clip(x, min, max)
