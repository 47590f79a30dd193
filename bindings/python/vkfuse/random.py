"""Random tensors. A draw takes no memory until it is held, and is the same on every device."""

from vkfuse import _core
from vkfuse._arguments import Ints, Operand
from vkfuse._core import Device, DType, Generator, Tensor

__all__ = ["Generator", "bernoulli", "default_generator", "integers", "normal", "seed", "uniform"]


def default_generator() -> Generator:
    """The generator that serves where none is given."""
    return _core.default_generator()


def seed(seed: int, /) -> None:
    """Starts the default generator afresh."""
    default_generator().state = (seed, 0)


def uniform(
    shape: Ints,
    *,
    low: float = 0,
    high: float = 1,
    dtype: DType | None = None,
    device: Device | None = None,
    generator: Generator | None = None,
) -> Tensor:
    """Floats from `low` up to `high`."""
    return _core.uniform(shape, low, high, dtype, device, generator or default_generator())


def normal(
    shape: Ints,
    *,
    loc: float = 0,
    scale: float = 1,
    dtype: DType | None = None,
    device: Device | None = None,
    generator: Generator | None = None,
) -> Tensor:
    """Floats with mean `loc` and standard deviation `scale`."""
    return _core.normal(shape, loc, scale, dtype, device, generator or default_generator())


def integers(
    low: int,
    high: int,
    shape: Ints,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    generator: Generator | None = None,
    endpoint: bool = False,
) -> Tensor:
    """Integers from `low` up to `high`."""
    return _core.integers(low, high, shape, dtype, device, generator or default_generator(), endpoint)


def bernoulli(
    p: Operand, shape: Ints, *, device: Device | None = None, generator: Generator | None = None
) -> Tensor:
    """Bools that are true with probability `p`."""
    return _core.bernoulli(p, shape, device, generator or default_generator())
