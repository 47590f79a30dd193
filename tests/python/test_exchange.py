import array
import copy
import pickle

import numpy as np
import pytest

import vkfuse as vf

TYPES = [
    "bool",
    "int8",
    "int16",
    "int32",
    "uint8",
    "uint16",
    "uint32",
    "float16",
    "float32",
    "int64",
    "uint64",
    "float64",
]


@pytest.mark.parametrize("dtype", TYPES)
def test_arrays_go_both_ways(dtype, reference):
    dense = (np.arange(24).reshape(2, 3, 4) % 5).astype(dtype)
    frozen = dense.copy()
    frozen.flags.writeable = False
    device = vf.Device() if vf.Device().supports(getattr(vf, dtype)) else reference
    for x in (
        dense,
        dense.T,
        dense[::-1, 1, ::2],
        np.broadcast_to(dense[0, 0], (2, 4)),
        frozen,
        dense[:0],
        dense[1, 1, 1, ...],
    ):
        for tensor in (
            vf.asarray(x, device=device),
            vf.from_dlpack(x, device=device),
            vf.asarray(x.astype(x.dtype.newbyteorder()), device=device),
        ):
            for back in (
                np.asarray(tensor),
                np.from_dlpack(tensor),
                np.array(memoryview(tensor)),
                tensor.__array__(),
            ):
                np.testing.assert_array_equal(back, x, strict=True)


def test_a_tensor_shares_nothing_with_the_host():
    source = np.zeros(3, np.float32)
    x = vf.asarray(source)
    source[0] = 1
    np.array(x)[1] = 1
    assert x.tolist() == [0, 0, 0]
    assert not np.asarray(x).flags.writeable
    with pytest.raises(ValueError, match="copy"):
        vf.asarray(source, copy=False)
    with pytest.raises(BufferError):
        x.__dlpack__(copy=False)


def test_python_values():
    for value, dtype in (
        (True, vf.bool),
        ([1, True], vf.int32),
        ([[1], [0.5]], vf.float32),
        ([], vf.float32),
        (range(2), vf.int32),
    ):
        assert vf.asarray(value).dtype == dtype
    assert vf.asarray([vf.asarray([1, 2]), np.array([3, 4]), (np.int8(5), 6)]).tolist() == [
        [1, 2],
        [3, 4],
        [5, 6],
    ]
    assert vf.asarray(array.array("h", [1, -2])).tolist() == [1, -2]
    x = vf.asarray([1.5], dtype=vf.bfloat16)
    assert (np.float32(2) * x + np.int64(1)).item() == 4
    assert f"{x:.2f} {int(x)} {bool(x)} {[1, 2][vf.asarray(1)]}" == "1.50 1 True 2"
    for same in (pickle.loads(pickle.dumps(x)), copy.deepcopy(x), vf.from_dlpack(x)):
        assert (same.dtype, same.tolist()) == (vf.bfloat16, [1.5])


def test_assignment_changes_the_object_and_no_other():
    x = vf.zeros((2, 2))
    alias, row, duplicate = x, x[0], vf.asarray(x, copy=True)
    x[0, 1] = 5
    x += 1
    x[1][1] = 9  # assigns to a temporary
    x[[1], 0] = [7]
    assert alias.tolist() == [[1, 6], [7, 1]]
    assert row.tolist() == [0, 0]
    assert not vf.any(duplicate)


@pytest.mark.parametrize(
    ("code", "error", "text"),
    [
        (lambda x: x @ vf.ones((3, 2)), ValueError, "inner sizes differ"),
        (lambda x: ~x, TypeError, "float32"),
        (lambda x: x + "1", TypeError, "unsupported operand"),
        (lambda x: vf.exp([1.0]), TypeError, "list"),
        (lambda x: x[2], IndexError, "out of range"),
        (lambda x: x[0.5], IndexError, "an index must be"),
        (lambda x: np.asarray(x[vf.asarray([7])]), IndexError, "index 7"),
        (lambda x: vf.sum(x, axis=2), ValueError, "axis 2"),
        (lambda x: vf.expand_dims(x, axis=5), IndexError, "axis 5"),
        (lambda x: bool(x), ValueError, "not one number"),
        (lambda x: hash(x), TypeError, "unhashable"),
        (lambda x: vf.asarray([[1], [2, 3]]), ValueError, "different lengths"),
        (lambda x: vf.asarray([1, [2]]), ValueError, "different lengths"),
        (lambda x: vf.asarray(np.zeros((1,) * 9)), ValueError, "at most 8 axes"),
        (lambda x: vf.asarray(2**40), OverflowError, "does not fit int32"),
        (lambda x: vf.asarray("text"), TypeError, "str"),
        (lambda x: vf.asarray(np.zeros(1, complex)), TypeError, "only real"),
        (lambda x: np.asarray(vf.astype(x, vf.bfloat16)), TypeError, "bfloat16"),
        (lambda x: vf.load("/no/such/file.npy"), FileNotFoundError, "file.npy"),
        (lambda x: vf.Device("no such device"), vf.NoDeviceError, "no such device"),
        (lambda x: vf.nn.gelu(x, form="fast"), ValueError, "'exact', 'tanh'"),
        (
            lambda x: vf.eval(vf.arange(1 << 20, device=vf.Device(memory_budget=1 << 20))),
            MemoryError,
            "budget",
        ),
    ],
)
def test_errors(code, error, text):
    with pytest.raises(error, match=text):
        code(vf.ones((2, 2)))


def test_files(tmp_path):
    x = vf.reshape(vf.arange(6, dtype=vf.float16), (2, 3))
    vf.save(tmp_path / "x.npy", x)
    assert np.load(tmp_path / "x.npy").tolist() == vf.load(tmp_path / "x.npy").tolist() == x.tolist()
    vf.save_safetensors(tmp_path / "w", {'"é"': x.T}, metadata={"step": "3"})
    assert vf.load_safetensors(tmp_path / "w")['"é"'].tolist() == x.T.tolist()
    assert vf.safetensors_metadata(tmp_path / "w") == {"step": "3"}
    (tmp_path / "w").write_bytes((tmp_path / "w").read_bytes()[:-1])
    with pytest.raises(OSError):
        vf.load_safetensors(tmp_path / "w")
