"""Shows what changed between two files of --json, and exits with 1 if vkfuse got worse beyond the noise."""

import argparse
import json
import sys
from pathlib import Path
from statistics import quantiles
from typing import Any

LEAST_CHANGE = 1.05
COUNTS = ("dispatches", "bytes_moved", "peak_bytes")


def compare_times(before: list[float], after: list[float]) -> tuple[float, str]:
    """A change counts if it is over 5%, and the middle halves of the two sets of rounds do not overlap."""
    old, new = quantiles(before), quantiles(after)
    ratio = new[1] / old[1]
    if ratio > LEAST_CHANGE and new[0] > old[2]:
        return ratio, "slower"
    return ratio, "faster" if ratio < 1 / LEAST_CHANGE and new[2] < old[0] else ""


def compare(before: Any, after: Any) -> bool:
    """Prints the table. False if anything got worse."""
    for key in ("device", "scale"):
        if before[key] != after[key]:
            print(f"The {key} differs: {before[key]}, then {after[key]}")
    good = True
    for name, new in after["workloads"].items():
        if (old := before["workloads"].get(name)) is None:
            continue
        for entry in sorted(new["rounds_ms"].keys() & old["rounds_ms"].keys()):
            ratio, verdict = compare_times(old["rounds_ms"][entry], new["rounds_ms"][entry])
            print(f"{name:14} {entry:26} {ratio:6.2f}  {verdict}".rstrip())
            good &= entry != "vkfuse" or verdict != "slower"
        for count in COUNTS:
            if count in old and count in new and old[count] != new[count]:
                print(f"{name:14} {count:26} {old[count]} to {new[count]}")
                good &= new[count] < old[count]
    return good


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench --compare", description=__doc__)
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    arguments = parser.parse_args()
    try:
        good = compare(json.loads(arguments.before.read_text()), json.loads(arguments.after.read_text()))
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"these are not two files of --json: {error!r}")
    sys.exit(0 if good else 1)


if __name__ == "__main__":
    main()
