"""Whole models' gradients, and a hundred steps of training, against PyTorch."""

from pathlib import Path

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import characters
import digits
import vkfuse as vf
from vkfuse._trees import leaves, map_leaves


@pytest.fixture(autouse=True)
def with_gradients():
    with torch.enable_grad():
        yield


def in_torch(parameters):
    return map_leaves(lambda path, x: torch.from_dlpack(x).requires_grad_(), parameters)


def check_gradients(ours, theirs):
    expected = map_leaves(lambda path, x: vf.asarray(x.grad), theirs)
    for pair in zip(leaves(ours), leaves(expected), strict=True):
        assert vf.testing.compare(*pair, rtol=1e-4, atol=1e-6)


def test_classifier():
    parameters, images, labels = digits.initial_parameters(), vf.random.normal((5, 1, 8, 8)), vf.arange(5)
    p = in_torch(parameters)
    x = F.conv2d(torch.from_dlpack(images), p["first"], p["first bias"], padding=1).relu()
    x = F.max_pool2d(F.conv2d(x, p["second"], p["second bias"], padding=1).relu(), 2)
    F.cross_entropy(F.linear(x.flatten(1), p["last"], p["last bias"]), torch.arange(5)).backward()
    check_gradients(vf.grad(lambda p: vf.nn.cross_entropy(digits.logits(p, images), labels))(parameters), p)


def transformer_loss(p, windows):
    def norm(x, gain=None):
        return F.layer_norm(x, (characters.WIDTH,), gain)

    x = p["bytes"][windows[:, :-1]] + p["places"]
    for w in p["layers"]:
        qkv = (
            (norm(x, w["attention gain"]) @ w["qkv"])
            .unflatten(2, (3, characters.HEADS, -1))
            .permute(2, 0, 3, 1, 4)
        )
        x = x + F.scaled_dot_product_attention(*qkv, is_causal=True).transpose(1, 2).flatten(2) @ w["out"]
        x = x + F.gelu(norm(x, w["mixing gain"]) @ w["up"]) @ w["down"]
    return F.cross_entropy((norm(x) @ p["bytes"].T).flatten(0, 1), windows[:, 1:].flatten())


def test_transformer():
    vf.random.seed(0)
    text = vf.asarray((Path(__file__).parents[3] / "docs" / "operations.md").read_bytes())
    parameters, flat = characters.initial_parameters(vf.Device()), []
    p = in_torch(parameters)
    map_leaves(lambda path, x: flat.append(x), p)
    ours, theirs = vf.optim.AdamW(characters.LEARNING_RATE), torch.optim.AdamW(flat, characters.LEARNING_RATE)
    losses = []
    for step in range(100):
        windows = characters.draw_batch(text)
        theirs.zero_grad()
        (expected := transformer_loss(p, torch.from_dlpack(windows).long())).backward()
        if step == 0:
            check_gradients(vf.grad(characters.loss)(parameters, windows), p)
        theirs.step()
        losses.append((characters.step(parameters, ours, windows), expected.item()))
    worst = np.abs(np.divide(*np.transpose(losses)) - 1).max()
    print(
        f"\nTransformer: the loss falls from {losses[0][0]:.2f} to {losses[-1][0]:.2f}, within {worst:.1e} of PyTorch's"
    )
    assert worst <= 0.01
