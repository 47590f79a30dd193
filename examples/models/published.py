"""Finds a model's files: in a folder, or on Hugging Face by name."""

import json
from pathlib import Path
from typing import Any

import vkfuse as vf

Weights = dict[str, vf.Tensor]


def find(model: str, file: str) -> str:
    if Path(model).is_dir():
        return str(Path(model) / file)
    from huggingface_hub import hf_hub_download

    return str(hf_hub_download(model, file))


def load(model: str) -> tuple[Weights, Any]:
    """The weights in float32, and config.json."""
    arrays = vf.map_safetensors(find(model, "model.safetensors"))
    floats = {name: x for name, x in arrays.items() if vf.isdtype(x.dtype, "real floating")}
    weights = {name: vf.asarray(x, dtype=vf.float32) for name, x in floats.items()}
    return weights, json.loads(Path(find(model, "config.json")).read_text())


def tokenizer(model: str) -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(find(model, "tokenizer.json"))
