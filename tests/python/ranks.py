"""What each rank runs in test_distributed.py: ranks.py SCENARIO [FILE]"""

import os
import sys

import numpy as np
import pytest

import characters
import vkfuse as vf
from vkfuse import distributed as mpi

RANK, SIZE, DEVICE = mpi.rank(), mpi.size(), vf.Device("reference")


def collectives():
    assert mpi.local_rank() == RANK
    of = [np.arange(2 * SIZE).reshape(SIZE, 2) * 37 % 5 + rank for rank in range(SIZE)]
    for dtype in (vf.uint8, vf.int64, vf.bfloat16, vf.float64):
        x = vf.asarray(of[RANK], dtype=dtype, device=DEVICE)
        for how in ("sum", "prod", "min", "max"):
            expected = vf.asarray(getattr(np, how)(of, axis=0), dtype=dtype, device=DEVICE)
            assert vf.testing.compare(mpi.all_reduce(x, how), expected, ulps=0)
            assert vf.testing.compare(mpi.reduce_scatter(x, how), expected[RANK : RANK + 1], ulps=0)
        assert mpi.all_gather(x).tolist() == np.concatenate(of).tolist()
        assert mpi.broadcast({"x": x.T}, SIZE - 1)["x"].tolist() == of[-1].T.tolist()
    for how in ("min", "max"):
        assert np.isnan(
            mpi.all_reduce(vf.asarray(np.where(np.arange(SIZE) == RANK, np.nan, 1), device=DEVICE), how)
        ).all()

    gradients = [
        vf.full(shape, RANK, dtype=dtype, device=DEVICE)
        for shape, dtype in [
            (9, vf.float32),
            ((), vf.float32),
            (0, vf.float32),
            ((2, 3), vf.float16),
            (3, vf.float64),
        ]
    ]
    for mean, own in zip(mpi.average_gradients(gradients, bucket_bytes=32), gradients, strict=True):
        assert vf.testing.compare(mean, vf.full_like(own, (SIZE - 1) / 2))

    x = vf.ones(SIZE, device=DEVICE)
    for call in (mpi.all_reduce, mpi.reduce_scatter, mpi.all_gather, mpi.broadcast, mpi.average_gradients):
        with pytest.raises(vf.UnsupportedError, match=f"{call.__name__} has no gradient rule"):
            vf.grad(lambda x, call=call: vf.sum(call(x)))(x)
    gradient, total = vf.grad(lambda x: (vf.sum(x), mpi.all_reduce(x)), has_aux=True)(x)
    assert (gradient.tolist(), total.tolist()) == ([1] * SIZE, [SIZE] * SIZE)

    for samples in (1, 11):
        data = np.arange(2 * samples, dtype=np.int32).reshape(samples, 2)
        results = mpi.run_chunked(
            lambda x: (vf.sum(x, axis=0), x[:, 1], vf.max(x)),
            ["sum", "concat", vf.maximum],
            data,
            device=DEVICE,
            chunk_samples=2,
        )
        assert [np.asarray(x).tolist() for x in results] == [
            data.sum(0).tolist(),
            data[:, 1].tolist(),
            data.max(),
        ]


def disagreements():
    x = vf.ones(2, device=DEVICE)
    for call, text in [
        (lambda: mpi.all_reduce(x[: 1 + RANK % 2]), r"all_reduce \(sum\) of float32\[1\]"),
        (lambda: mpi.all_gather(vf.astype(x, vf.int32) if RANK else x), "int32"),
        (lambda: mpi.broadcast(x, RANK), "from rank 0"),
        (lambda: mpi.average_gradients([x] * (1 + RANK)), "average_gradients"),
        (lambda: mpi.average_gradients([x] * 99 + [x[RANK:]] + [x] * 99), r"#99 float32\[1\]"),
        (lambda: mpi.all_gather(x) if RANK else mpi.all_reduce(x), "all_gather"),
    ]:
        with pytest.raises(ValueError, match=f"the ranks disagree.*{text}"):
            call()
    # A rank that fails by itself must not get a call ahead of the others.
    for call in (mpi.all_reduce, mpi.reduce_scatter, mpi.all_gather, mpi.broadcast, mpi.average_gradients):
        with pytest.raises(ValueError if RANK else IndexError):
            call(x[vf.asarray([0, 0 if RANK else 9], device=DEVICE)])
    for call in (lambda x: mpi.all_reduce(x, "mean"), mpi.average_gradients):
        with pytest.raises(TypeError if RANK else ValueError, match="int32"):
            call(vf.astype(x, vf.int32) if RANK else x)
    assert mpi.all_reduce(x).tolist() == [SIZE, SIZE]


def death():
    x = mpi.all_reduce(vf.ones(1, device=DEVICE))
    if RANK == 1:
        {"killed": lambda: os.kill(os.getpid(), 9), "raises": lambda: 1 / 0, "returns": sys.exit}[
            sys.argv[2]
        ]()
    mpi.all_reduce(x)


def options():
    assert mpi.open_device("reference").name == DEVICE.name
    for fusion, dispatches in ((True, 1), (False, 2)):
        device = mpi.open_device(fusion=fusion, memory_budget=64 << 20)
        x = vf.asarray([0.0], device=device)
        counter = vf.testing.Counter(device)
        y = vf.exp(x) + RANK
        assert counter.stats().dispatches == dispatches
        assert float(y[0]) == 1 + RANK
        with pytest.raises(MemoryError):
            vf.eval(vf.arange(32 << 20, device=device))


def training():
    device = mpi.open_device()
    text, parameters = (
        vf.asarray(characters.__doc__.encode(), device=device),
        characters.initial_parameters(device),
    )
    optimizer = vf.optim.SGD(0.1, momentum=0.9)
    for _ in range(5):
        characters.step(parameters, optimizer, characters.draw_batch(text)[RANK::SIZE], mpi.average_gradients)
    if RANK == SIZE - 1:
        vf.optim.save_checkpoint(sys.argv[2], parameters, optimizer)


globals()[sys.argv[1]]()
