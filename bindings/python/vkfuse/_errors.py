"""The exceptions that the library's errors become."""


class Error(RuntimeError):
    """A failure that Python has no exception for. Bad arguments raise ValueError, TypeError or IndexError."""


class UnsupportedError(Error):
    """A valid request that this device cannot serve."""


class NoDeviceError(Error):
    """There is no driver, or no device of that name."""


class DeviceLostError(Error):
    """The driver reset the device. Open a new one."""


class CancelledError(Error):
    """The work was cancelled."""


class AxisError(ValueError, IndexError):
    """An axis that the tensor does not have."""


# In the order of the C++ ErrorCode.
_CLASSES = (
    ValueError,
    TypeError,
    IndexError,
    UnsupportedError,
    NoDeviceError,
    MemoryError,
    DeviceLostError,
    Error,
    OSError,
    CancelledError,
)


def exception(code: int, message: str) -> Exception:
    kind = _CLASSES[code]
    if kind is ValueError and "is out of range for rank" in message:
        return AxisError(message)
    if kind is OSError and "No such file or directory" in message:
        return FileNotFoundError(message)
    return kind(message)
