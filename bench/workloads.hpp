#pragma once

// The benchmark's programs, written from primitive operations as a user would write them. The tests include
// this file too. To add one, write a function and a row of `workloads()`.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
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

}  // namespace programs

/// Uniform random float32 values.
struct Input {
  Shape shape;
  float low = -1;
  float high = 1;

  [[nodiscard]] std::size_t size() const {
    std::size_t count = 1;
    for (const std::int64_t length : shape) count *= static_cast<std::size_t>(length);
    return count;
  }
};

struct Workload {
  std::string name;
  Results (*run)(std::span<Tensor> inputs);  ///< May rebind its inputs.
  std::vector<Input> inputs;
  std::uint64_t max_dispatches = 1;  ///< Under the CPU schedules.
  bool in_place = false;             ///< Must allocate no buffer.
};

inline const std::vector<Workload>& workloads() {
  static const std::vector<Workload> kWorkloads = [] {
    const Shape flat = {1 << 22};
    const Shape square = {2048, 2048};
    const Shape rows = {4096, 1024};
    const Shape row = {1024};
    const Shape tiny = {256};
    return std::vector<Workload>{
        {"add", programs::add, {{flat}, {flat}}},
        {"gelu", programs::gelu, {{flat, -4, 4}}},
        {"adam", programs::adam, {{flat}, {flat}, {flat, 0.01F, 1}, {flat}}, 1, true},
        {"black_scholes", programs::black_scholes, {{flat, 5, 30}, {flat, 1, 100}, {flat, 0.25F, 10}}},
        {"transpose_add", programs::transpose_add, {{square}, {square}}},
        {"stencil", programs::stencil, {{square}}},
        {"sum", programs::sum, {{flat, 0, 1}}, 2},
        {"column_stats", programs::column_stats, {{rows, 0, 1}}, 3},
        {"softmax", programs::softmax, {{rows, -4, 4}}},
        {"layer_norm", programs::layer_norm, {{rows}, {row}, {row}}},
        {"matmul", programs::matmul, {{{512, 512}}, {{512, 512}}}},
        {"matvec", programs::matmul, {{{4096, 4096}}, {Shape{4096}}}},
        {"linear_gelu", programs::linear_gelu, {{{128, 768}}, {{768, 3072}, -0.1F, 0.1F}, {Shape{3072}}}},
        {"tiny_chain", programs::tiny_chain, {{tiny}, {tiny, 0.5F, 1.5F}}, 2},
    };
  }();
  return kWorkloads;
}

inline const Workload& find_workload(std::string_view name) {
  const auto found = std::ranges::find(workloads(), name, &Workload::name);
  if (found == workloads().end())
    throw std::invalid_argument("there is no workload named " + std::string(name));
  return *found;
}

/// Tensors' elements on the host.
using HostArrays = std::vector<std::vector<float>>;

/// The same values on every call.
inline HostArrays draw_inputs(const Workload& workload) {
  std::mt19937 engine;
  HostArrays arrays;
  for (const Input& input : workload.inputs) {
    for (float& value : arrays.emplace_back(input.size())) {
      value = input.low + (input.high - input.low) * 0x1p-24F * static_cast<float>(engine() >> 8U);
    }
  }
  return arrays;
}

inline std::vector<Tensor> upload_inputs(const Workload& workload, const HostArrays& arrays,
                                         const Device& device) {
  std::vector<Tensor> tensors;
  tensors.reserve(arrays.size());
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    tensors.push_back(asarray(arrays[k], workload.inputs[k].shape, device));
  }
  return tensors;
}

/// For the null backend, which never looks at values.
inline std::vector<Tensor> zero_inputs(const Workload& workload, const Device& device) {
  HostArrays arrays;
  for (const Input& input : workload.inputs) arrays.emplace_back(input.size());
  return upload_inputs(workload, arrays, device);
}

}  // namespace vkfuse::bench
