"""Views, joins, and reading and writing by position."""

from collections.abc import Sequence

from vkfuse import _core
from vkfuse._arguments import Ints, Operand, Scalar
from vkfuse._core import Tensor


def reshape(x: Tensor, /, shape: Ints, *, copy: bool | None = None) -> Tensor:
    """The elements in another shape, of which one length may be -1. Values never change, so `copy` has no effect."""
    return _core.reshape(x, shape)


def broadcast_to(x: Tensor, /, shape: Ints) -> Tensor:
    """`x` stretched to a shape."""
    return _core.broadcast_to(x, shape)


def broadcast_arrays(*arrays: Tensor) -> list[Tensor]:
    """The tensors stretched to their common shape."""
    return _core.broadcast_arrays(arrays)


def permute_dims(x: Tensor, /, axes: Ints) -> Tensor:
    """`x` with its axes in another order."""
    return _core.permute_dims(x, axes)


def moveaxis(x: Tensor, source: Ints, destination: Ints, /) -> Tensor:
    """`x` with some axes moved."""
    return _core.moveaxis(x, source, destination)


def matrix_transpose(x: Tensor, /) -> Tensor:
    """`x` with its last two axes exchanged."""
    return _core.matrix_transpose(x)


def expand_dims(x: Tensor, /, axis: int = 0) -> Tensor:
    """`x` with a new axis of length one."""
    return _core.expand_dims(x, axis)


def squeeze(x: Tensor, /, axis: Ints) -> Tensor:
    """`x` without some axes of length one."""
    return _core.squeeze(x, axis)


def flip(x: Tensor, /, *, axis: Ints | None = None) -> Tensor:
    """`x` reversed along some axes, or all."""
    return _core.flip(x, axis)


def roll(x: Tensor, /, shift: Ints, *, axis: Ints | None = None) -> Tensor:
    """`x` shifted in a circle along some axes, or in row-major order."""
    return _core.roll(x, shift, axis)


def tile(x: Tensor, repetitions: Ints, /) -> Tensor:
    """`x` repeated whole along each axis."""
    return _core.tile(x, repetitions)


def repeat(x: Tensor, repeats: int | Tensor, /, *, axis: int | None = None) -> Tensor:
    """Each element repeated in a row. A tensor of counts makes the call wait."""
    return _core.repeat(x, repeats, axis)


def concat(arrays: Sequence[Tensor], /, *, axis: int | None = 0) -> Tensor:
    """The tensors joined along an axis, or flattened and joined."""
    return _core.concat(arrays, axis)


def stack(arrays: Sequence[Tensor], /, *, axis: int = 0) -> Tensor:
    """The tensors joined along a new axis."""
    return _core.stack(arrays, axis)


def unstack(x: Tensor, /, *, axis: int = 0) -> tuple[Tensor, ...]:
    """The slices of `x` along an axis."""
    return tuple(_core.unstack(x, axis))


def pad(
    x: Tensor, /, pad_width: int | tuple[int, int] | Sequence[tuple[int, int]], *, constant_values: Scalar = 0
) -> Tensor:
    """`x` with a constant before and after: one width, one pair, or a pair for each axis."""
    widths = (pad_width, pad_width) if isinstance(pad_width, int) else pad_width
    return _core.pad(x, [widths] if widths and isinstance(widths[0], int) else widths, constant_values)


def take(x: Tensor, indices: Tensor, /, *, axis: int | None = None) -> Tensor:
    """The elements at `indices` along an axis. One out of range raises IndexError when the result is read."""
    return _core.take(x, indices, axis)


def take_along_axis(x: Tensor, indices: Tensor, /, *, axis: int = -1) -> Tensor:
    """For each line along `axis`, the elements at that line of `indices`."""
    return _core.take_along_axis(x, indices, axis)


def scatter(x: Tensor, indices: Tensor, values: Operand, /, *, axis: int) -> Tensor:
    """`x` with `values` at `indices` along `axis`. Where an index repeats, the last one wins."""
    return _core.scatter(x, indices, values, axis)


def scatter_add(x: Tensor, indices: Tensor, values: Operand, /, *, axis: int) -> Tensor:
    """`x` with every one of `values` added at its index."""
    return _core.scatter_add(x, indices, values, axis)
