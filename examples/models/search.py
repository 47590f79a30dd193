"""Semantic search with a BERT sentence encoder: search.py QUERY [--documents FILE]"""

import argparse
from pathlib import Path
from typing import Any

import published
import vkfuse as vf

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DOCUMENTS = [
    "A cheetah chases its prey across the plain.",
    "Fusing kernels saves memory traffic on a graphics card.",
    "She simmered the tomatoes with garlic and basil.",
    "The orchestra tuned up before the concert.",
]


class Encoder:
    def __init__(self, weights: published.Weights, config: Any) -> None:
        self.w, self.config = dict(weights), config
        self.layers = [f"encoder.layer.{k}." for k in range(config["num_hidden_layers"])]
        for layer in self.layers:  # one product for the queries, keys and values
            for kind in ("weight", "bias"):
                parts = [
                    self.w.pop(f"{layer}attention.self.{name}.{kind}") for name in ("query", "key", "value")
                ]
                self.w[f"{layer}qkv.{kind}"] = vf.concat(parts)
        vf.eval(*self.w.values())

    def linear(self, x: vf.Tensor, name: str) -> vf.Tensor:
        return x @ self.w[name + ".weight"].T + self.w[name + ".bias"]

    def norm(self, x: vf.Tensor, name: str) -> vf.Tensor:
        weight, bias = self.w[name + ".LayerNorm.weight"], self.w[name + ".LayerNorm.bias"]
        return vf.nn.layer_norm(x, weight, bias, eps=self.config["layer_norm_eps"])

    def attend(self, x: vf.Tensor, mask: vf.Tensor, layer: str) -> vf.Tensor:
        packed = vf.reshape(
            self.linear(x, layer + "qkv"), (*x.shape[:2], 3, self.config["num_attention_heads"], -1)
        )
        query, key, value = vf.permute_dims(packed, (2, 0, 3, 1, 4))
        mixed = vf.nn.attention(query, key, value, mask=mask[:, None, None, :])
        return vf.reshape(vf.permute_dims(mixed, (0, 2, 1, 3)), x.shape)

    def __call__(self, tokens: vf.Tensor, mask: vf.Tensor) -> vf.Tensor:
        """Unit vectors for [sentences, length] tokens, of which `mask` marks the real ones."""
        x = (
            self.w["embeddings.word_embeddings.weight"][tokens]
            + self.w["embeddings.token_type_embeddings.weight"][0]
        )
        x = self.norm(x + self.w["embeddings.position_embeddings.weight"][: tokens.shape[1]], "embeddings")
        for layer in self.layers:
            x = self.norm(
                x + self.linear(self.attend(x, mask, layer), layer + "attention.output.dense"),
                layer + "attention.output",
            )
            x = self.norm(
                x
                + self.linear(
                    vf.nn.gelu(self.linear(x, layer + "intermediate.dense")), layer + "output.dense"
                ),
                layer + "output",
            )
        total = vf.sum(x * mask[..., None], axis=1)
        return total * vf.rsqrt(vf.sum(total * total, axis=-1, keepdims=True))


def tokenize(tokenizer: Any, texts: list[str]) -> tuple[vf.Tensor, vf.Tensor]:
    tokenizer.enable_padding()
    tokenizer.enable_truncation(256)
    encoded = tokenizer.encode_batch(texts)
    return vf.asarray([e.ids for e in encoded]), vf.asarray(
        [e.attention_mask for e in encoded], dtype=vf.bool
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("query", nargs="?", default="How do I make pasta sauce?")
    parser.add_argument("--documents", type=Path, help="a text file with one on each line")
    parser.add_argument("--model", default=MODEL, help="a name on Hugging Face, or a folder")
    arguments = parser.parse_args()
    documents = arguments.documents.read_text().splitlines() if arguments.documents else DOCUMENTS
    encoder, tokenizer = Encoder(*published.load(arguments.model)), published.tokenizer(arguments.model)

    texts = [arguments.query, *documents]
    vectors = vf.concat([encoder(*tokenize(tokenizer, texts[k : k + 32])) for k in range(0, len(texts), 32)])
    scores, places = vf.top_k(vectors[1:] @ vectors[0], min(5, len(documents)))
    for score, place in zip(scores.tolist(), places.tolist(), strict=True):
        print(f"{score:6.3f}  {documents[place]}")


if __name__ == "__main__":
    main()
