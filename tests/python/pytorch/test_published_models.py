"""The examples, with their published weights, against PyTorch."""

import numpy as np
import timm
import torch
import transformers
from PIL import Image

import classify
import generate
import published
import search
import vkfuse as vf

torch.set_grad_enabled(False)


def test_minilm():
    encoder = search.Encoder(*published.load(search.MODEL))
    tokens, mask = search.tokenize(published.tokenizer(search.MODEL), search.DOCUMENTS)
    cost = vf.testing.count(lambda: encoder(tokens, mask))
    weights = torch.from_dlpack(mask).float()
    hidden = transformers.AutoModel.from_pretrained(search.MODEL)(
        torch.from_dlpack(tokens), weights
    ).last_hidden_state
    expected = torch.nn.functional.normalize((hidden * weights[..., None]).sum(1))
    error = np.abs(np.asarray(encoder(tokens, mask)) - expected.numpy()).max()
    print(f"\nMiniLM: largest error {error:.1e}, {cost.dispatches} dispatches")
    assert error <= 1e-4
    assert cost.dispatches <= 60


def test_gpt2():
    model = generate.Gpt2(*published.load(generate.MODEL))
    prompt = published.tokenizer(generate.MODEL).encode(generate.PROMPT).ids
    steps = [(token, vf.Device().stats()) for token in model.generate(prompt, 50)]
    theirs = transformers.AutoModelForCausalLM.from_pretrained(generate.MODEL)
    expected = theirs.generate(torch.tensor([prompt]), max_new_tokens=50, do_sample=False)[0, len(prompt) :]
    compiles = steps[-1][1].compiles - steps[24][1].compiles
    allocated = steps[-1][1].allocated_bytes - steps[-2][1].allocated_bytes
    cache = 2 * (len(prompt) + 50) * 768 * 4
    print(
        f"\nGPT-2: {compiles} compiles in the last 25 tokens; a token allocates {allocated} bytes, and one layer's cache has {cache}"
    )
    assert [token for token, _ in steps] == expected.tolist()
    assert compiles == 0
    assert allocated < cache


def test_resnet(tmp_path):
    rows, columns = np.mgrid[:300, :400]
    pattern = np.stack([np.sin(rows / 9 + k) * np.cos(columns * rows / 900 - k) for k in range(3)], axis=-1)
    Image.fromarray((127 * pattern + 128).astype(np.uint8)).save(tmp_path / "photo.jpg")
    weights, config = published.load(classify.MODEL)
    model = classify.ResNet(weights)
    image = classify.prepare(tmp_path / "photo.jpg", config)
    cost = vf.testing.count(lambda: model(image))
    expected = timm.create_model("hf-hub:" + classify.MODEL, pretrained=True).eval()(torch.from_dlpack(image))
    error = np.abs(np.asarray(model(image)) - expected.numpy()).max()
    print(f"\nResNet-18: largest error {error:.1e}, {cost.kernels} kernels for 20 convolutions")
    assert error <= 1e-3
    assert cost.kernels <= 20 + 3  # the two pools and the classifier
