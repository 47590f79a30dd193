"""Greedy text generation with GPT-2 and a key-value cache: generate.py PROMPT"""

import argparse
from collections.abc import Iterator
from typing import Any

import published
import vkfuse as vf

MODEL = "openai-community/gpt2"
PROMPT = "The history of computing began"


class Gpt2:
    def __init__(self, weights: published.Weights, config: Any) -> None:
        self.w = {name.removeprefix("transformer."): x for name, x in weights.items()}
        self.config = config

    def linear(self, x: vf.Tensor, name: str) -> vf.Tensor:
        return x @ self.w[name + ".weight"] + self.w[name + ".bias"]

    def norm(self, x: vf.Tensor, name: str) -> vf.Tensor:
        return vf.nn.layer_norm(
            x, self.w[name + ".weight"], self.w[name + ".bias"], eps=self.config["layer_norm_epsilon"]
        )

    def attend(self, x: vf.Tensor, layer: str, cache: vf.Tensor, start: int) -> vf.Tensor:
        packed = vf.reshape(self.linear(x, layer + "attn.c_attn"), (len(x), 3, self.config["n_head"], -1))
        packed = vf.permute_dims(packed, (1, 2, 0, 3))
        end = start + len(x)
        cache[:, :, start:end] = packed[1:]  # in place, since nothing else holds the old value
        mixed = vf.nn.attention(packed[0], cache[0, :, :end], cache[1, :, :end], causal=True)
        return self.linear(vf.reshape(vf.permute_dims(mixed, (1, 0, 2)), x.shape), layer + "attn.c_proj")

    def logits(self, tokens: vf.Tensor, caches: list[vf.Tensor], start: int) -> vf.Tensor:
        """For the token after `tokens`, which begin at position `start`."""
        x = self.w["wte.weight"][tokens] + self.w["wpe.weight"][start : start + len(tokens)]
        for number, cache in enumerate(caches):
            layer = f"h.{number}."
            x = x + self.attend(self.norm(x, layer + "ln_1"), layer, cache, start)
            x = x + self.linear(
                vf.nn.gelu(self.linear(self.norm(x, layer + "ln_2"), layer + "mlp.c_fc"), form="tanh"),
                layer + "mlp.c_proj",
            )
        return self.w["wte.weight"] @ self.norm(x[-1], "ln_f")

    def generate(self, prompt: list[int], count: int) -> Iterator[int]:
        device, heads, length = self.w["wte.weight"].device, self.config["n_head"], len(prompt) + count
        if not prompt or length > self.config["n_positions"]:
            raise ValueError(
                f"the prompt must not be empty, nor over {self.config['n_positions']} tokens with the rest"
            )
        shape = (2, heads, length, self.config["n_embd"] // heads)
        caches = [vf.zeros(shape, device=device) for _ in range(self.config["n_layer"])]
        tokens, start = prompt, 0
        for _ in range(count):
            best = vf.argmax(self.logits(vf.asarray(tokens, device=device), caches, start))
            tokens, start = [int(best)], start + len(tokens)
            yield tokens[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prompt", nargs="?", default=PROMPT)
    parser.add_argument("--tokens", type=int, default=50)
    parser.add_argument("--model", default=MODEL, help="a name on Hugging Face, or a folder")
    arguments = parser.parse_args()
    model, tokenizer = Gpt2(*published.load(arguments.model)), published.tokenizer(arguments.model)
    print(arguments.prompt, end="")
    for token in model.generate(tokenizer.encode(arguments.prompt).ids, arguments.tokens):
        print(tokenizer.decode([token]), end="", flush=True)
    print()


if __name__ == "__main__":
    main()
