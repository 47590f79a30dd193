"""Regression tests for your own tensor code. See docs/regression-testing.md."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike

from vkfuse import _core
from vkfuse._arguments import Tensors, as_list
from vkfuse._core import Counter, Device, Stats, Tensor

__all__ = ["Comparison", "Counter", "Verdict", "compare", "compare_with_reference", "count", "match_snapshot"]


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check: `assert` it, and a failure shows the message."""

    passed: bool
    message: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


@dataclass(frozen=True, repr=False)
class Comparison(Verdict):
    """A verdict on values, with the element that is off by the most times its tolerance."""

    mismatches: int
    result: int
    index: list[int]
    actual: float
    expected: float


def count(code: Callable[[], object], /, *, device: Device | None = None) -> Stats:
    """What `code()` costs. Whatever it returns is held until it has been computed."""
    counter = Counter(device)
    _held = code()
    return counter.stats()


def compare(
    actual: Tensor,
    expected: Tensor,
    /,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    ulps: float | None = None,
) -> Comparison:
    """Compares types, shapes and elements. With no tolerance given, one suits the type."""
    return Comparison(*_core.compare(actual, expected, rtol, atol, ulps))


def compare_with_reference(
    function: Callable[..., Tensors],
    /,
    *inputs: Tensor,
    rtol: float | None = None,
    atol: float | None = None,
    ulps: float | None = None,
) -> Comparison:
    """Calls `function` on the inputs, and on copies of them on the reference device, and compares."""
    return Comparison(
        *_core.compare_with_reference(lambda x: as_list(function(*x)), inputs, rtol, atol, ulps)
    )


def match_snapshot(text: str, file: str | PathLike[str], /, *, update: bool | None = None) -> Verdict:
    """Compares `text` with a file, and gives a unified diff. VKFUSE_UPDATE_SNAPSHOTS=1 writes it."""
    return Verdict(*_core.match_snapshot(text, file, update))
