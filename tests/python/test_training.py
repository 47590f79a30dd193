import copy

import numpy as np
import pytest

import characters
import digits
import vkfuse as vf


def test_digits():
    losses, accuracy = digits.train(150)
    assert losses[-1] < losses[0] / 10
    assert accuracy >= 0.96


def test_optimizers_follow_their_formulas():
    p, velocity, first, second = np.array([1.0, -2.0]), 0, 0, 0
    q, ours = p.copy(), [vf.asarray(p, dtype=vf.float32) for _ in range(2)]
    sgd, adam = vf.optim.SGD(0.1, 0.9, 0.01), vf.optim.AdamW(0.1, weight_decay=0.2)
    for step in range(1, 5):
        velocity = 0.9 * velocity + p**3 + 0.01 * p
        p = p - 0.1 * velocity
        first, second = 0.9 * first + 0.1 * q**3, 0.999 * second + 0.001 * q**6
        q = q * (1 - 0.1 * 0.2) - 0.1 * first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.999**step)) + 1e-8)
        sgd.step(ours[0], ours[0] ** 3)
        adam.step(ours[1], ours[1] ** 3)
    np.testing.assert_allclose(ours, [p, q], rtol=1e-5)


def test_a_checkpoint_leaves_each_parameter_on_its_device(tmp_path, reference):
    parameters = [vf.ones(1, device=device) for device in (reference, vf.Device("reference"))]
    optimizer = vf.optim.SGD(0.5, momentum=0.5)
    optimizer.step(parameters, parameters)
    vf.optim.save_checkpoint(tmp_path / "run", parameters, optimizer)
    resumed = [vf.zeros_like(x) for x in parameters], copy.deepcopy(optimizer)
    vf.optim.load_checkpoint(tmp_path / "run", *resumed)
    resumed[1].step(resumed[0], parameters)
    assert [(x.device, x.tolist()) for x in resumed[0]] == [(x.device, [0]) for x in parameters]
    assert optimizer.state.steps == 1


def test_a_resumed_transformer_goes_on_exactly(tmp_path):
    def start():
        return characters.initial_parameters(vf.Device()), vf.optim.AdamW()

    def run(state):
        return [characters.step(*state, characters.draw_batch(text)) for _ in range(4)]

    text, unbroken, resumed = vf.asarray(characters.__doc__.encode()), start(), start()
    run(unbroken)
    vf.optim.save_checkpoint(tmp_path / "run", *unbroken)
    compiles, losses = vf.Device().stats().compiles, run(unbroken)
    assert vf.Device().stats().compiles == compiles
    vf.optim.load_checkpoint(tmp_path / "run", *resumed)
    assert run(resumed) == losses
    with pytest.raises(ValueError, match="'bytes' is missing"):
        vf.optim.load_checkpoint(tmp_path / "run", {"other": vf.ones(1)}, resumed[1])
