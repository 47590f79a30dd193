"""The examples' model code, with small random weights, against the reference device."""

import json

import numpy as np

import classify
import generate
import published
import search
import vkfuse as vf


def draw(shapes):
    random = np.random.default_rng(0)
    return {
        name: vf.asarray(random.uniform(0.5 if "var" in name else -0.5, 0.6, shape), dtype=vf.float32)
        for name, shape in shapes.items()
    }


def layers(**weights):
    """The shapes of weights, and of biases as long as their first axis."""
    return {
        f"{name}.{kind}": shape[:end]
        for name, shape in weights.items()
        for kind, end in (("weight", None), ("bias", 1))
    }


def on(device, weights):
    return {name: x.to_device(device) for name, x in weights.items()}


def test_encoder(reference, tmp_path):
    config = {"num_hidden_layers": 6, "num_attention_heads": 4, "layer_norm_eps": 1e-12}
    shapes = {f"embeddings.{name}_embeddings.weight": (20, 32) for name in ("word", "position", "token_type")}
    shapes |= layers(**{"embeddings.LayerNorm": (32,)})
    layer = {
        f"attention.{name}": (32, 32) for name in ("self.query", "self.key", "self.value", "output.dense")
    }
    layer |= {
        "attention.output.LayerNorm": (32,),
        "intermediate.dense": (64, 32),
        "output.dense": (32, 64),
        "output.LayerNorm": (32,),
    }
    shapes |= {
        f"encoder.layer.{k}.{name}": shape for k in range(6) for name, shape in layers(**layer).items()
    }
    vf.save_safetensors(tmp_path / "model.safetensors", draw(shapes))
    (tmp_path / "config.json").write_text(json.dumps(config))
    weights, config = published.load(str(tmp_path))

    tokens = vf.random.integers(0, 20, (3, 9))
    mask = vf.arange(9) < vf.asarray([[9], [4], [1]])
    assert vf.testing.compare_with_reference(
        lambda *x: search.Encoder(on(x[0].device, weights), config)(*x), tokens, mask
    )
    encoder = search.Encoder(weights, config)
    assert vf.testing.compare(encoder(tokens, mask)[1], encoder(tokens[1:2, :4], mask[1:2, :4])[0])
    assert vf.testing.count(lambda: encoder(tokens, mask)).dispatches <= 60


def test_generation(reference):
    config = {"n_layer": 2, "n_head": 2, "n_embd": 32, "n_positions": 64, "layer_norm_epsilon": 1e-5}
    shapes = {"wte.weight": (50, 32), "wpe.weight": (64, 32)} | layers(ln_f=(32,))
    products = {
        "attn.c_attn": (96, 32),
        "attn.c_proj": (32, 32),
        "mlp.c_fc": (128, 32),
        "mlp.c_proj": (32, 128),
    }
    shapes |= {
        f"h.{k}.{name}": shape[::-1]
        for k in range(2)
        for name, shape in layers(ln_1=(32,), ln_2=(32,), **products).items()
    }
    weights = draw(shapes)
    weights["wpe.weight"] *= 20  # or the tokens soon repeat
    steps = [(token, vf.Device().stats()) for token in generate.Gpt2(weights, config).generate([1, 2, 3], 50)]
    tokens = [token for token, _ in steps]
    on_host = generate.Gpt2(on(reference, weights), config)
    assert tokens == list(on_host.generate([1, 2, 3], 50))
    assert tokens[-1] == next(on_host.generate([1, 2, 3, *tokens[:-1]], 1))  # with nothing cached
    assert len(set(tokens)) > 3
    assert steps[-1][1].compiles == steps[24][1].compiles
    assert steps[-1][1].allocated_bytes - steps[-2][1].allocated_bytes < 2 * 53 * 32 * 4


def test_resnet():
    convolutions = [
        ("conv1", "bn1", (8, 3, 7, 7)),
        ("layer2.0.downsample.0", "layer2.0.downsample.1", (16, 8, 1, 1)),
    ]
    for block, channels in (("layer1.0", 8), ("layer2.0", 16)):
        convolutions += [
            (f"{block}.conv{k}", f"{block}.bn{k}", (channels, 8 if k == 1 else channels, 3, 3))
            for k in (1, 2)
        ]
    shapes = layers(fc=(10, 16))
    for conv, norm, shape in convolutions:
        shapes |= {f"{conv}.weight": shape} | {
            f"{norm}.{name}": shape[:1] for name in ("weight", "bias", "running_mean", "running_var")
        }
    weights, images = (
        draw(shapes),
        vf.asarray(np.random.default_rng(1).normal(size=(2, 3, 40, 36)), dtype=vf.float32),
    )
    assert vf.testing.compare_with_reference(lambda x: classify.ResNet(on(x.device, weights))(x), images)
    model = classify.ResNet(weights)
    assert vf.testing.count(lambda: model(images)).kernels <= len(convolutions) + 3
