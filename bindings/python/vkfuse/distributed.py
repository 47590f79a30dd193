"""Data parallelism over MPI. Start the program with mpirun; without that it is the only rank.

All ranks must make the same calls in the same order. If they disagree on a call, a shape or a type, each gets a
ValueError. See docs/training.md.
"""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

from vkfuse import _core
from vkfuse._arguments import Tensors, choice
from vkfuse._chunked import Join, Progress, make_job
from vkfuse._core import Device, HostArray, Tensor
from vkfuse._progress import ProgressBar
from vkfuse._trees import leaves, refill

if not hasattr(_core, "world"):
    raise ImportError(
        "this vkfuse was built without MPI; install libopenmpi-dev, and give pip the option "
        "--config-settings=cmake.define.VKFUSE_BUILD_DISTRIBUTED=ON"
    )

__all__ = [
    "all_gather",
    "all_reduce",
    "average_gradients",
    "broadcast",
    "local_rank",
    "open_device",
    "rank",
    "reduce_scatter",
    "run_chunked",
    "size",
]


def _reduction(how: str) -> int:
    return choice("how", how, "sum", "prod", "min", "max", "mean")


def rank() -> int:
    """This process's number, from 0."""
    return _core.world()[0]


def size() -> int:
    """How many ranks there are."""
    return _core.world()[1]


def local_rank() -> int:
    """The rank among those on this machine."""
    return _core.world()[2]


def open_device(
    name: str | None = None,
    *,
    fusion: bool | None = None,
    memory_budget: int | None = None,
    cache_dir: str | PathLike[str] | None = None,
    emulate: str | None = None,
    verify: bool | None = None,
    autotune: bool | None = None,
) -> Device:
    """A device for this rank, with the options of `Device`.

    Unless one is named, the ranks of a machine take turns at its devices of the best kind.
    """
    return _core.open_device(name, fusion, memory_budget, cache_dir, emulate, verify, autotune)


def all_reduce(x: Tensor, /, how: str = "sum") -> Tensor:
    """The ranks' tensors combined element by element: "sum", "prod", "min", "max" or "mean"."""
    return _core.all_reduce(x, _reduction(how))


def all_gather(x: Tensor, /) -> Tensor:
    """The ranks' tensors, joined in their order along the first axis; stacked, if they have none."""
    return _core.all_gather(x)


def reduce_scatter(x: Tensor, /, how: str = "sum") -> Tensor:
    """This rank's part of `all_reduce`, which is cut evenly along the first axis."""
    return _core.reduce_scatter(x, _reduction(how))


def broadcast(x: Any, /, root: int = 0) -> Any:
    """The tensor, or the tree of them, of rank `root`. The others give the same shapes and types."""
    return refill(x, [_core.broadcast(leaf, root) for leaf in leaves(x)])


def average_gradients(gradients: Any, /, *, bucket_bytes: int = 16 << 20) -> Any:
    """The mean over the ranks of a tree of tensors. Each bucket is sent while the device computes the rest."""
    return refill(gradients, _core.average_gradients(leaves(gradients), bucket_bytes))


def run_chunked(
    function: Callable[..., Tensors],
    joins: Sequence[Join],
    /,
    *inputs: object,
    device: Device | None = None,
    budget: int = 256 << 20,
    chunk_samples: int | None = None,
    progress: bool | Callable[[Progress], object] = False,
) -> list[HostArray]:
    """`ChunkedRunner.run`, with each rank taking a share of the same inputs. All get the joined results."""
    bar = ProgressBar()
    try:
        return _core.run_chunked(
            make_job(function, joins, device, budget, chunk_samples, progress, bar), inputs
        )
    finally:
        bar.close()
