"""Every function, signature and promotion rule, against array-api-strict.

The values come from the reference device: the C++ tests hold the others to that one.
"""

import inspect
import itertools
import operator
import warnings

import array_api_strict as strict
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import vkfuse as vf

strict.set_array_api_strict_flags(api_version="2024.12", enabled_extensions=())
DEVICE = vf.Device("reference")

FLOATS = ["float32", "float64"]
INTEGERS = [sign + "int" + bits for sign in ("", "u") for bits in ("8", "16", "32", "64")]
NUMERIC = FLOATS + INTEGERS
TYPES = ["bool", *NUMERIC]
# For complex numbers, from the standard's next version, or array-api-strict's own.
FOREIGN = {"imag", "isin", "broadcast_shapes"} | {name for name in dir(strict) if "strict" in name}
FUNCTIONS = [
    name for name in strict.__all__ if inspect.isfunction(getattr(strict, name)) and name not in FOREIGN
]
ELEMENTWISE = [
    name
    for name in FUNCTIONS
    if getattr(strict, name).__module__.endswith("elementwise_functions") and name != "clip"
]
OPERATORS = [
    getattr(operator, f"__{name}__")
    for name in [
        "add",
        "sub",
        "mul",
        "truediv",
        "floordiv",
        "mod",
        "pow",
        "and",
        "or",
        "xor",
        "lshift",
        "rshift",
        "eq",
        "ne",
        "lt",
        "le",
        "gt",
        "ge",
    ]
]
IN_PLACE = [getattr(operator, f"__i{function.__name__.rstrip('_')}__") for function in OPERATORS[:12]]


def convert(value, xp):
    if isinstance(value, np.ndarray):
        return xp.asarray(value.copy(), device=DEVICE if xp is vf else None)
    if isinstance(value, list | tuple):
        return type(value)(convert(each, xp) for each in value)
    if isinstance(value, np.dtype):
        return getattr(xp, value.name)
    return value


def agree(ours, theirs, defaults):
    if isinstance(theirs, list | tuple):
        assert getattr(ours, "_fields", None) == getattr(theirs, "_fields", None)
        for pair in zip(ours, theirs, strict=True):
            agree(*pair, defaults)
        return
    ours, theirs = np.asarray(ours), np.from_dlpack(theirs)
    assert ours.shape == theirs.shape
    narrowed = defaults and ours.dtype.name == theirs.dtype.name.replace("64", "32")
    assert ours.dtype == theirs.dtype or narrowed
    if ours.dtype.kind == "f":
        np.testing.assert_allclose(ours, theirs, rtol=1e-5, atol=1e-5 if defaults else 1e-37)
    else:
        np.testing.assert_array_equal(ours, theirs.astype(ours.dtype))


def check(function, *arguments, defaults=True, **keywords):
    """Whether array-api-strict took the call. With `defaults`, our 32-bit default types may replace its 64-bit ones."""

    def call(xp):
        named = {name: convert(value, xp) for name, value in keywords.items()}
        if (
            xp is vf
            and isinstance(function, str)
            and "device" in inspect.signature(getattr(vf, function)).parameters
        ):
            named["device"] = DEVICE
        return (getattr(xp, function) if isinstance(function, str) else function)(
            *convert(arguments, xp), **named
        )

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            theirs = call(strict)
    except (TypeError, ValueError, IndexError, OverflowError):
        return False
    agree(call(vf), theirs, defaults)
    return True


def parameters(function):
    return [(p.name, p.kind, p.default) for p in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_signature(name):
    ours, theirs = parameters(getattr(vf, name)), parameters(getattr(strict, name))
    assert len(ours) == len(theirs)
    for (label, kind, default), expected in zip(ours, theirs, strict=True):
        if expected[1] != inspect.Parameter.POSITIONAL_ONLY:
            assert label == expected[0]
        assert (
            kind in (expected[1], inspect.Parameter.POSITIONAL_OR_KEYWORD)
            or expected[1] == inspect.Parameter.POSITIONAL_OR_KEYWORD
        )
        if isinstance(expected[2], int | float | str | None):
            assert default == expected[2]
    assert getattr(vf, name).__doc__


def test_attributes():
    x = strict.asarray(0)
    assert {name for name in dir(x) if not name.startswith("_") or name.endswith("__")} - set(
        dir(vf.Tensor)
    ) <= {
        "__annotations__",
        "__slots__",
        "__dict__",
        "__rmatmul__",
        "__weakref__",
        "__firstlineno__",
        "__static_attributes__",
        "__release_buffer__",
        "__buffer__",
    }
    assert [vf.e, vf.pi, vf.inf, vf.newaxis, vf.__array_api_version__] == [
        strict.e,
        strict.pi,
        strict.inf,
        None,
        "2024.12",
    ]
    assert vf.asarray(0, device=DEVICE).__array_namespace__(api_version="2024.12") is vf


@pytest.mark.parametrize(("a", "b"), list(itertools.product(TYPES, TYPES)))
def test_promotion(a, b):
    try:
        expected = strict.result_type(getattr(strict, a), getattr(strict, b))
    except TypeError:
        return
    assert getattr(strict, vf.result_type(getattr(vf, a), getattr(vf, b)).name) == expected
    assert vf.can_cast(getattr(vf, a), getattr(vf, b)) == strict.can_cast(
        getattr(strict, a), getattr(strict, b)
    )


@pytest.mark.parametrize("name", TYPES)
def test_type_inspection(name):
    ours, theirs = getattr(vf, name), getattr(strict, name)
    for kind in [
        "bool",
        "signed integer",
        "unsigned integer",
        "integral",
        "real floating",
        "complex floating",
        "numeric",
        ("bool", "integral"),
    ]:
        assert vf.isdtype(ours, kind) == strict.isdtype(theirs, kind)
        assert (name in vf.__array_namespace_info__().dtypes(device=DEVICE, kind=kind)) == strict.isdtype(
            theirs, kind
        )
    if name != "bool":
        function = "finfo" if name in FLOATS else "iinfo"
        limits = getattr(vf, function)(ours)
        assert all(
            getattr(limits, field) == getattr(getattr(strict, function)(theirs), field)
            for field in limits._fields[:-1]
        )
    assert vf.result_type(ours, {"b": True, "f": 1.5}.get(name[0], 1)) == ours


def specified(name, *operands):
    """The standard leaves a few results open, and NumPy's differ from its letter in others."""
    last = np.asarray(operands[-1])
    if "shift" in name:
        return (last >= 0).all()
    if any(word in name for word in ("floor_divide", "floordiv", "remainder", "mod")):
        return (
            (last != 0).all()
            and all(np.asarray(x).dtype.kind != "f" or (np.abs(x) < 1e6).all() for x in operands)
            and (np.abs(last) > 1e-3).all()
        )
    return "pow" not in name or last.dtype.kind == "f" or (last >= 0).all()


@pytest.mark.parametrize(
    "function",
    ELEMENTWISE + OPERATORS + IN_PLACE + [operator.neg, operator.pos, operator.abs, operator.invert],
    ids=str,
)
@given(data=st.data())
def test_elementwise(function, data):
    count = len(parameters(getattr(strict, function) if isinstance(function, str) else function))
    shapes = data.draw(
        hnp.mutually_broadcastable_shapes(num_shapes=count, min_side=0, max_side=3)
    ).input_shapes
    taken = False
    for family in (FLOATS, INTEGERS[:4], INTEGERS[4:], ["bool"]):
        operands = [data.draw(hnp.arrays(st.sampled_from(family), shape)) for shape in shapes]
        if count == 2 and function not in IN_PLACE and data.draw(st.booleans()):
            place = data.draw(st.integers(0, 1))
            operands[place] = data.draw(hnp.from_dtype(operands[1 - place].dtype)).item()
        taken |= not specified(str(function), *operands) or check(function, *operands, defaults=False)
    assert taken or function in IN_PLACE


class Draw:
    """The arguments of one call. Values are small, so that no order of a sum matters."""

    def __init__(self, data):
        self.draw = data.draw

    def pick(self, *options):
        return self.draw(st.sampled_from(options))

    def integer(self, low, high):
        return self.draw(st.integers(low, high))

    def flag(self):
        return self.draw(st.booleans())

    def dtype(self, types=TYPES):
        return np.dtype(self.pick(*types))

    def shape(self, rank=0, side=0):
        return self.draw(hnp.array_shapes(min_dims=rank, max_dims=3, min_side=side, max_side=4))

    def array(self, types=TYPES, shape=None, rank=0, side=0):
        values = self.draw(
            hnp.arrays(
                np.int8, self.shape(rank, side) if shape is None else shape, elements=st.integers(-2, 2)
            )
        )
        dtype = self.dtype(types)
        return np.array(np.abs(values) if dtype.kind == "u" else values, dtype)

    def like(self, x, shape=None):
        return self.array([x.dtype.name], x.shape if shape is None else shape)

    def axis(self, x):
        return self.integer(-x.ndim, x.ndim - 1) if x.ndim else None

    def axes(self, x):
        return self.pick(None, self.axis(x), self.draw(hnp.valid_tuple_axes(x.ndim)))

    def indices(self, length, shape):
        return self.draw(
            hnp.arrays(st.sampled_from(["int32", "int64"]), shape, elements=st.integers(0, length - 1))
        )


def call(*arguments, **keywords):
    return arguments, keywords


def reduction(types, side=0, one=False, **options):
    return lambda d: call(
        x := d.array(types, side=side),
        axis=d.pick(None, d.axis(x)) if one else d.axes(x),
        keepdims=d.flag(),
        **options,
    )


CALLS = {
    **dict.fromkeys(["all", "any", "count_nonzero"], reduction(TYPES)),
    **dict.fromkeys(["max", "min"], reduction(NUMERIC, 1)),
    **dict.fromkeys(["argmax", "argmin"], reduction(NUMERIC, 1, one=True)),
    **dict.fromkeys(["sum", "prod"], reduction(NUMERIC)),
    "mean": reduction(FLOATS),
    "var": reduction(FLOATS, 1),
    "std": reduction(FLOATS, 1, correction=0.5),
    **dict.fromkeys(
        ["cumulative_sum", "cumulative_prod"],
        lambda d: call(x := d.array(NUMERIC, rank=1), axis=d.axis(x), include_initial=d.flag()),
    ),
    "diff": lambda d: call(
        x := d.array(NUMERIC, rank=1), axis=d.axis(x), n=d.integer(1, 3), append=d.pick(None, d.like(x))
    ),
    **dict.fromkeys(["zeros", "ones"], lambda d: call(d.shape(), dtype=d.pick(None, d.dtype()))),
    **dict.fromkeys(["zeros_like", "ones_like"], lambda d: call(d.array(), dtype=d.pick(None, d.dtype()))),
    "empty": lambda d: call((*d.shape(), 0), dtype=d.dtype()),
    "empty_like": lambda d: call(d.array(shape=(*d.shape(), 0))),
    "full": lambda d: call(d.shape(), d.pick(True, 3, 0.5)),
    "full_like": lambda d: call(d.array(NUMERIC), 3),
    "arange": lambda d: call(d.pick(-3, 0, 2, 0.5), d.pick(None, -4, 7), d.pick(1, -2, 3, 0.25)),
    "linspace": lambda d: call(d.pick(-1, 0.5), d.pick(0.5, 9), d.integer(0, 5), endpoint=d.flag()),
    "eye": lambda d: call(d.integer(0, 3), d.pick(None, 2), k=d.integer(-4, 4), dtype=d.dtype()),
    "asarray": lambda d: call(d.pick(x := d.array(side=1), x.tolist())),
    "from_dlpack": lambda d: call(d.array()),
    "astype": lambda d: call(np.array(np.abs(d.array())), d.dtype(), copy=d.flag()),
    **dict.fromkeys(["tril", "triu"], lambda d: call(d.array(rank=2), k=d.integer(-4, 4))),
    "meshgrid": lambda d: call(
        x := d.array(NUMERIC, (2,)),
        d.like(x, (3,)),
        d.like(x, (d.integer(0, 2),)),
        indexing=d.pick("xy", "ij"),
    ),
    "broadcast_to": lambda d: call(d.array(shape=(3, 1)), (*d.shape(), 3, 2)),
    "broadcast_arrays": lambda d: call(d.array(shape=(3, 1, 1, 1)), d.array()),
    "reshape": lambda d: call(x := d.array(side=1), d.pick((-1,), x.shape[::-1], (1, -1))),
    "permute_dims": lambda d: call(x := d.array(), tuple(d.draw(st.permutations(range(x.ndim))))),
    "moveaxis": lambda d: call(x := d.array(rank=1), d.axis(x), d.axis(x)),
    "matrix_transpose": lambda d: call(d.array(rank=2)),
    "expand_dims": lambda d: call(x := d.array(), axis=d.integer(-x.ndim - 1, x.ndim)),
    "squeeze": lambda d: call(d.array(shape=(1, *d.shape(), 1)), d.pick(0, -1, (0, -1), ())),
    "flip": lambda d: call(x := d.array(), axis=d.axes(x)),
    "roll": lambda d: call(x := d.array(), d.integer(-9, 9), axis=d.axes(x) or None),
    "tile": lambda d: call(d.array(), d.shape()),
    "repeat": lambda d: call(x := d.array(rank=1), d.pick(0, 2, d.indices(3, x.shape[-1:])), axis=-1),
    "concat": lambda d: call([x := d.array(rank=1), d.like(x)], axis=d.pick(None, d.axis(x))),
    "stack": lambda d: call((x := d.array(), d.like(x)), axis=d.integer(-x.ndim - 1, x.ndim)),
    "unstack": lambda d: call(x := d.array(rank=1), axis=d.axis(x)),
    "take": lambda d: call(
        x := d.array(rank=1, side=1), d.indices(min(x.shape), (d.integer(0, 4),)), axis=d.axis(x)
    ),
    "take_along_axis": lambda d: call(
        x := d.array(rank=1, side=1), d.indices(min(x.shape), x.shape), axis=d.axis(x)
    ),
    "where": lambda d: call(c := d.array(["bool"]), x := d.array(NUMERIC, c.shape), d.pick(1, d.like(x, ()))),
    "clip": lambda d: call(
        x := d.array(NUMERIC), d.pick(None, 0, np.minimum(d.like(x, (1,)), 1)), d.pick(None, 1)
    ),
    **dict.fromkeys(
        ["sort", "argsort"],
        lambda d: call(x := d.array(NUMERIC, rank=1), axis=d.axis(x), descending=d.flag()),
    ),
    "searchsorted": lambda d: call(
        x := np.sort(d.array(NUMERIC, (d.integer(0, 6),))), d.like(x, d.shape()), side=d.pick("left", "right")
    ),
    "nonzero": lambda d: call(d.array(rank=1)),
    **dict.fromkeys(["unique_all", "unique_counts", "unique_inverse"], lambda d: call(d.array())),
    "unique_values": lambda d: call(d.array(FLOATS)),  # NumPy leaves only floats in order
    "matmul": lambda d: call(x := d.array(NUMERIC, rank=1), d.like(x, (x.shape[-1], *d.pick((), (2,))))),
    "vecdot": lambda d: call(x := d.array(NUMERIC, rank=1), d.like(x), axis=d.integer(-x.ndim, -1)),
    "tensordot": lambda d: call(
        x := d.array(NUMERIC, rank=2), d.like(x, x.shape[-2:]), axes=d.pick(0, 2, ((-1,), (1,)))
    ),
}


def test_every_function_is_compared():
    assert set(FUNCTIONS) - set(ELEMENTWISE) - set(CALLS) <= {
        "can_cast",
        "finfo",
        "iinfo",
        "isdtype",
        "result_type",
        "__array_namespace_info__",
    }


@pytest.mark.parametrize("name", CALLS)
@given(data=st.data())
def test_function(name, data):
    arguments, keywords = CALLS[name](Draw(data))
    assert check(name, *arguments, **keywords)


def assigned(x, key, value):
    x[key] = value
    return x


@given(data=st.data())
def test_indexing(data):
    d = Draw(data)
    x = d.array(side=1)
    keys = [
        data.draw(hnp.basic_indices(x.shape, allow_newaxis=True)),
        d.array(["bool"], x.shape[: d.integer(0, x.ndim)]),
    ]
    keys += [tuple(d.indices(length, (2, 1)) for length in x.shape)]
    for key in keys:  # NumPy, since it takes all that the standard does, and more
        ours = convert(x, vf)
        np.testing.assert_array_equal(ours[convert(key, vf)], x[key], strict=True)
        value = d.like(x, d.pick((), np.shape(x[key])))
        np.testing.assert_array_equal(
            assigned(ours, convert(key, vf), convert(value, vf)), assigned(x.copy(), key, value), strict=True
        )
