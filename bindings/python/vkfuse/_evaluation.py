"""Running what has been recorded."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

from vkfuse import _core
from vkfuse._arguments import Operand, Tensors, as_list
from vkfuse._core import Device, DType, Tensor


def eval(*tensors: Tensor) -> None:
    """Starts the work that computes these tensors. Does not wait."""
    _core.eval(tensors)


def warm_up(*tensors: Tensor) -> None:
    """Compiles what `eval` would, in parallel, and runs nothing."""
    _core.warm_up(tensors)


def explain(
    *tensors: Tensor, glsl: bool = False, spirv: bool = False, stages: bool = False, graphviz: bool = False
) -> str:
    """The plan that `eval` would run: its kernels, and the reason for each cut."""
    return _core.explain(tensors, glsl, spirv, stages, graphviz)


def _parameter(example: Operand) -> Tensor | DType:
    if isinstance(example, Tensor):
        return example
    if isinstance(example, bool):
        return DType.bool
    if isinstance(example, Real):
        return DType.int32 if isinstance(example, Integral) else DType.float32
    raise TypeError(f"an example must be a tensor or a number, not {type(example).__name__}")


class Sequence:
    """A function that is recorded, planned and compiled once, and then replayed by calling this.

    Only the examples' shapes and types count. A number reaches the function as a tensor with no axes. The
    function cannot read its tensors, and what it captures is constant.
    """

    def __init__(
        self, function: Callable[..., Tensors], /, *examples: Operand, device: Device | None = None
    ) -> None:
        self._single = False

        def listed(arguments: list[Tensor]) -> list[Tensor]:
            results = function(*arguments)
            self._single = isinstance(results, Tensor)
            return as_list(results)

        self._sequence = _core.Sequence(listed, tuple(map(_parameter, examples)), device)

    def __call__(self, *arguments: Operand) -> Any:
        """Queues the function's work, and returns its tensor, or a tuple of them."""
        results = self._sequence.replay(arguments)
        return results[0] if self._single else tuple(results)
