"""PyTorch on the CPU, eager or with --compile."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import torch

from contender import Array, Program, serve
from torch_programs import HAS_BUILT_IN, Programs


def prepare(name: str, variant: str, arrays: list[Array]) -> Program | None:
    if variant == "built-in" and name not in HAS_BUILT_IN:
        return None
    function, inputs = Programs(variant == "built-in").find(name), [torch.from_numpy(x) for x in arrays]
    if "--compile" in sys.argv:
        torch.compiler.reset()
        function = torch.compile(function)

    def run() -> Callable[[], Sequence[Any]]:
        results = function(*inputs)
        return lambda: results

    return run


serve(prepare)
