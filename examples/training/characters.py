"""Trains a two-layer transformer to continue a text file, byte by byte. With --mpi, ranks share each batch."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import vkfuse as vf

WIDTH, HEADS, LAYERS, CONTEXT, BATCH = 64, 4, 2, 32, 16
LEARNING_RATE = 3e-3


def initial_parameters(device: vf.Device) -> Any:
    def weight(rows: int, columns: int) -> vf.Tensor:
        return vf.random.normal((rows, columns), scale=0.05, device=device)

    def layer() -> dict[str, vf.Tensor]:
        gains = {name: vf.ones(WIDTH, device=device) for name in ("attention gain", "mixing gain")}
        return gains | {
            "qkv": weight(WIDTH, 3 * WIDTH),
            "out": weight(WIDTH, WIDTH),
            "up": weight(WIDTH, 4 * WIDTH),
            "down": weight(4 * WIDTH, WIDTH),
        }

    return {
        "bytes": weight(256, WIDTH),
        "places": weight(CONTEXT, WIDTH),
        "layers": [layer() for _ in range(LAYERS)],
    }


def logits(p: Any, tokens: vf.Tensor) -> vf.Tensor:
    x = p["bytes"][tokens] + p["places"][: tokens.shape[1]]
    for w in p["layers"]:
        packed = vf.reshape(
            vf.nn.layer_norm(x, w["attention gain"]) @ w["qkv"], (*tokens.shape, 3, HEADS, -1)
        )
        query, key, value = vf.permute_dims(packed, (2, 0, 3, 1, 4))
        mixed = vf.permute_dims(vf.nn.attention(query, key, value, causal=True), (0, 2, 1, 3))
        x = x + vf.reshape(mixed, x.shape) @ w["out"]
        x = x + vf.nn.gelu(vf.nn.layer_norm(x, w["mixing gain"]) @ w["up"]) @ w["down"]
    return vf.matmul(vf.nn.layer_norm(x), p["bytes"].T)


def loss(p: Any, windows: vf.Tensor) -> vf.Tensor:
    return vf.nn.cross_entropy(logits(p, windows[:, :-1]), windows[:, 1:])


def draw_batch(text: vf.Tensor) -> vf.Tensor:
    starts = vf.random.integers(0, len(text) - CONTEXT, (BATCH, 1), device=text.device)
    return vf.astype(text[starts + vf.arange(CONTEXT + 1, device=text.device)], vf.int32)


def step(
    p: Any, optimizer: vf.optim.AdamW, windows: vf.Tensor, average: Callable[[Any], Any] = lambda x: x
) -> float:
    value, gradients = average(vf.value_and_grad(loss)(p, windows))
    optimizer.step(p, gradients)
    return float(value)


def continued(p: Any, text: bytes, count: int) -> bytes:
    for _ in range(count):
        scores = logits(p, vf.asarray([list(text[-CONTEXT:])], device=p["bytes"].device))[0, -1]
        noise = -vf.log(-vf.log(vf.random.uniform(256, device=scores.device)))
        text += bytes([int(vf.argmax(scores / 0.7 + noise))])
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument(
        "--checkpoint",
        type=Path,
        help="goes on from this file if it exists, and saves to it; all ranks must see it",
    )
    parser.add_argument("--mpi", action="store_true")
    arguments = parser.parse_args()
    try:
        data = arguments.text.read_bytes()
    except OSError as error:
        parser.error(str(error))
    if arguments.checkpoint and not arguments.checkpoint.parent.is_dir():
        parser.error(f"there is no folder {arguments.checkpoint.parent} for the checkpoint")
    rank, ranks = 0, 1
    average: Callable[[Any], Any] = lambda x: x
    if arguments.mpi:
        from vkfuse import distributed

        rank, ranks, average = distributed.rank(), distributed.size(), distributed.average_gradients
    if len(data) <= CONTEXT or BATCH % ranks:
        parser.error(f"the text needs over {CONTEXT} bytes, and the number of ranks must divide {BATCH}")
    device = distributed.open_device() if arguments.mpi else vf.Device()

    text, parameters = vf.asarray(data, device=device), initial_parameters(device)
    optimizer, bar = vf.optim.AdamW(LEARNING_RATE), vf.ProgressBar()
    if arguments.checkpoint and arguments.checkpoint.exists():
        try:
            vf.optim.load_checkpoint(arguments.checkpoint, parameters, optimizer)
        except (OSError, ValueError) as error:
            parser.error(str(error))
    for done in range(optimizer.state.steps + 1, arguments.steps + 1):
        value = step(parameters, optimizer, draw_batch(text)[rank::ranks], average)
        if rank == 0:
            bar.update(done, arguments.steps, f"loss {value:.3f}")
        if rank == 0 and arguments.checkpoint and (done % 100 == 0 or done == arguments.steps):
            vf.optim.save_checkpoint(arguments.checkpoint, parameters, optimizer)
    bar.close()
    if rank == 0:
        print(continued(parameters, data[:CONTEXT], 200).decode(errors="replace"))


if __name__ == "__main__":
    main()
