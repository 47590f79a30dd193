"""IREE on Vulkan, compiled ahead of time from the PyTorch programs."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import torch  # first, since it needs a newer C++ runtime than IREE would load

# isort: split
import iree.compiler
import iree.runtime
import numpy as np
from iree.turbine import aot

from contender import Array, Program, serve
from torch_programs import Programs

# IREE names no target for a CPU driver. This one describes lavapipe: subgroups of eight, and 32 KiB to share.
LAVAPIPE = """#hal.device.target<"vulkan", [#hal.executable.target<"vulkan-spirv", "vulkan-spirv-fb", {
  iree_codegen.target_info = #iree_gpu.target<arch = "", features = "spirv:v1.6,cap:Shader", wgp = <
    compute = fp32|int64|int32, storage = b64|b32, subgroup = shuffle|arithmetic, subgroup_size_choices = [8],
    max_workgroup_sizes = [1024, 1024, 1024], max_thread_count_per_workgroup = 1024,
    max_workgroup_memory_bytes = 32768, max_workgroup_counts = [65535, 65535, 65535]>>}>]>"""
TARGET = LAVAPIPE if "--cpu" in sys.argv else "vulkan"


def read(device: Any, x: Any) -> Any:
    """Copies through a staging buffer. `to_host` imports memory that is not page-aligned, which Vulkan refuses."""
    hal = iree.runtime
    source = x._buffer_view.get_buffer()
    staging = device.allocator.allocate_buffer(
        memory_type=int(hal.MemoryType.HOST_LOCAL | hal.MemoryType.DEVICE_VISIBLE),
        allowed_usage=int(hal.BufferUsage.TRANSFER_TARGET | hal.BufferUsage.MAPPING_SCOPED),
        allocation_size=source.byte_length(),
    )
    semaphore = device.create_semaphore(0)
    before, after = (hal.HalFence.create_at(semaphore, value) for value in (0, 1))
    device.queue_copy(source, staging, before, after)
    after.wait()
    return staging.map().asarray(x._buffer_view.shape, np.dtype(np.float32)).copy()


def prepare(name: str, variant: str, arrays: list[Array]) -> Program | None:
    if variant == "built-in":  # PyTorch's functions reach it as the same primitives
        return None
    function = Programs(False).find(name)
    model = type("Model", (torch.nn.Module,), {"forward": lambda self, *inputs: function(*inputs)})()
    source = str(aot.export(model, *map(torch.from_numpy, arrays)).mlir_module)
    compiled = iree.compiler.compile_str(
        source, extra_args=[f"--iree-hal-target-device={TARGET}", "--iree-opt-level=O3"]
    )
    config = iree.runtime.Config("vulkan")
    main = iree.runtime.load_vm_module(
        iree.runtime.VmModule.copy_buffer(config.vm_instance, compiled), config
    ).main
    inputs = [iree.runtime.asdevicearray(config.device, x) for x in arrays]

    def run() -> Callable[[], Sequence[Any]]:
        results = main(*inputs)
        return lambda: [
            read(config.device, x) for x in (results if isinstance(results, tuple) else [results])
        ]

    return run


serve(prepare)
