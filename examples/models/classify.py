"""Classifies a photograph with ResNet-18: classify.py PHOTO"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

import published
import vkfuse as vf

MODEL = "timm/resnet18.a1_in1k"


class ResNet:
    def __init__(self, weights: published.Weights) -> None:
        self.w = w = dict(weights)
        self.blocks = sorted(name.removesuffix("conv2.weight") for name in w if name.endswith("conv2.weight"))
        for norm in [name.removesuffix("running_var") for name in w if name.endswith("running_var")]:
            w[norm + "scale"] = w[norm + "weight"] * vf.rsqrt(w[norm + "running_var"] + 1e-5)
        vf.eval(*w.values())

    def convolve(self, x: vf.Tensor, conv: str, norm: str, stride: int = 1) -> vf.Tensor:
        """A convolution and its batch norm, which becomes part of the same kernel."""
        weight = self.w[conv + ".weight"]
        mean, scale, shift = (
            self.w[f"{norm}.{name}"][:, None, None] for name in ("running_mean", "scale", "bias")
        )
        return (vf.nn.conv2d(x, weight, stride=stride, padding=weight.shape[-1] // 2) - mean) * scale + shift

    def block(self, x: vf.Tensor, name: str) -> vf.Tensor:
        narrows = name + "downsample.0.weight" in self.w
        y = vf.nn.relu(self.convolve(x, name + "conv1", name + "bn1", 2 if narrows else 1))
        if narrows:
            x = self.convolve(x, name + "downsample.0", name + "downsample.1", 2)
        return vf.nn.relu(self.convolve(y, name + "conv2", name + "bn2") + x)

    def __call__(self, images: vf.Tensor) -> vf.Tensor:
        """The logits of [batch, 3, height, width] images."""
        x = vf.nn.max_pool2d(vf.nn.relu(self.convolve(images, "conv1", "bn1", 2)), 3, stride=2, padding=1)
        for name in self.blocks:
            x = self.block(x, name)
        return vf.mean(x, axis=(2, 3)) @ self.w["fc.weight"].T + self.w["fc.bias"]


def prepare(photo: Path, config: Any) -> vf.Tensor:
    """The middle of the photograph, scaled and normalized as the model was trained."""
    from PIL import Image, ImageOps

    settings = config["pretrained_cfg"]
    upright = ImageOps.exif_transpose(Image.open(photo)).convert("RGB")
    square = ImageOps.fit(upright, settings["input_size"][1:], bleed=(1 - settings["crop_pct"]) / 2)
    pixels = (vf.asarray(np.asarray(square)) / 255 - vf.asarray(settings["mean"])) / vf.asarray(
        settings["std"]
    )
    return vf.permute_dims(pixels, (2, 0, 1))[None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--labels", type=Path, help="a text file with the name of each class on its line")
    parser.add_argument("--model", default=MODEL, help="a name on Hugging Face, or a folder")
    arguments = parser.parse_args()
    weights, config = published.load(arguments.model)
    labels = arguments.labels.read_text().splitlines() if arguments.labels else config.get("label_names")
    chances, classes = vf.top_k(vf.nn.softmax(ResNet(weights)(prepare(arguments.photo, config))[0]), 5)
    for chance, number in zip(chances.tolist(), classes.tolist(), strict=True):
        print(f"{chance:6.1%}  {labels[number] if labels else f'ImageNet class {number}'}")


if __name__ == "__main__":
    main()
