import ast
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import vkfuse as vf


def test_sequence():
    x = vf.arange(3.0)
    scale = vf.Sequence(lambda x, k: x * k, x, 1.0)
    both = vf.Sequence(lambda x, k: (x + k, vf.sum(x)), x, 1)
    assert vf.testing.count(lambda: scale(x, 2)).ops == 0
    assert [y.tolist() for y in both(scale(x, 2), 1)] == [[1, 3, 5], 6]
    with pytest.raises(ValueError, match="being recorded"):
        vf.Sequence(lambda x: x if x[0] > 0 else -x, x)
    with pytest.raises(ZeroDivisionError):
        vf.Sequence(lambda: 1 / 0)


def test_custom_code():
    def on_host(x, y, by):
        y[:] = x + by

    kernel = vf.CustomKernel(
        """#version 450
        layout(push_constant) uniform P { float by; };
        layout(binding = 0) buffer X { float x[]; };
        layout(binding = 1) buffer Y { float y[]; };
        void main() { y[gl_GlobalInvocationID.x] = x[gl_GlobalInvocationID.x] + by; }""",
        reference=on_host,
    )
    function = vf.CustomFunction(["a", "b"], "a * b", reference=lambda a, b: a * b)

    def program(x):
        return function(kernel(x, outputs=[(x.shape, x.dtype)], push_constants=[1.5])[0], 2)

    assert program(vf.arange(2.0)).tolist() == [3, 5]
    assert vf.testing.compare_with_reference(program, vf.arange(5.0))
    with pytest.raises(ValueError, match="line 1: 'sine'"):
        vf.CustomFunction(["x"], "sine(x)")(vf.ones(1))


def test_chunked_runner(capsys):
    data = np.arange(3000, dtype=np.float32).reshape(1000, 3)
    runner = vf.ChunkedRunner(
        lambda x: (vf.sum(x, axis=0), x[:, 0], vf.max(x)),
        ["sum", "concat", vf.maximum],
        chunk_samples=128,
        progress=True,
    )
    for ours, expected in zip(runner.run(data), (data.sum(0), data[:, 0], data.max()), strict=True):
        np.testing.assert_array_equal(ours, expected)
    assert "1000/1000 samples" in capsys.readouterr().err

    runner = vf.ChunkedRunner(vf.sum, ["sum"], chunk_samples=100, progress=lambda state: runner.cancel())
    with pytest.raises(vf.CancelledError):
        runner.run(data)
    assert np.asarray(runner.partial()[0]) == data[: runner.progress().joined].sum()


def test_testing_kit(tmp_path):
    found = vf.testing.compare(vf.asarray([1.0, 2.0]), vf.asarray([1.0, 3.0]))
    assert (bool(found), found.index, found.actual) == (False, [1], 2)
    assert vf.testing.match_snapshot("a", tmp_path / "plan", update=True)
    assert "-a\n+b" in repr(vf.testing.match_snapshot("b", tmp_path / "plan", update=False))


def test_threads_share_tensors():
    def work(number):
        x = shared
        for _ in range(300):
            x = x + number
        return x

    shared = vf.arange(4) * 1
    with ThreadPoolExecutor(4) as pool:
        assert [x.tolist()[1] for x in pool.map(work, range(16))] == [1 + 300 * k for k in range(16)]


def is_interrupted(read, x):
    """Reads products until Ctrl-C comes. Whether that ended a wait, which then downloaded nothing."""
    timer = threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT))
    before, y = None, x
    try:
        timer.start()
        while True:
            before, y = x.device.stats().downloaded_bytes, x @ x @ x @ x
            read(y)
    except KeyboardInterrupt:
        abandoned = before == x.device.stats().downloaded_bytes
    assert float(y[0, 0]) in (1, 1024**3)
    return abandoned


@pytest.mark.parametrize("read", [np.asarray, np.from_dlpack])
def test_a_wait_releases_the_gil_and_answers_ctrl_c(read):
    x = vf.asarray(np.ones((1024, 1024), np.float32))
    interval = sys.getswitchinterval()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
    sys.setswitchinterval(1000)  # the timer's thread then runs only if the GIL is released
    try:
        assert any(is_interrupted(read, x) for _ in range(20))
    finally:
        sys.setswitchinterval(interval)
        signal.signal(signal.SIGINT, handler)


def test_the_stub_names_only_what_exists():
    for node in ast.parse((Path(vf.__file__).parent / "_core.pyi").read_text()).body:
        if isinstance(node, ast.ClassDef):
            members = {member.name for member in node.body if isinstance(member, ast.FunctionDef)}
            assert members - {"__buffer__"} <= set(dir(getattr(vf._core, node.name)))
    assert all(hasattr(vf, name) for name in vf.__all__)
