"""A progress bar that needs no other package."""

import sys
import time

_WIDTH = 30
_SECONDS_BETWEEN_DRAWS = 0.1


class ProgressBar:
    """One line on standard error, drawn again at each `update`, but not too often."""

    def __init__(self) -> None:
        self._line = ""
        self._drawn_at = -_SECONDS_BETWEEN_DRAWS

    def update(self, done: int, total: int, note: str = "") -> None:
        """Shows that `done` of `total` are finished."""
        filled = _WIDTH * done // max(total, 1)
        self._line = f"\r[{'#' * filled:.<{_WIDTH}}] {done}/{total} {note}".ljust(len(self._line))
        if time.monotonic() - self._drawn_at >= _SECONDS_BETWEEN_DRAWS:
            self._drawn_at = time.monotonic()
            print(self._line, end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        """Draws the last state, and ends the line."""
        if self._line:
            print(self._line, file=sys.stderr)
        self._line = ""
