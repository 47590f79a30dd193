"""Trains a small convolutional classifier on scikit-learn's handwritten digits, and plots its loss."""

import argparse
import math
from pathlib import Path

import numpy as np

import vkfuse as vf

BATCH = 64
Parameters = dict[str, vf.Tensor]


def initial_parameters() -> Parameters:
    shapes = {"first": (16, 1, 3, 3), "second": (32, 16, 3, 3), "last": (10, 32 * 4 * 4)}
    weights = {
        name: vf.random.normal(shape, scale=math.sqrt(2 / math.prod(shape[1:])))
        for name, shape in shapes.items()
    }
    return weights | {name + " bias": vf.zeros(shape[0]) for name, shape in shapes.items()}


def logits(p: Parameters, images: vf.Tensor, dropout: float = 0) -> vf.Tensor:
    x = vf.nn.relu(vf.nn.conv2d(images, p["first"], p["first bias"], padding=1))
    x = vf.nn.max_pool2d(vf.nn.relu(vf.nn.conv2d(x, p["second"], p["second bias"], padding=1)), 2)
    return vf.nn.dropout(vf.reshape(x, (len(x), -1)), dropout) @ p["last"].T + p["last bias"]


def loss(p: Parameters, images: vf.Tensor, labels: vf.Tensor) -> vf.Tensor:
    return vf.nn.cross_entropy(logits(p, images, dropout=0.2), labels)


def train(steps: int) -> tuple[list[float], float]:
    """Each step's loss, and the accuracy on a fifth of the digits, which training never sees."""
    from sklearn.datasets import load_digits

    digits = load_digits()
    order = np.random.default_rng(0).permutation(len(digits.target))
    images = vf.asarray(digits.images[order, None] / 16, dtype=vf.float32)
    labels = vf.asarray(digits.target[order], dtype=vf.int32)
    seen = len(labels) * 4 // 5

    vf.random.seed(0)
    parameters, optimizer, bar = initial_parameters(), vf.optim.AdamW(), vf.ProgressBar()
    losses = []
    for step in range(steps):
        batch = vf.random.integers(0, seen, BATCH)
        value, gradients = vf.value_and_grad(loss)(parameters, images[batch], labels[batch])
        optimizer.learning_rate = 0.01 * (1 - step / steps)
        optimizer.step(parameters, gradients)
        losses.append(float(value))
        bar.update(step + 1, steps, f"loss {losses[-1]:.3f}")
    bar.close()
    return losses, float(vf.mean(vf.argmax(logits(parameters, images[seen:]), axis=1) == labels[seen:]))


def main() -> None:
    from matplotlib.backend_bases import FigureCanvasBase
    from matplotlib.figure import Figure

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--plot", type=Path, default=Path("loss.png"))
    arguments = parser.parse_args()
    if arguments.steps < 1:
        parser.error("--steps must be at least 1")
    kinds = FigureCanvasBase.get_supported_filetypes()
    if not arguments.plot.parent.is_dir() or arguments.plot.suffix[1:].lower() not in kinds:
        parser.error(f"--plot must be in a folder that exists, and end in one of: {', '.join(kinds)}")
    losses, accuracy = train(arguments.steps)
    figure = Figure()
    figure.add_subplot(xlabel="step", ylabel="cross-entropy", yscale="log").plot(losses)
    figure.savefig(arguments.plot)
    print(f"{accuracy:.1%} of the held-out digits are right; the loss is in {arguments.plot}")


if __name__ == "__main__":
    main()
