"""A race's results as Markdown and as a chart."""

import html
import math
import re
import textwrap
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

VULKAN_PEERS = ("Burn", "IREE", "ggml")
COLUMNS = ("vkfuse", *VULKAN_PEERS, "PyTorch, primitive", "PyTorch", "torch.compile")
COLOURS = {"Burn": "#d55e00", "IREE": "#009e73", "ggml": "#0072b2"}


def best(workload: Any, name: str) -> float:
    """The median of a contender's fastest variant. Infinite if it has none."""
    return min(
        (median(times) for entry, times in workload["rounds_ms"].items() if entry.startswith(name)),
        default=math.inf,
    )


def lead(workload: Any, names: tuple[str, ...]) -> float:
    return min(best(workload, name) for name in names) / best(workload, "vkfuse")


def figure(value: float) -> str:
    return "–" if math.isinf(value) else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(report: Any) -> str:
    workloads = report["workloads"]
    heads = ["Workload", *COLUMNS, "Fastest Vulkan peer ÷ vkfuse"]
    heads[heads.index("PyTorch")] = "PyTorch, best"
    rows = [
        [f"`{name}`", *(figure(best(w, column)) for column in COLUMNS), figure(lead(w, VULKAN_PEERS))]
        for name, w in workloads.items()
    ]
    lines = [f"Milliseconds on {report['device']}.", ""]
    lines += [f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows]] + [""]
    for label, names in (
        ("the fastest Vulkan peer", VULKAN_PEERS),
        ("Burn", ("Burn",)),
        ("eager PyTorch at its best", ("PyTorch",)),
    ):
        if leads := [ratio for w in workloads.values() if math.isfinite(ratio := lead(w, names))]:
            lines.append(
                f"- In the geometric mean of {len(leads)} workloads, {label} takes {geometric_mean(leads):.2f} times as long as vkfuse."
            )
    first = workloads.get("encoder", {}).get("first_ms", {})
    if "Burn, primitive" in first:
        lines.append(
            f"- With cold caches, `encoder`'s first result takes {first['vkfuse'] / 1e3:.1f} s, and in Burn {first['Burn, primitive'] / 1e3:.1f} s."
        )
    calls = report["python_call_us"]
    lines.append(
        f"- A small operation called from Python takes {calls['vkfuse']:.2f} µs, and in PyTorch {calls['torch']:.2f} µs."
    )
    for name, workload in workloads.items():
        for entry, why in workload["failures"].items():
            without_paths = re.sub(r"/\S*/", "", why).replace("`", "'")
            cause = textwrap.shorten(without_paths.split(" While executing")[0], 120, placeholder=" …")
            lines.append(f"- {entry.split(',')[0]} ({entry.split(', ')[-1]}) cannot run `{name}`: `{cause}`")
    return "\n".join(lines)


def chart(report: Any) -> str:
    """How many times as long each Vulkan peer takes, on a logarithmic axis."""
    left, decade, top, pitch = 120, 170, 70, 22
    bottom = top + pitch * len(report["workloads"])

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{html.escape(words)}</text>'

    def place(ratio: float) -> float:
        return left + decade * (min(max(math.log10(ratio), -0.3), 3) + 0.3)

    parts = [
        f'<rect width="720" height="{bottom + 25}" fill="white"/>',
        text(10, 20, "Each peer's time ÷ vkfuse's, on " + report["device"]),
    ]
    for k, (peer, colour) in enumerate(COLOURS.items()):
        parts += [
            f'<circle cx="{left + 90 * k}" cy="42" r="5" fill="{colour}"/>',
            text(left + 90 * k + 10, 46, peer),
        ]
    for tick in (1, 3, 10, 30, 100, 300, 1000):
        parts.append(
            f'<path d="M{place(tick):.0f} {top - 12}V{bottom}" stroke="{"black" if tick == 1 else "#ddd"}"/>'
        )
        parts.append(text(place(tick), bottom + 16, f"{tick}×", "middle"))
    for k, (name, workload) in enumerate(report["workloads"].items()):
        parts.append(text(left - 10, top + pitch * k + 4, name, "end"))
        for peer, colour in COLOURS.items():
            if math.isfinite(ratio := lead(workload, (peer,))):
                parts.append(
                    f'<circle cx="{place(ratio):.0f}" cy="{top + pitch * k}" r="5" fill="{colour}" fill-opacity="0.85"/>'
                )
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{bottom + 25}" font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>\n"])


def publish(report: Any, docs: Path) -> None:
    (docs / "peers.svg").write_text(chart(report))
    page = docs / "performance.md"
    marked = re.compile(r"(<!-- race -->\n).*(<!-- end of race -->)", re.DOTALL)
    page.write_text(marked.sub(lambda found: f"{found[1]}{table(report)}\n{found[2]}", page.read_text()))
