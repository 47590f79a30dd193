"""Optimizers and checkpoints. Parameters are a tensor, or lists, tuples and dicts of them."""

from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from vkfuse import _core
from vkfuse._core import Generator, State, Tensor
from vkfuse._trees import named

__all__ = ["SGD", "AdamW", "State", "load_checkpoint", "save_checkpoint"]


def _rebind(parameters: dict[str, Tensor], values: dict[str, Tensor]) -> None:
    for name, parameter in parameters.items():
        _core.rebind(parameter, values[name])


def _distinct(tree: Any) -> dict[str, Tensor]:
    parameters = named(tree)
    if len(set(map(id, parameters.values()))) != len(parameters):
        raise ValueError("one tensor is among the parameters twice; list it once, and use it twice")
    return parameters


@dataclass
class SGD:
    """Stochastic gradient descent with momentum, as PyTorch's. Its settings may be changed between steps."""

    learning_rate: float = 1e-3
    momentum: float = 0
    weight_decay: float = 0
    state: State = field(default_factory=State, repr=False)

    def step(self, parameters: Any, gradients: Any) -> None:
        """Updates the parameters in place. The gradients have the same structure."""
        old = _distinct(parameters)
        new, self.state = _core.sgd(
            old, named(gradients), self.state, self.learning_rate, self.momentum, self.weight_decay
        )
        _rebind(old, new)


@dataclass
class AdamW:
    """Adam with decoupled weight decay, as PyTorch's. Its settings may be changed between steps."""

    learning_rate: float = 1e-3
    betas: tuple[float, float] = (0.9, 0.999)
    eps: float = 1e-8
    weight_decay: float = 0.01
    state: State = field(default_factory=State, repr=False)

    def step(self, parameters: Any, gradients: Any) -> None:
        """Updates the parameters in place. The gradients have the same structure."""
        old = _distinct(parameters)
        new, self.state = _core.adamw(
            old, named(gradients), self.state, self.learning_rate, *self.betas, self.eps, self.weight_decay
        )
        _rebind(old, new)


def save_checkpoint(
    file: str | PathLike[str],
    parameters: Any,
    optimizer: SGD | AdamW,
    /,
    *,
    generator: Generator | None = None,
) -> None:
    """Writes the parameters, the optimizer's state and the generator's to a safetensors file, in one step."""
    _core.save_checkpoint(
        file, named(parameters), optimizer.state, (generator or _core.default_generator()).state
    )


def load_checkpoint(
    file: str | PathLike[str],
    parameters: Any,
    optimizer: SGD | AdamW,
    /,
    *,
    generator: Generator | None = None,
) -> None:
    """Puts all three back as they were saved. If the parameters do not match the file's, nothing changes."""
    ours = _distinct(parameters)
    stored, state, draws = _core.load_checkpoint(file, next((x.device for x in ours.values()), None))
    for name in sorted(ours.keys() | stored.keys()):
        here, there = (
            f"{each[name].dtype.name}{list(each[name].shape)}" if name in each else "missing"
            for each in (ours, stored)
        )
        if here != there:
            raise ValueError(f"load_checkpoint: the parameter '{name}' is {here}, but in the file {there}")
    _rebind(ours, {name: stored[name].to_device(x.device) for name, x in ours.items()})
    optimizer.state = state
    (generator or _core.default_generator()).state = draws
