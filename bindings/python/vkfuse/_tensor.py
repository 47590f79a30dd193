"""The methods of `Tensor` that are simplest in Python. Importing this module adds them."""

import operator
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from vkfuse import _core
from vkfuse._core import Device, DType, Tensor

_HOST = (1, 0)  # DLPack's kDLCPU
_VERSIONS = (None, "2021.12", "2022.12", "2023.12", "2024.12")


def host_capsule(array: Any) -> object:
    """An array's DLPack capsule, in memory that the host can read."""
    where = {} if array.__dlpack_device__()[0] == _HOST[0] else {"dl_device": _HOST}
    try:
        return array.__dlpack__(max_version=(1, 0), **where)
    except TypeError:  # from before DLPack 1.0
        return array.__dlpack__()


def tolist(self: Tensor) -> Any:
    """The elements, as nested lists of Python's numbers."""
    narrow = self.dtype in (DType.float16, DType.bfloat16)
    return memoryview(_core.astype(self, DType.float32) if narrow else self).tolist()


def item(self: Tensor) -> Any:
    """The only element, as a Python number."""
    if self.size != 1:
        raise ValueError(f"a tensor of shape {self.shape} is not one number; use any, all or tolist")
    return tolist(_core.reshape(self, ()) if self.ndim else self)


def to_device(self: Tensor, device: Device, /, *, stream: None = None) -> Tensor:
    """The tensor on a device."""
    if stream is not None:
        raise ValueError("to_device takes no stream")
    return _core.to_device(self, device)


def _transpose(self: Tensor) -> Tensor:
    if self.ndim != 2:
        raise ValueError(f"T needs a matrix, not the shape {self.shape}; use mT or permute_dims")
    return _core.matrix_transpose(self)


def __index__(self: Tensor) -> int:
    if self.ndim != 0 or self.dtype == DType.bool:
        raise TypeError("only an integer tensor with no axes is an index")
    return operator.index(item(self))


def __float__(self: Tensor) -> float:
    if _core.is_differentiated(self):  # Python calls this unasked, wherever it wants a number
        raise TypeError(
            "a tensor that is used as a number loses its gradient; compute with it, or call item()"
        )
    return float(item(self))


def __len__(self: Tensor) -> int:
    if self.ndim == 0:
        raise TypeError("a tensor with no axes has no length")
    return self.shape[0]


def __iter__(self: Tensor) -> Iterator[Tensor]:
    return (self[k] for k in range(len(self)))


def __imatmul__(self: Tensor, other: Tensor, /) -> Tensor:
    product = self @ other
    if (product.shape, product.dtype) != (self.shape, self.dtype):
        raise ValueError("@= cannot change a tensor's type or shape; use @ and assign its result")
    self[...] = product
    return self


def __array_namespace__(self: Tensor, /, *, api_version: str | None = None) -> ModuleType:
    if api_version not in _VERSIONS:
        raise ValueError(
            f"vkfuse follows version {_VERSIONS[-1]} of the array API standard, not {api_version!r}"
        )
    return sys.modules["vkfuse"]


def __array__(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
    import numpy as np

    if copy is False:
        raise ValueError("reading a tensor always copies it, so copy cannot be False")
    return np.array(memoryview(self), dtype)


def __dlpack__(
    self: Tensor,
    /,
    *,
    stream: None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    if copy is False or stream is not None or dl_device not in (None, _HOST):
        raise BufferError("a tensor is exported as a copy on the host, with no stream")
    return _core.to_dlpack(self).__dlpack__(max_version=max_version)


def __reduce__(self: Tensor) -> tuple[Any, ...]:
    exact = _core.astype(self, DType.float32) if self.dtype == DType.bfloat16 else self
    return _unpickle, (bytes(memoryview(exact)), self.dtype.name, self.shape)


def _unpickle(data: bytes, dtype: str, shape: tuple[int, ...]) -> Tensor:
    stored = DType.float32 if dtype == "bfloat16" else DType[dtype]
    return _core.astype(_core.from_bytes(data, stored, shape), DType[dtype])


_METHODS = (
    tolist,
    item,
    to_device,
    __index__,
    __float__,
    __len__,
    __iter__,
    __imatmul__,
    __array_namespace__,
    __array__,
    __dlpack__,
    __reduce__,
)
_ATTRIBUTES = {method.__name__: method for method in _METHODS} | {
    "T": property(_transpose, doc="The transpose of a matrix."),
    "mT": property(_core.matrix_transpose, doc="The tensor with its last two axes exchanged."),
    "__bool__": lambda self: bool(item(self)),
    "__int__": lambda self: int(item(self)),
    "__complex__": lambda self: complex(item(self)),
    "__format__": lambda self, style: format(item(self), style) if style else str(self),
    "__deepcopy__": lambda self, memo: self.__copy__(),
    "__dlpack_device__": lambda self: _HOST,
    "__array_priority__": 100,  # so that NumPy's scalars leave their operators to us
    "__hash__": None,
}
for _name, _value in _ATTRIBUTES.items():
    setattr(Tensor, _name, _value)
for _name in ("__repr__", "__str__"):
    setattr(DType, _name, lambda self: f"vkfuse.{self.name}")
