"""Every rule against central differences in float64, to the first and the second order."""

import math

import numpy as np
import pytest

import vkfuse as vf

nn = vf.nn


def ints(x, values):
    return vf.asarray(values, device=x.device)


def assigned(x, key, value):
    x = x * 1
    x[key] = value
    return x


# Inputs lie from 0.1 to 0.9. These are moved to cross zero, or into their domain.
SIGNED = "negative positive abs square real conj exp expm1 erf sigmoid sin cos tan asin acos atan sinh cosh tanh asinh atanh floor ceil trunc round sign"
POSITIVE = "reciprocal sqrt rsqrt log log1p log2 log10 acosh"
BINARY = "add subtract multiply divide remainder floor_divide maximum minimum atan2 hypot logaddexp copysign"
M, IMAGE = (3, 4), (2, 4, 6, 5)
CASES = {
    **{name: (lambda x, name=name: getattr(vf, name)(x - 0.5), M) for name in SIGNED.split()},
    **{name: (lambda x, name=name: getattr(vf, name)(x + 1), M) for name in POSITIVE.split()},
    **{
        name: (lambda x, y, name=name: getattr(vf, name)(x - 0.4, y - 0.6), (3, 1), (2, 1, 4))
        for name in BINARY.split()
    },
    "pow": (lambda x, y: x**y + 2**x + (x - 0.5) ** 3, M, (4,)),
    "where": (lambda x, y: vf.where(x > 0.5, x, y) + vf.where(y > 0.5, 1, y), M, (4,)),
    "clip": (lambda x, y: vf.clip(x, 0.3, y + 0.3), M, (4,)),
    "astype": (lambda x: x * vf.astype(vf.astype(x * 5, vf.int32), x.dtype), M),
    "views": (lambda x: vf.tile(vf.moveaxis(vf.reshape(vf.flip(x), (2, 3, 2)), 0, 2)[None], (2, 1, 1, 2)), M),
    "slices": (lambda x: x[1:, ::-2, 5:0:-3][:, 1], (3, 5, 7)),
    "joins": (
        lambda x, y: vf.stack(
            [vf.pad(vf.concat([x, y], axis=1), [(0, 0), (1, 1)]), vf.roll(vf.repeat(x, 2, axis=1), 2)]
        ),
        M,
        (3, 2),
    ),
    "triangles": (lambda x: vf.tril(x) + vf.triu(x, k=2) * vf.diff(x, prepend=x[:, -1:]), M),
    "take": (lambda x: vf.take(x, ints(x, [[3, 0, 3], [-1, 1, 1]]), axis=1), M),
    "take_along_axis": (
        lambda x: (
            vf.take_along_axis(x, ints(x, [[1], [3], [1]]))
            * vf.take_along_axis(x[:1], ints(x, [[0, 0], [2, 0], [1, 3]]))
        ),
        M,
    ),
    "masks": (lambda x: x[x > 0.5], M),
    "assignment": (
        lambda x, y: assigned(assigned(x, np.s_[1:, ::-2], y), (ints(x, [0, 0, 2]), 2), y[0] * x[:, 0]),
        M,
        (2,),
    ),
    "scatter": (lambda x, y: vf.scatter(x, ints(x, [2, 0, 2]), y, axis=1), M, (3, 3)),
    "scatter_add": (
        lambda x, y: vf.scatter_add(x, ints(x, [k * k % 3 for k in range(300)]), y, axis=0),
        (3, 2),
        (300, 2),
    ),
    "sort": (lambda x: vf.sort(x, axis=0)[:, :2] * vf.top_k(x, 2).values, M),
    "unique": (vf.unique_values, M),
    **{
        name: (
            lambda x, name=name: getattr(vf, name)(x, axis=(0, 2)) * getattr(vf, name)(x, keepdims=True),
            (2, 3, 2),
        )
        for name in ("sum", "prod", "max", "min", "mean", "var", "std")
    },
    "prod at zeros": (
        lambda x: vf.prod(x - vf.asarray(arrays([M], 0)[0] * np.tri(*M), device=x.device), axis=1),
        M,
    ),
    "cumulative_sum": (lambda x: vf.cumulative_sum(x, axis=1, include_initial=True), (2, 300, 2)),
    "cumulative_prod": (lambda x: vf.cumulative_prod(1 + (x - 0.5) / 4, axis=0), (140, 2)),
    "matmul": (lambda x, y, v: (x @ y) @ v + v @ (x[:1] @ y[0]).mT, (2, 3, 4), (2, 4, 5), (5,)),
    "tensordot": (lambda x, y: vf.tensordot(x, y, axes=([0], [1])) * vf.vecdot(y, y), M, (2, 3)),
    "softmax": (lambda x: nn.softmax(x * 3) + nn.log_softmax(x, axis=0), M),
    "norms": (lambda x, w, b: nn.layer_norm(x, w, b) + nn.rms_norm(x, w), M, (4,), (4,)),
    "activations": (
        lambda x: nn.gelu(x - 0.5) + nn.gelu(x, form="tanh") + nn.silu(-x) + nn.relu(x - 0.5) ** 2,
        M,
    ),
    "cross_entropy": (lambda x: nn.cross_entropy(x * 4, ints(x, [1, 3, 0])), M),
    "dropout": (lambda x: nn.dropout(x, 0.4, generator=vf.random.Generator(1)), M),
    "conv2d": (
        lambda x, w, b: nn.conv2d(x, w, b, stride=(2, 1), padding=(1, 2), dilation=(1, 2), groups=2),
        IMAGE,
        (6, 2, 3, 2),
        (6,),
    ),
    "conv1d": (lambda x, w: nn.conv1d(x, w, stride=3), (2, 3, 10), (2, 3, 2)),
    "conv_transpose2d": (
        lambda x, w: nn.conv_transpose2d(
            x, w, stride=(2, 3), padding=1, output_padding=1, dilation=(2, 1), groups=2
        ),
        IMAGE,
        (4, 3, 2, 3),
    ),
    "max_pool2d": (lambda x: nn.max_pool2d(x, (3, 2), stride=2, padding=1, dilation=(1, 2)), IMAGE),
    "avg_pool2d": (
        lambda x: nn.avg_pool2d(x, (5, 2), stride=1, padding=(0, 1), count_include_pad=False),
        IMAGE,
    ),
    "resize": (lambda x: nn.resize(x, (4, 9)) * nn.resize(x, (4, 9), mode="bilinear"), IMAGE),
    "attention": (
        lambda q, k, v, m: nn.attention(q, k, v, mask=m, causal=True),
        (2, 4, 3, 2),
        (2, 2, 5, 2),
        (2, 2, 5, 3),
        (3, 5),
    ),
    "attention with a learned scale": (lambda q, scale: nn.attention(q, q, q, scale=scale), M, ()),
    "attention with a mask": (
        lambda q, k: nn.attention(q, k, k, mask=ints(q, [[True, False, True], [False] * 3]), scale=2),
        (2, 2, 4),
        (3, 4),
    ),
}


def arrays(shapes, seed):
    random = np.random.default_rng(seed)
    return [random.uniform(0.1, 0.9, shape) for shape in shapes]


def scalar(function):
    def weighted(inputs):
        y = function(*inputs)
        return vf.sum(vf.sin(y * vf.asarray(arrays([y.shape], 5)[0], dtype=y.dtype, device=y.device)))

    return weighted


def along(function, direction):
    """The derivative in one direction, by the rules."""
    return lambda inputs: sum(
        vf.sum(g * d) for g, d in zip(vf.grad(function)(inputs), direction, strict=True)
    )


@pytest.mark.parametrize("name", CASES)
def test_rule(name, reference):
    function, *shapes = CASES[name]
    inputs = [vf.asarray(x, device=reference) for x in arrays(shapes, 0)]
    f = scalar(function)
    for order in (1, 2):
        direction = [vf.asarray(x - 0.5, device=reference) for x in arrays(shapes, order)]
        ahead, behind = (
            float(f([x + step * d for x, d in zip(inputs, direction, strict=True)])) for step in (1e-6, -1e-6)
        )
        f = along(f, direction)
        assert float(f(inputs)) == pytest.approx((ahead - behind) / 2e-6, rel=1e-6, abs=1e-8), (
            f"order {order}"
        )


@pytest.mark.parametrize(
    "name",
    ["slices", "take", "scatter_add", "norms", "conv2d", "conv_transpose2d", "max_pool2d", "attention"],
)
def test_backward_passes_on_the_device(name):
    function, *shapes = CASES[name]
    inputs = [vf.asarray(x, dtype=vf.float32) for x in arrays(shapes, 0)]
    assert vf.testing.compare_with_reference(lambda *x: vf.grad(scalar(function))(x), *inputs)


def test_corners():
    x = vf.asarray([0.0, 0.0, 2.0])
    assert vf.grad(lambda x: vf.sum(nn.relu(x) + vf.abs(x) + x**2 + x**0 + vf.hypot(x, 0)))(x).tolist() == [
        0,
        0,
        7,
    ]
    assert vf.grad(vf.min)(x).tolist() == [0.5, 0.5, 0]
    assert vf.grad(lambda x: vf.sum(x[:0]) + vf.sum(vf.astype(x, vf.float16)))(x).tolist() == [1, 1, 1]


def test_powers_of_zero(reference):
    two, zero, infinity = vf.asarray([2.0, 0.0, np.inf], device=reference)
    assert float(vf.grad(lambda y: vf.grad(vf.pow)(two, y))(zero)) == 0.5
    assert float(vf.grad(vf.pow)(infinity, zero)) == 0
    assert float(vf.value_and_grad(lambda y: vf.grad(vf.pow)(zero, y))(zero)[0]) == 0


@pytest.mark.parametrize("function", [vf.max, vf.min, nn.relu, lambda x: vf.minimum(x, -vf.ones_like(x))])
def test_a_nan_that_is_chosen_gets_the_gradient(function):
    assert vf.grad(lambda x: vf.sum(function(x)))(vf.asarray([0.0, np.nan])).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("function", "x", "dtype", "expected"),
    [
        (lambda x: vf.atan2(x, 300), 300, vf.float16, 1 / 600),
        (lambda x: vf.atan2(x, 1e-25), 1e-25, vf.float32, 0.5e25),
        (lambda x: vf.atan2(1e25, x), 1e25, vf.float32, -0.5e-25),
        (lambda x: vf.atan2(x, 0), 0, vf.float32, 0),
        (lambda x: vf.hypot(x, 0), 1e36, vf.float32, 1),
        (lambda x: vf.hypot(x, 75), 100, vf.float16, 0.8),
        (vf.atan, 300, vf.float16, 1 / 90001),
        (vf.log10, 30000, vf.float16, 1 / 30000 / np.log(10)),
        (lambda x: x**100, 0.9375, vf.float16, 100 * 0.9375**99),
        (lambda x: 2**-20 / x, 2**-7, vf.float16, -(2**-6)),
        (
            lambda x: vf.max(vf.concat([x[None], vf.zeros(69999, dtype=x.dtype, device=x.device)])),
            0,
            vf.float16,
            1 / 70000,
        ),
    ],
)
def test_rules_do_not_overflow_before_their_results(function, x, dtype, expected, reference):
    """The cotangent is large, as under a scaled loss."""
    (pulled,) = vf.vjp(function, vf.asarray(x, dtype=dtype, device=reference))[1](1024.0)
    assert pulled.dtype == dtype
    assert float(pulled) == pytest.approx(1024 * expected, rel=1e-3, abs=0)


def test_a_pullback_takes_only_cotangents_like_the_results(reference):
    x = vf.ones((), device=reference)
    _, pullback, aux = vf.vjp(lambda x: ({"a": x, "b": 2 * x}, "note"), x, has_aux=True)
    assert (float(pullback({"b": 1.0, "a": 10.0})[0]), aux) == (12, "note")
    with pytest.raises(ValueError, match=r"cotangents at \['b', 'c'\] for results at \['a', 'b'\]"):
        pullback({"b": x, "c": x})
    with pytest.raises(ValueError, match="on another device"):
        pullback({"a": vf.ones(()), "b": vf.ones(())})


@pytest.mark.parametrize(("label", "dtype"), [(-100, vf.int8), (-1, vf.int64), (200, vf.uint8)])
def test_a_label_out_of_range_is_quoted(label, dtype, reference):
    labels = vf.asarray([1, label], dtype=dtype, device=reference)
    for result in vf.value_and_grad(nn.cross_entropy)(vf.ones((2, 200), device=reference), labels):
        with pytest.raises(
            IndexError, match=f"cross_entropy: the index {label} is out of range .* length 200"
        ):
            result.tolist()


def test_the_interface():
    assert float(vf.grad(vf.grad(vf.sin))(0.5)) == pytest.approx(-np.sin(0.5))
    tree = {"w": [vf.ones(2), None], "b": (vf.asarray(3.0),)}
    (value, aux), (of_tree, of_y) = vf.value_and_grad(
        lambda p, n, y: (vf.sum(p["w"][0]) * p["b"][0] * y**n, "note"), (0, 2), has_aux=True
    )(tree, 2, 2.0)
    assert (
        float(value),
        aux,
        of_tree["w"][0].tolist(),
        of_tree["w"][1],
        float(of_tree["b"][0]),
        float(of_y),
    ) == (24, "note", [12, 12], None, 8, 24)

    results, pullback = vf.vjp(lambda x: {"square": x * x, "frozen": vf.stop_gradient(x)}, vf.asarray([3.0]))
    for scale in (1.0, 2.0):
        assert pullback({"frozen": vf.ones(1), "square": vf.full(1, scale)})[0].tolist() == [6 * scale]
    assert results["square"].tolist() == [9]

    # The inner derivative must not take the outer variable for its own.
    assert float(vf.grad(lambda x: x * vf.grad(lambda y: x + y)(x))(5.0)) == 1
    assert vf.Sequence(vf.grad(lambda x: vf.sum(x * x)), vf.ones(2))(vf.asarray([1.0, 4.0])).tolist() == [
        2,
        8,
    ]


def test_own_rules():
    cube = vf.CustomFunction(["x"], "x * x * x", name="cube")
    with pytest.raises(vf.UnsupportedError, match="cube has no gradient rule"):
        vf.grad(cube)(2.0)
    ruled = vf.custom_vjp(cube, lambda inputs, result, g: (3 * g * inputs[0] ** 2,))
    assert [float(f(vf.asarray(2.0))) for f in (ruled, vf.grad(ruled), vf.grad(vf.grad(ruled)))] == [
        8,
        12,
        12,
    ]
    with pytest.raises(ValueError, match="cotangent of float32"):
        vf.grad(vf.custom_vjp(cube, lambda inputs, result, g: (vf.ones(3),)))(2.0)


@pytest.mark.parametrize(
    ("function", "error", "text"),
    [
        (lambda x: vf.nextafter(x, 1), vf.UnsupportedError, "nextafter has no gradient rule"),
        (
            lambda x: x.to_device(vf.Device("reference")),
            vf.UnsupportedError,
            "to_device has no gradient rule",
        ),
        (lambda x: vf.Sequence(vf.exp, x)(x), vf.UnsupportedError, "replay has no gradient rule"),
        (lambda x: vf.custom_vjp(lambda y: x * y, lambda *_: (None,))(x), vf.UnsupportedError, "captures"),
        (lambda x: vf.custom_vjp(vf.pow, lambda *_: (None, None))(x, 2), TypeError, "must be tensors"),
        (vf.custom_vjp(vf.sin, lambda *_: (1.0,)), TypeError, "each a tensor or None"),
        (vf.grad(vf.sin, has_aux=True), TypeError, "must return a pair"),
        (lambda x: x * math.exp(x), TypeError, "loses its gradient"),
        (lambda x: vf.sum(vf.asarray([x, 2.0])), TypeError, "use stack"),
        (lambda x: vf.random.normal((), scale=x), TypeError, "normal"),
        (lambda x: vf.linspace(0, x, 3)[1], TypeError, "linspace"),
        (lambda x: x[None], ValueError, "no axes"),
        (lambda x: 1.0, TypeError, "must return a tensor"),
        (lambda x: vf.grad(vf.sum)(vf.arange(2)), TypeError, "only floats"),
        (lambda x: vf.grad(vf.sum, 1)(x), ValueError, "argnums"),
        (lambda x: float(nn.cross_entropy(vf.ones((1, 2)), vf.asarray([-1]))), IndexError, "out of range"),
    ],
)
def test_errors(function, error, text):
    with pytest.raises(error, match=text):
        vf.grad(function)(1.0)
