"""How the race talks to a contender, which is a process of its own.

It gets lines of COMMAND WORKLOAD VARIANT, and answers each with one line: milliseconds, nothing if it has no such
variant, or any other text for a failure. In its working folder, `shapes` has a line for each input, and `input0`
and so on hold their float32 values.

first   upload the inputs, run once, and write `result0` and so on
run     run again. The time lasts until the device is idle
"""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[np.float32]]
# Runs once and waits. What it returns reads the results.
Program = Callable[[], Callable[[], Sequence[Any]]]


class ContenderError(Exception):
    pass


class Contender:
    """It is suspended between its turns, so that threads which spin cannot slow the others."""

    def __init__(
        self, command: Sequence[str], folder: Path, environment: dict[str, str], patience: float
    ) -> None:
        self.patience = patience
        self.log = folder / f"log{time.monotonic_ns()}"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def ask(self, command: str, workload: str = "-", variant: str = "-") -> str:
        assert self.process.stdin and self.process.stdout
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGCONT)
            print(command, workload, variant, file=self.process.stdin, flush=True)
        if not select.select([self.process.stdout], [], [], self.patience)[0]:
            self.close()
            raise ContenderError(f"no answer in {self.patience:.0f} s")
        answer: str = self.process.stdout.readline()
        if not answer:
            self.close()
            raise ContenderError("it ended: " + " ".join(self.log.read_text(errors="replace").split())[-200:])
        self.process.send_signal(signal.SIGSTOP)
        return answer.strip()

    def time(self, command: str, workload: str, variant: str) -> float | None:
        answer = self.ask(command, workload, variant)
        try:
            return float(answer) if answer else None
        except ValueError:
            raise ContenderError(answer) from None

    def close(self) -> None:
        self.process.kill()
        self.process.wait()


def serve(prepare: Callable[[str, str, list[Array]], Program | None]) -> None:
    """The contender's side. `prepare` takes a workload, a variant and the inputs."""
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # libraries print
    programs: dict[str, Program | None] = {}
    for line in sys.stdin:
        command, workload, variant = line.split()
        try:
            if command == "first":
                shapes = [tuple(map(int, shape.split())) for shape in Path("shapes").read_text().splitlines()]
                inputs = [
                    np.fromfile(f"input{k}", np.float32).reshape(shape) for k, shape in enumerate(shapes)
                ]
            start = time.perf_counter()
            if command == "first":
                programs[variant] = prepare(workload, variant, inputs)
            program = programs[variant]
            read = program() if program else None
            answer = str(1e3 * (time.perf_counter() - start)) if read else ""
            for k, result in enumerate(read() if read and command == "first" else ()):
                np.asarray(result, np.float32).tofile(f"result{k}")
            del read
        except Exception as error:  # noqa: BLE001 - the race records why a peer cannot run
            answer = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
        print(answer, file=answers, flush=True)
