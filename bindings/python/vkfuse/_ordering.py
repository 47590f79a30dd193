"""Sorting, searching and sets. NaN comes last, and every sort is stable."""

from typing import NamedTuple

from vkfuse import _core
from vkfuse._arguments import choice
from vkfuse._core import Tensor


class TopKResult(NamedTuple):
    """What `top_k` returns."""

    values: Tensor
    indices: Tensor


class UniqueAllResult(NamedTuple):
    """What `unique_all` returns."""

    values: Tensor
    indices: Tensor
    inverse_indices: Tensor
    counts: Tensor


class UniqueCountsResult(NamedTuple):
    """What `unique_counts` returns."""

    values: Tensor
    counts: Tensor


class UniqueInverseResult(NamedTuple):
    """What `unique_inverse` returns."""

    values: Tensor
    inverse_indices: Tensor


def sort(x: Tensor, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Tensor:
    """`x` with each line in order."""
    return _core.sort(x, axis, descending)


def argsort(x: Tensor, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Tensor:
    """The indices that would sort each line."""
    return _core.argsort(x, axis, descending)


def top_k(x: Tensor, k: int, /, *, axis: int = -1, largest: bool = True) -> TopKResult:
    """The `k` largest or smallest elements of each line, best first."""
    return TopKResult(*_core.top_k(x, k, axis, largest))


def searchsorted(x1: Tensor, x2: Tensor, /, *, side: str = "left", sorter: Tensor | None = None) -> Tensor:
    """Where to insert each of `x2` so that `x1` stays in order."""
    return _core.searchsorted(x1, x2, choice("side", side, "left", "right") == 1, sorter)


def nonzero(x: Tensor, /) -> tuple[Tensor, ...]:
    """For each axis, the indices of the nonzero elements. Waits for their count."""
    return tuple(_core.nonzero(x))


def unique_values(x: Tensor, /) -> Tensor:
    """The distinct elements, ascending. Like the next three, it waits for their count."""
    return _core.unique_values(x)[0]


def unique_counts(x: Tensor, /) -> UniqueCountsResult:
    """The distinct elements, and how often each occurs."""
    return UniqueCountsResult(*_core.unique_counts(x))


def unique_inverse(x: Tensor, /) -> UniqueInverseResult:
    """The distinct elements, and the indices that rebuild `x`."""
    return UniqueInverseResult(*_core.unique_inverse(x))


def unique_all(x: Tensor, /) -> UniqueAllResult:
    """The distinct elements, with their first places, the inverse and the counts."""
    return UniqueAllResult(*_core.unique_all(x))
