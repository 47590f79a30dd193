"""The types of arguments, and the checks on those that only Python has."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from vkfuse._core import Tensor

Scalar: TypeAlias = bool | int | float
Operand: TypeAlias = Tensor | Scalar
Ints: TypeAlias = int | Sequence[int]
Tensors: TypeAlias = Tensor | Sequence[Tensor] | None


def choice(name: str, value: str, *options: str) -> int:
    """The position of `value` among `options`."""
    if value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")
    return options.index(value)


def as_list(results: Tensors) -> list[Tensor]:
    """What a user's function returned."""
    listed: list[Any] = (
        list(results) if isinstance(results, list | tuple) else [] if results is None else [results]
    )
    for result in listed:
        if not isinstance(result, Tensor):
            raise TypeError(
                f"the function must return a tensor, or a tuple or list of them, not {type(result).__name__}"
            )
    return listed
