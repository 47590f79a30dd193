"""NumPy's .npy files, and safetensors."""

from collections.abc import Mapping
from os import PathLike

from vkfuse import _core
from vkfuse._core import Device, HostArray, Tensor


def load(file: str | PathLike[str], /, *, device: Device | None = None) -> Tensor:
    """The array in a .npy file."""
    return _core.asarray(map_npy(file), None, device)


def map_npy(file: str | PathLike[str], /) -> HostArray:
    """The array in a .npy file of any size, left on disk, for a `ChunkedRunner`."""
    return _core.map_npy(file)


def save(file: str | PathLike[str], x: Tensor, /) -> None:
    """Writes a .npy file, under exactly this name and in one step."""
    _core.save(file, x)


def load_safetensors(file: str | PathLike[str], /, *, device: Device | None = None) -> dict[str, Tensor]:
    """Every tensor of a file. A damaged one raises OSError."""
    return {name: _core.asarray(array, None, device) for name, array in map_safetensors(file).items()}


def map_safetensors(file: str | PathLike[str], /) -> dict[str, HostArray]:
    """The same, left on disk until `asarray` reads one."""
    return _core.map_safetensors(file)[0]


def safetensors_metadata(file: str | PathLike[str], /) -> dict[str, str]:
    """The metadata of a file."""
    return _core.map_safetensors(file)[1]


def save_safetensors(
    file: str | PathLike[str], tensors: Mapping[str, Tensor], /, *, metadata: Mapping[str, str] | None = None
) -> None:
    """Writes a file in one step: after a failure it is as it was."""
    _core.save_safetensors(file, dict(tensors), dict(metadata or {}))
