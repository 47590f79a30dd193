"""Reductions, running totals and products of tensors. An `axis` of None means all."""

from vkfuse import _core
from vkfuse._arguments import Ints
from vkfuse._core import DType, Tensor


def sum(
    x: Tensor, /, *, axis: Ints | None = None, dtype: DType | None = None, keepdims: bool = False
) -> Tensor:
    """The sum. Narrow integers give 32 bits."""
    return _core.sum(x, axis, dtype, keepdims)


def prod(
    x: Tensor, /, *, axis: Ints | None = None, dtype: DType | None = None, keepdims: bool = False
) -> Tensor:
    """The product. Narrow integers give 32 bits."""
    return _core.prod(x, axis, dtype, keepdims)


def max(x: Tensor, /, *, axis: Ints | None = None, keepdims: bool = False) -> Tensor:
    """The greatest element; NaN if there is one."""
    return _core.max(x, axis, keepdims)


def min(x: Tensor, /, *, axis: Ints | None = None, keepdims: bool = False) -> Tensor:
    """The least element; NaN if there is one."""
    return _core.min(x, axis, keepdims)


def mean(x: Tensor, /, *, axis: Ints | None = None, keepdims: bool = False) -> Tensor:
    """The mean."""
    return _core.mean(x, axis, keepdims)


def any(x: Tensor, /, *, axis: Ints | None = None, keepdims: bool = False) -> Tensor:
    """Whether some element is nonzero."""
    return _core.any(x, axis, keepdims)


def all(x: Tensor, /, *, axis: Ints | None = None, keepdims: bool = False) -> Tensor:
    """Whether every element is nonzero."""
    return _core.all(x, axis, keepdims)


def count_nonzero(x: Tensor, /, *, axis: Ints | None = None, keepdims: bool = False) -> Tensor:
    """How many elements are nonzero."""
    return _core.count_nonzero(x, axis, keepdims)


def argmax(x: Tensor, /, *, axis: Ints | None = None, keepdims: bool = False) -> Tensor:
    """The position of the first greatest element."""
    return _core.argmax(x, axis, keepdims)


def argmin(x: Tensor, /, *, axis: Ints | None = None, keepdims: bool = False) -> Tensor:
    """The position of the first least element."""
    return _core.argmin(x, axis, keepdims)


def var(x: Tensor, /, *, axis: Ints | None = None, correction: float = 0.0, keepdims: bool = False) -> Tensor:
    """The variance. The divisor is the count less `correction`."""
    return _core.var(x, axis, correction, keepdims)


def std(x: Tensor, /, *, axis: Ints | None = None, correction: float = 0.0, keepdims: bool = False) -> Tensor:
    """The standard deviation. The divisor is the count less `correction`."""
    return _core.std(x, axis, correction, keepdims)


def cumulative_sum(
    x: Tensor, /, *, axis: int | None = None, dtype: DType | None = None, include_initial: bool = False
) -> Tensor:
    """The running sums along `axis`, which a vector need not give."""
    return _core.cumulative_sum(x, axis, dtype, include_initial)


def cumulative_prod(
    x: Tensor, /, *, axis: int | None = None, dtype: DType | None = None, include_initial: bool = False
) -> Tensor:
    """The running products along `axis`, which a vector need not give."""
    return _core.cumulative_prod(x, axis, dtype, include_initial)


def diff(
    x: Tensor, /, *, axis: int = -1, n: int = 1, prepend: Tensor | None = None, append: Tensor | None = None
) -> Tensor:
    """Each element less the one before it, `n` times over."""
    return _core.diff(x, axis, n, prepend, append)


def matmul(x1: Tensor, x2: Tensor, /) -> Tensor:
    """`x1 @ x2`. Leading axes broadcast."""
    return _core.matmul(x1, x2)


def vecdot(x1: Tensor, x2: Tensor, /, *, axis: int = -1) -> Tensor:
    """Dot products along `axis`."""
    return _core.vecdot(x1, x2, axis)


def tensordot(x1: Tensor, x2: Tensor, /, *, axes: int | tuple[Ints, Ints] = 2) -> Tensor:
    """Sums of products over pairs of axes: so many last and first ones, or two lists."""
    return _core.tensordot(x1, x2, *(axes if isinstance(axes, tuple | list) else (axes,)))
