"""ggml's Vulkan backend. Its graph is built once, so a run is one call. The argument is its libraries' folder."""

import ctypes
import math
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from contender import Array, Program, serve

BASE = ctypes.CDLL(f"{sys.argv[1]}/libggml-base.so", ctypes.RTLD_GLOBAL)
VULKAN = ctypes.CDLL(f"{sys.argv[1]}/libggml-vulkan.so")
FLOAT32 = 0
Node = ctypes.c_void_p


class Setup(ctypes.Structure):
    _fields_ = (("bytes", ctypes.c_size_t), ("buffer", ctypes.c_void_p), ("no_alloc", ctypes.c_bool))


def call(name: str, *arguments: Any, library: Any = BASE) -> Node:
    function = getattr(library, "ggml_" + name)
    function.restype = ctypes.c_void_p
    kinds = {float: ctypes.c_float, int: ctypes.c_int64}
    return Node(function(*(kinds[type(x)](x) if type(x) in kinds else x for x in arguments)))


class Graph:
    """An unknown attribute is the ggml function of that name. ggml lists axes from the last to the first."""

    def __init__(self) -> None:
        self.context = call("init", Setup(64 << 20, None, True))
        self.uploads: list[tuple[Node, Array]] = []

    def __getattr__(self, name: str) -> Callable[..., Node]:
        return lambda *arguments: call(name, self.context, *arguments)

    def input(self, x: Any) -> Node:
        node = self.new_tensor_4d(FLOAT32, *x.shape[::-1], *[1] * (4 - x.ndim))
        self.uploads.append((node, np.ascontiguousarray(x, np.float32)))
        return node

    def linear(self, x: Node, w: Sequence[Array]) -> Node:
        return self.add(self.mul_mat(self.input(w[0].T), x), self.input(w[1]))

    def layer_norm(self, x: Node, w: Sequence[Array]) -> Node:
        return self.add(self.mul(self.norm(x, 1e-5), self.input(w[0])), self.input(w[1]))

    def normal_cdf(self, d: Node, one: Node) -> Node:
        k = self.div(one, self.scale_bias(self.abs(d), 0.2316419, 1.0))
        series = self.mul(k, self.scale_bias(k, 1.330274429, -1.821255978))
        for term in (1.781477937, -0.356563782, 0.31938153):
            series = self.mul(k, self.scale_bias(series, 1.0, term))
        tail = self.mul(self.exp(self.scale(self.sqr(d), -0.5)), series)
        return self.scale_bias(self.mul(self.sgn(d), self.scale_bias(tail, -0.3989422804, 0.5)), 1.0, 0.5)

    def black_scholes(self, arrays: list[Array]) -> list[Node]:
        price, strike, years, one = map(self.input, [*arrays, np.ones_like(arrays[0])])
        spread = self.scale(self.sqrt(years), 0.3)
        d1 = self.div(self.add(self.log(self.div(price, strike)), self.scale(years, 0.065)), spread)
        discounted = self.mul(strike, self.exp(self.scale(years, -0.02)))
        buy = self.sub(
            self.mul(price, self.normal_cdf(d1, one)),
            self.mul(discounted, self.normal_cdf(self.sub(d1, spread), one)),
        )
        return [buy, self.add(self.sub(buy, price), discounted)]

    def stencil(self, x: Array) -> Node:
        rows, columns = x.shape
        padded, pitch = self.pad_ext(self.input(x), 1, 1, 1, 1, 0, 0, 0, 0), 4 * (columns + 2)
        up, down, left, right, middle = (
            self.view_2d(padded, columns, rows, pitch, row * pitch + 4 * column)
            for row, column in ((0, 1), (2, 1), (1, 0), (1, 2), (1, 1))
        )
        return self.add(
            self.add(self.add(self.add(up, down), left), right), self.mul(middle, self.input(np.array([-4])))
        )

    def encoder(self, arrays: list[Array]) -> Node:
        length, width = arrays[0].shape
        x, heads, depth = self.input(arrays[0]), 12, width // 12
        for w in (arrays[at:] for at in range(1, len(arrays), 12)):
            packed = self.linear(x, w)
            q, k, v = (
                self.permute(
                    self.view_3d(packed, depth, heads, length, 4 * depth, 12 * width, 4 * width * part),
                    0,
                    2,
                    1,
                    3,
                )
                for part in range(3)
            )
            weights = self.soft_max_ext(self.mul_mat(k, q), None, 1 / math.sqrt(depth), 0.0)
            mixed = self.cont_2d(
                self.permute(self.mul_mat(self.cont(self.transpose(v)), weights), 0, 2, 1, 3), width, length
            )
            x = self.layer_norm(self.add(x, self.linear(mixed, w[2:])), w[4:])
            x = self.layer_norm(self.add(x, self.linear(self.gelu(self.linear(x, w[6:])), w[8:])), w[10:])
        return x

    def build(self, name: str, a: list[Array]) -> list[Node]:
        if name == "adam":
            p, m, v, g = map(self.input, a)
            call("set_param", p)
            settings = np.array([1e-3, 0.9, 0.999, 1e-8, 0, 1 / (1 - 0.9**10), 1 / (1 - 0.999**10)])
            return [self.opt_step_adamw(p, g, m, v, self.input(settings)), m, v]
        if name == "column_stats":
            mean = self.mean(columns := self.cont(self.transpose(self.input(a[0]))))
            return [mean, self.mean(self.sqr(self.sub(columns, mean)))]
        if name == "tiny_chain":
            x, y = map(self.input, a)
            for _ in range(50):
                x = self.tanh(self.mul(x, y))
            return [x]
        single: dict[str, Callable[[], Node]] = {
            "add": lambda: self.add(*map(self.input, a)),
            "gelu": lambda: self.gelu(self.input(a[0])),
            "transpose_add": lambda: self.add(self.input(a[0]), self.cont(self.transpose(self.input(a[1])))),
            "stencil": lambda: self.stencil(a[0]),
            "sum": lambda: self.sum(self.input(a[0])),
            "softmax": lambda: self.soft_max(self.input(a[0])),
            "layer_norm": lambda: self.layer_norm(self.input(a[0]), a[1:]),
            "matmul": lambda: self.mul_mat(self.input(a[1].T), self.input(a[0])),
            "matvec": lambda: self.mul_mat(*map(self.input, a)),
            "linear_gelu": lambda: self.gelu(self.linear(self.input(a[0]), a[1:])),
            "encoder": lambda: self.encoder(a),
        }
        return self.black_scholes(a) if name == "black_scholes" else [single[name]()]


def download(node: Node) -> Array:
    values = np.empty(call("nelements", node).value or 0, np.float32)
    call("backend_tensor_get", node, values.ctypes.data, 0, values.nbytes)
    return values


def prepare(name: str, variant: str, arrays: list[Array]) -> Program | None:
    if variant == "primitive":
        return None
    if name == "train_step":
        raise NotImplementedError("ggml has no backward pass for its norm or its GELU")
    builder = Graph()
    results, graph = builder.build(name, arrays), builder.new_graph()
    for node in results:
        call("build_forward_expand", graph, node)
    call("backend_alloc_ctx_tensors", builder.context, BACKEND)
    for node, values in builder.uploads:
        call("backend_tensor_set", node, values.ctypes.data, 0, values.nbytes)

    def run() -> Callable[[], Sequence[Any]]:
        call("backend_graph_compute", BACKEND, graph)
        return lambda: [download(node) for node in results]

    return run


BACKEND = call("backend_vk_init", 0, library=VULKAN)
serve(prepare)
