"""Parts of neural networks, with PyTorch's layouts: images are [batch, channels, height, width]."""

from vkfuse import _core
from vkfuse._arguments import Ints, choice
from vkfuse._core import Generator, Tensor
from vkfuse._types import isdtype


def softmax(x: Tensor, /, axis: int = -1) -> Tensor:
    """`exp(x)` over its sum along `axis`, without overflow."""
    return _core.softmax(x, axis)


def log_softmax(x: Tensor, /, axis: int = -1) -> Tensor:
    """The logarithm of `softmax`, which stays finite where that underflows."""
    return _core.log_softmax(x, axis)


def layer_norm(
    x: Tensor,
    /,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    eps: float = 1e-5,
    axis: Ints = -1,
) -> Tensor:
    """`(x - mean(x)) / sqrt(var(x) + eps) * weight + bias`."""
    return _core.layer_norm(x, weight, bias, eps, axis)


def rms_norm(
    x: Tensor,
    /,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    eps: float = 1e-5,
    axis: Ints = -1,
) -> Tensor:
    """`x / sqrt(mean(x * x) + eps) * weight + bias`."""
    return _core.rms_norm(x, weight, bias, eps, axis)


def gelu(x: Tensor, /, *, form: str = "exact") -> Tensor:
    """`x` times its normal distribution function: "exact", or the "tanh" approximation."""
    return _core.gelu(x, choice("form", form, "exact", "tanh") == 1)


def silu(x: Tensor, /) -> Tensor:
    """`x * sigmoid(x)`."""
    return _core.silu(x)


def relu(x: Tensor, /) -> Tensor:
    """`maximum(x, 0)`."""
    return _core.relu(x)


def conv1d(
    x: Tensor,
    weight: Tensor,
    /,
    bias: Tensor | None = None,
    *,
    stride: Ints = 1,
    padding: Ints = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """A convolution with weights of [out_channels, channels / groups, length]."""
    return _core.conv1d(x, weight, bias, stride, padding, dilation, groups)


def conv2d(
    x: Tensor,
    weight: Tensor,
    /,
    bias: Tensor | None = None,
    *,
    stride: Ints = 1,
    padding: Ints = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """A convolution with weights of [out_channels, channels / groups, height, width]."""
    return _core.conv2d(x, weight, bias, stride, padding, dilation, groups)


def conv_transpose1d(
    x: Tensor,
    weight: Tensor,
    /,
    bias: Tensor | None = None,
    *,
    stride: Ints = 1,
    padding: Ints = 0,
    output_padding: Ints = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """The transpose of `conv1d`, with weights of [channels, out_channels / groups, length]."""
    return _core.conv_transpose1d(x, weight, bias, stride, padding, output_padding, dilation, groups)


def conv_transpose2d(
    x: Tensor,
    weight: Tensor,
    /,
    bias: Tensor | None = None,
    *,
    stride: Ints = 1,
    padding: Ints = 0,
    output_padding: Ints = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """The transpose of `conv2d`, with weights of [channels, out_channels / groups, height, width]."""
    return _core.conv_transpose2d(x, weight, bias, stride, padding, output_padding, dilation, groups)


def max_pool2d(
    x: Tensor, /, window: Ints, *, stride: Ints | None = None, padding: Ints = 0, dilation: Ints = 1
) -> Tensor:
    """The greatest element of each window over the last two axes."""
    return _core.max_pool2d(x, window, stride, padding, dilation)


def avg_pool2d(
    x: Tensor,
    /,
    window: Ints,
    *,
    stride: Ints | None = None,
    padding: Ints = 0,
    count_include_pad: bool = True,
) -> Tensor:
    """The mean of each window over the last two axes."""
    return _core.avg_pool2d(x, window, stride, padding, count_include_pad)


def resize(x: Tensor, /, size: Ints, *, mode: str = "nearest", align_corners: bool = False) -> Tensor:
    """The last two axes resampled to `size`: "nearest", or "bilinear" without antialiasing."""
    return _core.resize(x, size, choice("mode", mode, "nearest", "bilinear") == 1, align_corners)


def attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    /,
    *,
    mask: Tensor | None = None,
    causal: bool = False,
    scale: float | Tensor | None = None,
) -> Tensor:
    """`softmax(query @ key.mT * scale + mask) @ value` in one kernel, on [..., heads, length, depth].

    A bool mask keeps the keys where it is true. With `causal`, the queries are the last positions. Keys and
    values may have fewer heads, each of which then serves several. A `scale` that is a tensor, such as a
    learned temperature, multiplies the queries.
    """
    if isinstance(scale, Tensor):  # read as a number, it would get no gradient
        floats = isdtype(query.dtype, "real floating")
        query, scale = query * (_core.astype(scale, query.dtype) if floats else scale), 1
    return _core.attention(query, key, value, mask, causal, scale)


def cross_entropy(logits: Tensor, labels: Tensor, /) -> Tensor:
    """The mean of `-log_softmax(logits)` at the integer `labels`. The classes lie along the last axis."""
    return _core.cross_entropy(logits, labels)


def dropout(x: Tensor, p: float, /, *, generator: Generator | None = None) -> Tensor:
    """`x` with each element made zero with probability `p`, and the others divided by `1 - p`."""
    return _core.dropout(x, p, generator or _core.default_generator())
