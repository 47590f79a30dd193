#pragma once

// The benchmark's programs, written from primitive operations as a user would write them; only the training
// step uses `nn`. The peers' are in bench/peers.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::bench {

/// Inline, so that the harness adds no heap allocation to those it counts.
using Results = absl::InlinedVector<Tensor, 4>;

namespace programs {

inline Results add(std::span<Tensor> in) { return {in[0] + in[1]}; }

inline Results gelu(std::span<Tensor> in) {
  const Tensor& x = in[0];
  return {0.5 * x * (1 + tanh(0.7978845608 * (x + 0.044715 * x * x * x)))};
}

/// The tenth step of training.
inline Results adam(std::span<Tensor> in) {
  Tensor& p = in[0];
  Tensor& m = in[1];
  Tensor& v = in[2];
  const Tensor& g = in[3];
  m = 0.9 * m + 0.1 * g;
  v = 0.999 * v + 0.001 * g * g;
  p -= 0.001 * (m / (1 - std::pow(0.9, 10))) / (sqrt(v / (1 - std::pow(0.999, 10))) + 1e-8);
  return {p, m, v};
}

/// Abramowitz and Stegun's formula 26.2.17.
inline Tensor normal_cdf(const Tensor& d) {
  const Tensor k = 1 / (1 + 0.2316419 * abs(d));
  const Tensor series =
      k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
  const Tensor tail = 0.3989422804 * exp(-0.5 * d * d) * series;
  return where(d > 0, 1 - tail, tail);
}

inline Results black_scholes(std::span<Tensor> in) {
  constexpr double kRate = 0.02;
  constexpr double kVolatility = 0.3;
  const Tensor& price = in[0];
  const Tensor& strike = in[1];
  const Tensor& years = in[2];
  const Tensor spread = kVolatility * sqrt(years);
  const Tensor d1 = (log(price / strike) + (kRate + 0.5 * kVolatility * kVolatility) * years) / spread;
  const Tensor n1 = normal_cdf(d1);
  const Tensor n2 = normal_cdf(d1 - spread);
  const Tensor discounted = strike * exp(-kRate * years);
  return {price * n1 - discounted * n2, discounted * (1 - n2) - price * (1 - n1)};
}

inline Results transpose_add(std::span<Tensor> in) { return {in[0] + matrix_transpose(in[1])}; }

inline Results stencil(std::span<Tensor> in) {
  const Tensor padded = pad(in[0], 1);
  const Slice before{0, -2};
  const Slice middle{1, -1};
  const Slice after{.start = 2};
  return {slice(padded, {before, middle}) + slice(padded, {after, middle}) + slice(padded, {middle, before}) +
          slice(padded, {middle, after}) - 4 * slice(padded, {middle, middle})};
}

inline Results sum(std::span<Tensor> in) { return {vkfuse::sum(in[0])}; }

inline Results column_stats(std::span<Tensor> in) { return {mean(in[0], {0}), var(in[0], {0})}; }

inline Results softmax(std::span<Tensor> in) {
  const Tensor e = exp(in[0] - max(in[0], {-1}, {.keepdims = true}));
  return {e / vkfuse::sum(e, {-1}, {.keepdims = true})};
}

inline Results layer_norm(std::span<Tensor> in) {
  const Tensor centered = in[0] - mean(in[0], {-1}, {.keepdims = true});
  const Tensor variance = mean(centered * centered, {-1}, {.keepdims = true});
  return {centered / sqrt(variance + 1e-5) * in[1] + in[2]};
}

/// Also serves `matvec`.
inline Results matmul(std::span<Tensor> in) { return {vkfuse::matmul(in[0], in[1])}; }

inline Results linear_gelu(std::span<Tensor> in) {
  Tensor linear = vkfuse::matmul(in[0], in[1]) + in[2];
  return gelu({&linear, 1});
}

inline Results tiny_chain(std::span<Tensor> in) {
  Tensor x = in[0];
  for (int step = 0; step < 50; ++step) x = tanh(x * in[1]);
  return {x};
}

/// `x @ weights[0] + weights[1]`.
inline Tensor linear(const Tensor& x, std::span<const Tensor> weights) {
  return vkfuse::matmul(x, weights[0]) + weights[1];
}

/// The queries, keys and values of `x`, [..., length, width], each as [..., heads, length, depth].
inline std::vector<Tensor> split_heads(const Tensor& x, std::span<const Tensor> weights, std::int64_t heads) {
  const std::int64_t length = x.shape()[x.ndim() - 2];
  const std::int64_t width = x.shape()[x.ndim() - 1];
  return unstack(
      permute_dims(reshape(linear(x, weights), {-1, length, 3, heads, width / heads}), {2, 0, 3, 1, 4}));
}

inline constexpr std::size_t kLayerWeights = 12;

/// A post-norm transformer layer.
inline Tensor encoder_layer(Tensor x, std::span<const Tensor> w) {
  const auto call = [](Results (*program)(std::span<Tensor>), auto... inputs) {
    std::array<Tensor, sizeof...(inputs)> all = {std::move(inputs)...};
    return program(all)[0];
  };
  const std::vector<Tensor> qkv = split_heads(x, w, 12);
  const Tensor weights = call(softmax, vkfuse::matmul(qkv[0], matrix_transpose(qkv[1])) / std::sqrt(32.0));
  const Tensor mixed = reshape(permute_dims(vkfuse::matmul(weights, qkv[2]), {0, 2, 1, 3}), x.shape());
  x = call(layer_norm, x + linear(mixed, w.subspan(2)), w[4], w[5]);
  return call(layer_norm, x + linear(call(gelu, linear(x, w.subspan(6))), w.subspan(8)), w[10], w[11]);
}

inline Results encoder(std::span<Tensor> in) {
  Tensor x = in[0];
  for (std::size_t at = 1; at < in.size(); at += kLayerWeights) x = encoder_layer(x, in.subspan(at));
  return {x};
}

/// Of a causal transformer, whose parameters are two embeddings, the output's weights, and its layers'.
inline Tensor language_loss(const std::vector<Tensor>& p, const Tensor& tokens, const Tensor& labels) {
  Tensor x = take(p[0], tokens, 0) + p[1];
  for (std::size_t at = 3; at < p.size(); at += kLayerWeights) {
    const std::span<const Tensor> w = std::span(p).subspan(at);
    const std::vector<Tensor> qkv = split_heads(x, w, 4);
    const Tensor mixed = permute_dims(nn::attention(qkv[0], qkv[1], qkv[2], {.causal = true}), {0, 2, 1, 3});
    x = nn::layer_norm(x + linear(reshape(mixed, x.shape()), w.subspan(2)), {w[4], w[5]});
    x = nn::layer_norm(x + linear(nn::gelu(linear(x, w.subspan(6)), {nn::GeluForm::Tanh}), w.subspan(8)),
                       {w[10], w[11]});
  }
  return nn::cross_entropy(vkfuse::matmul(x, p[2]), labels);
}

/// The loss, its gradient and `adam`. After the tokens and labels come the parameters, then their first
/// moments and their second. Returns the loss, and the first moment of the first parameter, which all the
/// backward pass leads to.
inline Results train_step(std::span<Tensor> in) {
  const std::size_t count = (in.size() - 2) / 3;
  const std::span<Tensor> state = in.subspan(2);
  const auto [loss, gradients] = value_and_grad(language_loss)(
      std::vector(state.begin(), state.begin() + static_cast<std::ptrdiff_t>(count)), astype(in[0], int32),
      astype(in[1], int32));
  for (std::size_t k = 0; k < count; ++k) {
    std::array<Tensor, 4> step = {state[k], state[count + k], state[(2 * count) + k], gradients[k]};
    const Results next = adam(step);
    for (std::size_t part = 0; part < 3; ++part) state[(part * count) + k] = next[part];
  }
  return {loss, state[count]};
}

}  // namespace programs

}  // namespace vkfuse::bench
