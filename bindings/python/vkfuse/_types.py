"""Element types, devices, and the inspection API."""

from typing import NamedTuple

from vkfuse import _core
from vkfuse._arguments import Operand, choice
from vkfuse._core import Device, DType, Tensor

_KINDS = ("bool", "signed integer", "unsigned integer", "integral", "real floating", "numeric")
_MAX_RANK = 8


class FloatInfo(NamedTuple):
    """What a floating-point type holds."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerInfo(NamedTuple):
    """What an integer type holds."""

    bits: int
    max: int
    min: int
    dtype: DType


class DeviceInfo(NamedTuple):
    """One entry of `devices()`. Any part of its name opens it."""

    name: str
    driver: str


def _dtype(x: DType | Tensor) -> DType:
    return x.dtype if isinstance(x, Tensor) else x


def finfo(type: DType | Tensor, /) -> FloatInfo:
    """The limits of a floating-point type."""
    return FloatInfo(*_core.finfo(_dtype(type)))


def iinfo(type: DType | Tensor, /) -> IntegerInfo:
    """The limits of an integer type."""
    return IntegerInfo(*_core.iinfo(_dtype(type)))


def can_cast(from_: DType | Tensor, to: DType, /) -> bool:
    """Whether promotion leads from one type to the other."""
    return _core.can_cast(_dtype(from_), to)


def result_type(*arrays_and_dtypes: DType | Operand) -> DType:
    """The type that these are promoted to. A number counts only if its kind is higher."""
    dtypes = [_dtype(x) for x in arrays_and_dtypes if isinstance(x, DType | Tensor)]
    return _core.result_type(dtypes, [x for x in arrays_and_dtypes if not isinstance(x, DType | Tensor)])


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether a type is `kind`, is of that kind, or is so for one of several."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if isinstance(kind, DType):
        return dtype == kind
    return kind != "complex floating" and _core.isdtype(dtype, choice("kind", kind, *_KINDS))


def default_device() -> Device:
    """The device that serves where none is given: opened on first use, as the environment says."""
    return Device()


def devices() -> list[DeviceInfo]:
    """The Vulkan devices that vkfuse can use, best first."""
    return [DeviceInfo(*each) for each in _core.devices()]


class __array_namespace_info__:
    """The standard's inspection API."""

    def capabilities(self) -> dict[str, bool | int]:
        """The optional features."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": _MAX_RANK}

    def default_device(self) -> Device:
        """The device that serves where none is given."""
        return Device()

    def devices(self) -> list[Device]:
        """The default device. Others are opened on request, since each `Device` has memory of its own."""
        return [Device()]

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, DType | None]:
        """The default type of each kind."""
        return {
            "real floating": DType.float32,
            "complex floating": None,
            "integral": DType.int32,
            "indexing": DType.int32,
        }

    def dtypes(
        self, *, device: Device | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        """The standard's types that a device has. float16 and bfloat16 are beyond the standard."""
        standard = [each for each in DType if each not in (DType.float16, DType.bfloat16)]
        return {
            each.name: each
            for each in standard
            if (device or Device()).supports(each) and (kind is None or isdtype(each, kind))
        }
