"""Your own GLSL and SPIR-V as operations. See docs/custom-kernels.md."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from vkfuse import _core
from vkfuse._arguments import Ints, Operand, Scalar
from vkfuse._core import Device, DType, Tensor

_Raw: TypeAlias = list[tuple[bytearray, DType, tuple[int, ...]]]


def _on_numpy(rule: Callable[..., None]) -> Callable[[_Raw, _Raw, list[float]], list[Any]]:
    import numpy as np

    def call(inputs: _Raw, outputs: _Raw, constants: list[float]) -> list[Any]:
        arrays = [np.frombuffer(data, dtype.name).reshape(shape) for data, dtype, shape in inputs + outputs]
        rule(*arrays, *constants)
        return arrays[len(inputs) :]

    return call


class CustomKernel:
    """A compute shader, from GLSL text or SPIR-V bytes. The buffers that it writes are its outputs.

    `reference(*inputs, *outputs, *push_constants)` does the same on NumPy arrays, for the reference device
    and `verify`. It runs during a drain, so it must not use tensors, nor may other threads meanwhile.
    """

    def __init__(
        self,
        source: str | bytes,
        /,
        *,
        name: str = "custom kernel",
        workgroup_size: Ints = (),
        specialization_constants: Mapping[int, Scalar] | None = None,
        reference: Callable[..., None] | None = None,
    ) -> None:
        constants = dict(specialization_constants or {})
        self._kernel = _core.CustomKernel(
            source, name, workgroup_size, constants, reference and _on_numpy(reference)
        )

    def __call__(
        self,
        *inputs: Tensor,
        outputs: Sequence[tuple[Ints, DType] | Tensor],
        push_constants: Sequence[Operand] = (),
        groups: Ints = (),
        invocations: Ints = (),
        device: Device | None = None,
    ) -> tuple[Tensor, ...]:
        """Records one dispatch. Each output is a shape and a type, or a tensor to start as."""
        wanted = [(x.shape, x.dtype, x) if isinstance(x, Tensor) else (*x, None) for x in outputs]
        return tuple(self._kernel.launch(inputs, wanted, push_constants, groups, invocations, device))


class CustomFunction:
    """One GLSL expression of scalar `parameters`, which broadcasts and fuses as built-in functions do.

    `reference` is the same function of Python floats, under the rules of `CustomKernel`'s.
    """

    def __init__(
        self,
        parameters: Sequence[str],
        expression: str,
        /,
        *,
        name: str = "custom function",
        argument_dtype: DType | None = None,
        result_dtype: DType | None = None,
        reference: Callable[..., float] | None = None,
    ) -> None:
        self._function = _core.CustomFunction(
            parameters, expression, name, argument_dtype, result_dtype, reference
        )

    def __call__(self, *arguments: Operand) -> Tensor:
        """Takes a tensor or a number for each parameter."""
        return self._function.apply(arguments)
