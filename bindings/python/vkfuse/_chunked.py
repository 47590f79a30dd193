"""Running a function over more data than the device holds. See docs/large-data.md."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from vkfuse import _core
from vkfuse._arguments import Tensors, as_list, choice
from vkfuse._core import Device, HostArray, Tensor
from vkfuse._progress import ProgressBar

Join: TypeAlias = str | Callable[[Tensor, Tensor], Tensor]


class Progress(NamedTuple):
    """How far a job has come, in samples. After a failure, resume from `taken`."""

    joined: int
    taken: int
    total: int
    chunks: int


def _rule(join: Join) -> int | Callable[[list[Tensor]], list[Tensor]]:
    if isinstance(join, str):
        return choice("a join", join, "concat", "sum", "prod", "min", "max")
    return lambda pair: as_list(join(*pair))


def make_job(
    function: Callable[..., Tensors],
    joins: Sequence[Join],
    device: Device | None,
    budget: int,
    chunk_samples: int | None,
    progress: bool | Callable[[Progress], object],
    bar: ProgressBar,
) -> object:
    def report(numbers: tuple[int, int, int, int]) -> None:
        state = Progress(*numbers)
        if callable(progress):
            progress(state)
        elif progress:
            bar.update(state.joined, state.total, "samples")

    rules = [_rule(join) for join in joins]
    return _core.Job(lambda inputs: as_list(function(*inputs)), rules, device, budget, chunk_samples, report)


class ChunkedRunner:
    """Streams samples through `function`, which takes one tensor for each input, and joins its results.

    `joins` has, for each result, "concat", "sum", "prod", "min", "max" or a function of two tensors. `budget`
    is in bytes. `progress` is True for a bar on standard error, or a function of a `Progress`. Inputs may be
    any arrays, and row-major ones, such as a `numpy.memmap`, are not copied whole.
    """

    def __init__(
        self,
        function: Callable[..., Tensors],
        joins: Sequence[Join],
        /,
        *,
        device: Device | None = None,
        budget: int = 256 << 20,
        chunk_samples: int | None = None,
        progress: bool | Callable[[Progress], object] = False,
    ) -> None:
        self._bar = ProgressBar()
        self._runner = _core.ChunkedRunner(
            make_job(function, joins, device, budget, chunk_samples, progress, self._bar)
        )

    def run(self, *inputs: object) -> list[HostArray]:
        """`append` and `finish` in one."""
        self.append(*inputs)
        return self.finish()

    def append(self, *inputs: object) -> None:
        """Adds samples: an array for each input, whose first axis counts them."""
        self._runner.append(inputs, False)

    def append_sample(self, *inputs: object) -> None:
        """Adds one sample, whose arrays lack that axis."""
        self._runner.append(inputs, True)

    def finish(self) -> list[HostArray]:
        """Runs what is left, and returns the joined results, which `numpy.asarray` reads."""
        try:
            return self._runner.finish()
        finally:
            self._bar.close()

    def cancel(self) -> None:
        """From any thread: makes the running call, or the next, raise CancelledError."""
        self._runner.cancel()

    def progress(self) -> Progress:
        """The state of the job."""
        return Progress(*self._runner.progress())

    def partial(self) -> list[HostArray]:
        """The results of the samples that have been joined."""
        return self._runner.partial()
