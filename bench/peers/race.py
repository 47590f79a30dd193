"""Runs each workload on vkfuse and its peers in turns, checks their results, and prints a table."""

import argparse
import json
import os
import re
import sys
import tempfile
import timeit
from pathlib import Path
from typing import Any

import numpy as np

import standings
from contender import Array, Contender, ContenderError

HERE = Path(__file__).parent
# Of a result's largest magnitude. Peers use the driver's own exp and tanh, and sum in other orders.
TOLERANCE = 1e-3


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench --peers", description=__doc__)
    parser.add_argument("--filter", default="", help="a regular expression for the workloads")
    parser.add_argument("--only", default="", help="a regular expression for the peers")
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--scale", default="1", help="as for ./dev bench")
    parser.add_argument("--patience", type=float, default=600, help="seconds after which a peer is given up")
    parser.add_argument("--json", type=Path, help="write every round's time here")
    parser.add_argument("--publish", action="store_true", help="write the table and the chart into docs/")
    for path in ("--vkfuse", "--burn", "--ggml"):
        parser.add_argument(path, required=True, help=argparse.SUPPRESS)
    return parser.parse_args()


def take_results(folder: Path) -> list[Array]:
    results: list[Array] = []
    while (file := folder / f"result{len(results)}").exists():
        results.append(np.fromfile(file, np.float32))
        file.unlink()
    return results


def check(actual: list[Array], expected: list[Array]) -> None:
    for k, right in enumerate(expected):
        if k >= len(actual) or actual[k].shape != right.shape:
            raise ContenderError(f"result {k} has the wrong size")
        if not (error := np.abs(actual[k] - right).max() / np.abs(right).max()) <= TOLERANCE:
            raise ContenderError(f"result {k} is wrong by {error:.1g} of its largest value")


class Race:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments, self.folder = arguments, folder
        self.environment = dict(
            os.environ,
            XDG_CACHE_HOME=str(folder),
            MESA_SHADER_CACHE_DISABLE="true",
            TORCHINDUCTOR_CACHE_DIR=str(folder),
        )
        self.commands = {"vkfuse": [arguments.vkfuse, "--serve", f"--scale={arguments.scale}"]}
        self.running: dict[str, Contender] = {}
        self.device = self.contender("vkfuse").ask("describe")
        cpu = ["--cpu"] * ("llvmpipe" in self.device)
        if cpu:  # the same driver for all, of however many there are
            self.environment["VK_DRIVER_FILES"] = os.environ["VK_ADD_DRIVER_FILES"].split(":")[0]
        # Without the last two, ggml rounds the operands of a float32 product to 16 bits.
        self.environment |= {
            "GGML_VK_VISIBLE_DEVICES": "0",
            "GGML_VK_DISABLE_F16": "1",
            "GGML_VK_DISABLE_COOPMAT": "1",
        }
        peers = {
            "Burn": [arguments.burn, *cpu],
            "IREE": [sys.executable, str(HERE / "iree_peer.py"), *cpu],
            "ggml": [sys.executable, str(HERE / "ggml_peer.py"), arguments.ggml],
            "PyTorch": [sys.executable, str(HERE / "torch_peer.py")],
            "torch.compile": [sys.executable, str(HERE / "torch_peer.py"), "--compile"],
        }
        self.commands |= {name: command for name, command in peers.items() if re.search(arguments.only, name)}

    def contender(self, name: str) -> Contender:
        if name not in self.running or self.running[name].process.poll() is not None:
            self.running[name] = Contender(
                self.commands[name], self.folder, self.environment, self.arguments.patience
            )
        return self.running[name]

    def run(self, workload: str) -> dict[str, Any]:
        """Each entry is a contender's name, and for a peer its variant."""
        self.contender("vkfuse").ask("inputs", workload)
        first: dict[str, float] = {}
        failures: dict[str, str] = {}
        entries = [("vkfuse", "vkfuse", "primitive")]
        entries += [
            (f"{name}, {variant}", name, variant)
            for name in list(self.commands)[1:]
            for variant in ("primitive", "built-in")
        ]
        for entry, name, variant in entries:
            if name == "torch.compile" and variant == "built-in":
                continue
            try:
                milliseconds = self.contender(name).time("first", workload, variant)
                results = take_results(self.folder)
                if name == "vkfuse":
                    expected = results
                if milliseconds is not None:
                    check(results, expected)
                    first[entry] = milliseconds
            except ContenderError as error:
                if name == "vkfuse":
                    raise
                failures[entry] = str(error)

        rounds: dict[str, list[float]] = {entry: [] for entry in first}
        for turn in range(self.arguments.rounds):
            order = [each for each in entries if each[0] in rounds]
            for entry, name, variant in order[:: 1 if turn % 2 else -1]:
                try:
                    # The first run warms the processor's caches and wakes the threads, unless it dwarfs all that.
                    warm_up = self.running[name].time("run", workload, variant) or 0
                    rounds[entry].append(
                        warm_up if warm_up > 100 else self.running[name].time("run", workload, variant) or 0
                    )
                except ContenderError as error:
                    failures[entry] = str(error)
                    del rounds[entry]
        return {"first_ms": first, "rounds_ms": rounds, "failures": failures}


def python_call_costs() -> dict[str, float]:
    """Microseconds for `tanh(x * y)` on 256 elements, with the device's share of the work, for each call."""
    import torch

    import vkfuse

    def chain(xp: Any, x: Any, y: Any) -> None:
        for _ in range(500):
            x = xp.tanh(x * y)
        float(x[0])

    costs: dict[str, list[float]] = {"vkfuse": [], "torch": []}
    for _ in range(21):
        for xp in (vkfuse, torch):
            ones = xp.asarray(np.ones(256, np.float32))
            costs[xp.__name__].append(1e3 * timeit.timeit(lambda: chain(xp, ones, ones), number=1))  # noqa: B023
    return {name: float(np.median(times)) for name, times in costs.items()}


def main() -> None:
    arguments = parse()
    with tempfile.TemporaryDirectory() as folder:
        race = Race(arguments, Path(folder))
        report: dict[str, Any] = {"device": race.device, "scale": float(arguments.scale), "workloads": {}}
        try:
            names = [
                name
                for name in race.contender("vkfuse").ask("list").split()
                if re.search(arguments.filter, name)
            ]
            for name in sorted(names, key=lambda name: name != "encoder"):  # first, while every cache is cold
                print(f"{name}...", file=sys.stderr)
                report["workloads"][name] = race.run(name)
                if arguments.json:
                    arguments.json.write_text(json.dumps(report))
        finally:
            for contender in race.running.values():
                contender.close()
    report["workloads"] = {name: report["workloads"][name] for name in names}
    report["python_call_us"] = python_call_costs()
    if arguments.json:
        arguments.json.write_text(json.dumps(report))
    print(standings.table(report))
    if arguments.publish:
        standings.publish(report, HERE.parents[1] / "docs")


if __name__ == "__main__":
    main()
