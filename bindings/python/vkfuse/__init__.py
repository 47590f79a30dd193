"""A lazy fusion tensor runtime for any Vulkan device, as an array API namespace. See docs/python.md."""

from math import e, inf, nan, pi

from vkfuse import _tensor as _tensor
from vkfuse import nn, optim, random, testing
from vkfuse._autodiff import custom_vjp, grad, stop_gradient, value_and_grad, vjp
from vkfuse._chunked import ChunkedRunner, Progress
from vkfuse._core import DType, Device, HostArray, Stats, Tensor
from vkfuse._creation import arange, asarray, astype, empty, empty_like, eye, from_dlpack, full, full_like, linspace, meshgrid, ones, ones_like, tril, triu, zeros, zeros_like
from vkfuse._custom import CustomFunction, CustomKernel
from vkfuse._elementwise import abs, acos, acosh, add, asin, asinh, atan, atan2, atanh, bitwise_and, bitwise_invert, bitwise_left_shift, bitwise_or, bitwise_right_shift, bitwise_xor, ceil, clip, conj, copysign, cos, cosh, divide, equal, erf, exp, expm1, floor, floor_divide, greater, greater_equal, hypot, isfinite, isinf, isnan, less, less_equal, log, log10, log1p, log2, logaddexp, logical_and, logical_not, logical_or, logical_xor, maximum, minimum, multiply, negative, nextafter, not_equal, positive, pow, real, reciprocal, remainder, round, rsqrt, sigmoid, sign, signbit, sin, sinh, sqrt, square, subtract, tan, tanh, trunc, where
from vkfuse._errors import AxisError, CancelledError, DeviceLostError, Error, NoDeviceError, UnsupportedError
from vkfuse._evaluation import Sequence, eval, explain, warm_up
from vkfuse._files import load, load_safetensors, map_npy, map_safetensors, safetensors_metadata, save, save_safetensors
from vkfuse._manipulation import broadcast_arrays, broadcast_to, concat, expand_dims, flip, matrix_transpose, moveaxis, pad, permute_dims, repeat, reshape, roll, scatter, scatter_add, squeeze, stack, take, take_along_axis, tile, unstack
from vkfuse._ordering import TopKResult, UniqueAllResult, UniqueCountsResult, UniqueInverseResult, argsort, nonzero, searchsorted, sort, top_k, unique_all, unique_counts, unique_inverse, unique_values
from vkfuse._profiler import ProfileEvent, Profiler
from vkfuse._progress import ProgressBar
from vkfuse._totals import all, any, argmax, argmin, count_nonzero, cumulative_prod, cumulative_sum, diff, matmul, max, mean, min, prod, std, sum, tensordot, var, vecdot
from vkfuse._types import DeviceInfo, FloatInfo, IntegerInfo, __array_namespace_info__, can_cast, default_device, devices, finfo, iinfo, isdtype, result_type

__version__ = "0.1.0"
__array_api_version__ = "2024.12"

newaxis = None
bool = DType.bool
int8 = DType.int8
int16 = DType.int16
int32 = DType.int32
int64 = DType.int64
uint8 = DType.uint8
uint16 = DType.uint16
uint32 = DType.uint32
uint64 = DType.uint64
float16 = DType.float16
bfloat16 = DType.bfloat16
float32 = DType.float32
float64 = DType.float64

# fmt: off
__all__ = [
    "AxisError", "CancelledError", "ChunkedRunner", "CustomFunction", "CustomKernel", "DType", "Device",
    "DeviceInfo", "DeviceLostError", "Error", "FloatInfo", "HostArray", "IntegerInfo", "NoDeviceError",
    "ProfileEvent", "Profiler", "Progress", "ProgressBar", "Sequence", "Stats", "Tensor", "TopKResult",
    "UniqueAllResult", "UniqueCountsResult", "UniqueInverseResult", "UnsupportedError",
    "__array_namespace_info__", "abs", "acos", "acosh", "add", "all", "any", "arange", "argmax", "argmin",
    "argsort", "asarray", "asin", "asinh", "astype", "atan", "atan2", "atanh", "bfloat16", "bitwise_and",
    "bitwise_invert", "bitwise_left_shift", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "bool",
    "broadcast_arrays", "broadcast_to", "can_cast", "ceil", "clip", "concat", "conj", "copysign", "cos",
    "cosh", "count_nonzero", "cumulative_prod", "cumulative_sum", "custom_vjp", "default_device", "devices",
    "diff", "divide", "e", "empty", "empty_like", "equal", "erf", "eval", "exp", "expand_dims", "explain",
    "expm1", "eye", "finfo", "flip", "float16", "float32", "float64", "floor", "floor_divide",
    "from_dlpack", "full", "full_like", "grad", "greater", "greater_equal", "hypot", "iinfo", "inf",
    "int16", "int32", "int64", "int8", "isdtype", "isfinite", "isinf", "isnan", "less", "less_equal",
    "linspace", "load", "load_safetensors", "log", "log10", "log1p", "log2", "logaddexp", "logical_and",
    "logical_not", "logical_or", "logical_xor", "map_npy", "map_safetensors", "matmul", "matrix_transpose",
    "max", "maximum", "mean", "meshgrid", "min", "minimum", "moveaxis", "multiply", "nan", "negative",
    "newaxis", "nextafter", "nn", "nonzero", "not_equal", "ones", "ones_like", "optim", "pad",
    "permute_dims", "pi", "positive", "pow", "prod", "random", "real", "reciprocal", "remainder", "repeat",
    "reshape", "result_type", "roll", "round", "rsqrt", "safetensors_metadata", "save", "save_safetensors",
    "scatter", "scatter_add", "searchsorted", "sigmoid", "sign", "signbit", "sin", "sinh", "sort", "sqrt",
    "square", "squeeze", "stack", "std", "stop_gradient", "subtract", "sum", "take", "take_along_axis",
    "tan", "tanh", "tensordot", "testing", "tile", "top_k", "tril", "triu", "trunc", "uint16", "uint32",
    "uint64", "uint8", "unique_all", "unique_counts", "unique_inverse", "unique_values", "unstack",
    "value_and_grad", "var", "vecdot", "vjp", "warm_up", "where", "zeros", "zeros_like",
]
# fmt: on
