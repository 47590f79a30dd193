"""Where a device's time goes. See docs/profiling.md."""

from typing import NamedTuple, Self

from vkfuse import _core
from vkfuse._core import Device

_PHASES = ("recording", "planning", "compiling", "execution")


class ProfileEvent(NamedTuple):
    """One stretch of time, in seconds. Thread 0 is the device."""

    phase: str
    label: str
    start: float
    duration: float
    thread: int
    bytes_moved: int


class Profiler:
    """Times all that a device does inside a `with` block. At its end, what is pending is run too."""

    def __init__(self, device: Device | None = None) -> None:
        self._device = device
        self.events: list[ProfileEvent] = []
        self._summary = self._trace = ""

    def __enter__(self) -> Self:
        self._running = _core.Profiler(self._device)
        self.events, self._summary, self._trace = [], "", ""
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            if exception[0] is None:
                events, self._summary, self._trace = self._running.stop()
                self.events = [ProfileEvent(_PHASES[phase], *rest) for phase, *rest in events]
        finally:
            del self._running

    def summary(self) -> str:
        """A table of the host's phases, and of the kernels with the slowest first."""
        return self._finished(self._summary)

    def trace(self) -> str:
        """JSON in the Trace Event format, which Perfetto opens."""
        return self._finished(self._trace)

    @staticmethod
    def _finished(text: str) -> str:
        if not text:
            raise ValueError("a profile is ready only after its with block")
        return text
