"""Making tensors."""

from vkfuse import _core
from vkfuse._arguments import Ints, Scalar, choice
from vkfuse._core import Device, DType, Tensor


def asarray(
    obj: object, /, *, dtype: DType | None = None, device: Device | None = None, copy: bool | None = None
) -> Tensor:
    """A tensor of a number, nested sequences, or any array, which is copied at the call.

    Python's floats give float32 and its ints int32. An array keeps its type.
    """
    if not isinstance(obj, Tensor):
        if copy is False:
            raise ValueError("asarray: data from the host is always copied, so copy cannot be False")
        return _core.asarray(obj, dtype, device)
    if dtype in (None, obj.dtype) and device in (None, obj.device):
        return obj.__copy__() if copy else obj
    if copy is False:
        raise ValueError("asarray: another dtype or device needs a copy, so copy cannot be False")
    dtype, device = dtype or obj.dtype, device or obj.device
    if device.supports(obj.dtype):
        return _core.astype(_core.to_device(obj, device), dtype)
    return _core.to_device(_core.astype(obj, dtype), device)


def from_dlpack(x: object, /, *, device: Device | None = None, copy: bool | None = None) -> Tensor:
    """A copy of an array that has `__dlpack__`, such as NumPy's or PyTorch's."""
    if not hasattr(x, "__dlpack__"):
        raise AttributeError(f"from_dlpack: {type(x).__name__} has no __dlpack__")
    if copy is False and not isinstance(x, Tensor):
        raise BufferError("from_dlpack: data from the host is always copied, so copy cannot be False")
    return asarray(x, device=device, copy=copy)


def astype(x: Tensor, dtype: DType, /, *, copy: bool = True, device: Device | None = None) -> Tensor:
    """`x` in another type. Floats truncate and saturate, and integers wrap."""
    return asarray(x, dtype=dtype, device=device, copy=copy or None)


def full(
    shape: Ints, fill_value: Scalar, *, dtype: DType | None = None, device: Device | None = None
) -> Tensor:
    """One value throughout, by default in the type of its kind."""
    return _core.full(shape, fill_value, dtype, device)


def full_like(
    x: Tensor, /, fill_value: Scalar, *, dtype: DType | None = None, device: Device | None = None
) -> Tensor:
    """One value with the shape of `x`, and by default its type and device."""
    return _core.full(x.shape, fill_value, dtype or x.dtype, device or x.device)


def zeros(shape: Ints, *, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """Zeros, by default of float32."""
    return _core.full(shape, False, dtype or DType.float32, device)


def ones(shape: Ints, *, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """Ones, by default of float32."""
    return _core.full(shape, True, dtype or DType.float32, device)


def empty(shape: Ints, *, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """Zeros, which take no memory until they are needed, by default of float32."""
    return _core.full(shape, False, dtype or DType.float32, device)


def zeros_like(x: Tensor, /, *, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """Zeros with the shape of `x`, and by default its type and device."""
    return full_like(x, False, dtype=dtype, device=device)


def ones_like(x: Tensor, /, *, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """Ones with the shape of `x`, and by default its type and device."""
    return full_like(x, True, dtype=dtype, device=device)


def empty_like(x: Tensor, /, *, dtype: DType | None = None, device: Device | None = None) -> Tensor:
    """Zeros with the shape of `x`, and by default its type and device."""
    return full_like(x, False, dtype=dtype, device=device)


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
) -> Tensor:
    """The values from `start` up to `stop`, or from 0 up to `start`."""
    return _core.arange(*((0, start) if stop is None else (start, stop)), step, dtype, device)


def linspace(
    start: float,
    stop: float,
    /,
    num: int,
    *,
    dtype: DType | None = None,
    device: Device | None = None,
    endpoint: bool = True,
) -> Tensor:
    """`num` evenly spaced values."""
    return _core.linspace(start, stop, num, dtype, device, endpoint)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DType | None = None,
    device: Device | None = None,
) -> Tensor:
    """A matrix with ones on diagonal `k`."""
    return _core.eye(n_rows, n_rows if n_cols is None else n_cols, k, dtype, device)


def tril(x: Tensor, /, *, k: int = 0) -> Tensor:
    """`x` with zeros above diagonal `k`."""
    return _core.triangle(x, k, False)


def triu(x: Tensor, /, *, k: int = 0) -> Tensor:
    """`x` with zeros below diagonal `k`."""
    return _core.triangle(x, k, True)


def meshgrid(*arrays: Tensor, indexing: str = "xy") -> list[Tensor]:
    """Coordinate grids from vectors, in Cartesian ("xy") or matrix ("ij") order."""
    return _core.meshgrid(arrays, choice("indexing", indexing, "xy", "ij") == 1)
