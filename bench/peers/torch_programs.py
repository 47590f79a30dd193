"""The programs of ../programs.hpp, for PyTorch and IREE. `built_in` chooses PyTorch's own functions."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

LAYER_WEIGHTS = 12
HAS_BUILT_IN = {
    "gelu",
    "adam",
    "softmax",
    "layer_norm",
    "linear_gelu",
    "column_stats",
    "stencil",
    "encoder",
    "train_step",
}


class Programs:
    def __init__(self, built_in: bool) -> None:
        self.built_in = built_in

    def find(self, name: str) -> Callable[..., Sequence[Tensor]]:
        method = getattr(self, "matmul" if name == "matvec" else name)
        return lambda *inputs: (results,) if isinstance(results := method(*inputs), Tensor) else results

    def add(self, a: Tensor, b: Tensor) -> Tensor:
        return a + b

    def gelu(self, x: Tensor) -> Tensor:
        if self.built_in:
            return functional.gelu(x, approximate="tanh")
        return 0.5 * x * (1 + torch.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))

    def adam(self, p: Tensor, m: Tensor, v: Tensor, g: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        if self.built_in:
            torch._fused_adam_(
                [p],
                [g],
                [m],
                [v],
                [],
                [torch.tensor(10.0)],
                lr=1e-3,
                beta1=0.9,
                beta2=0.999,
                weight_decay=0,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )
            return p, m, v
        m = 0.9 * m + 0.1 * g
        v = 0.999 * v + 0.001 * g * g
        return p - 0.001 * (m / (1 - 0.9**10)) / (torch.sqrt(v / (1 - 0.999**10)) + 1e-8), m, v

    def normal_cdf(self, d: Tensor) -> Tensor:
        k = 1 / (1 + 0.2316419 * abs(d))
        series = k * (
            0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)))
        )
        tail = 0.3989422804 * torch.exp(-0.5 * d * d) * series
        return torch.where(d > 0, 1 - tail, tail)

    def black_scholes(self, price: Tensor, strike: Tensor, years: Tensor) -> tuple[Tensor, Tensor]:
        spread = 0.3 * torch.sqrt(years)
        d1 = (torch.log(price / strike) + 0.065 * years) / spread
        n1, n2, discounted = (
            self.normal_cdf(d1),
            self.normal_cdf(d1 - spread),
            strike * torch.exp(-0.02 * years),
        )
        return price * n1 - discounted * n2, discounted * (1 - n2) - price * (1 - n1)

    def transpose_add(self, a: Tensor, b: Tensor) -> Tensor:
        return a + b.T

    def stencil(self, x: Tensor) -> Tensor:
        if self.built_in:
            return functional.conv2d(
                x[None], torch.tensor([[[[0.0, 1, 0], [1, -4, 1], [0, 1, 0]]]]), padding=1
            )
        p = functional.pad(x, (1, 1, 1, 1))
        return p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] - 4 * p[1:-1, 1:-1]

    def sum(self, x: Tensor) -> Tensor:
        return x.sum()

    def column_stats(self, x: Tensor) -> Sequence[Tensor]:
        if self.built_in:
            return tuple(reversed(torch.var_mean(x, 0, correction=0)))
        mean = x.mean(0)
        return mean, (x - mean).square().mean(0)

    def softmax(self, x: Tensor) -> Tensor:
        if self.built_in:
            return x.softmax(-1)
        e = torch.exp(x - x.amax(-1, keepdim=True))
        return e / e.sum(-1, keepdim=True)

    def layer_norm(self, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        if self.built_in:
            return functional.layer_norm(x, weight.shape, weight, bias)
        centered = x - x.mean(-1, keepdim=True)
        return centered / torch.sqrt((centered * centered).mean(-1, keepdim=True) + 1e-5) * weight + bias

    def matmul(self, a: Tensor, b: Tensor) -> Tensor:
        return a @ b

    def linear(self, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return functional.linear(x, weight.T, bias) if self.built_in else x @ weight + bias

    def linear_gelu(self, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return self.gelu(self.linear(x, weight, bias))

    def tiny_chain(self, x: Tensor, y: Tensor) -> Tensor:
        for _ in range(50):
            x = torch.tanh(x * y)
        return x

    def layers(self, x: Tensor, weights: Sequence[Tensor], heads: int, causal: bool) -> Tensor:
        length, width = x.shape[-2:]
        for at in range(0, len(weights), LAYER_WEIGHTS):
            w = weights[at:]
            q, k, v = (
                self.linear(x, *w[:2]).reshape(-1, length, 3, heads, width // heads).permute(2, 0, 3, 1, 4)
            )
            if self.built_in:
                mixed = functional.scaled_dot_product_attention(q, k, v, is_causal=causal)
            else:
                scores = q @ k.mT / math.sqrt(width // heads)
                mixed = (
                    self.softmax(
                        scores + torch.full((length, length), -math.inf).triu(1) if causal else scores
                    )
                    @ v
                )
            x = self.layer_norm(x + self.linear(mixed.transpose(1, 2).reshape(x.shape), *w[2:4]), *w[4:6])
            x = self.layer_norm(x + self.linear(self.linear_gelu(x, *w[6:8]), *w[8:10]), *w[10:12])
        return x

    def encoder(self, x: Tensor, *weights: Tensor) -> Tensor:
        return self.layers(x, weights, 12, False)

    def train_step(self, tokens: Tensor, labels: Tensor, *state: Tensor) -> Sequence[Tensor]:
        """The loss, the first parameter's first moment, and all the rest that changed."""

        def loss_of(p: Sequence[Tensor]) -> Tensor:
            logits = self.layers(p[0][tokens.long()] + p[1], p[3:], 4, True) @ p[2]
            return functional.cross_entropy(logits.flatten(0, 1), labels.long().flatten())

        count = len(state) // 3
        gradients, loss = torch.func.grad_and_value(loss_of)(state[:count])
        updated = [
            self.adam(state[k], state[count + k], state[2 * count + k], g.contiguous())
            for k, g in enumerate(gradients)
        ]
        return loss, updated[0][1], *(x for three in updated for x in three)
