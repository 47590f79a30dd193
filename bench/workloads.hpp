#pragma once

// The benchmark's programs with their inputs. The tests include this file too.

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

#include "bench/programs.hpp"

namespace vkfuse::bench {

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

/// The weights of transformer layers, in the order that the programs take them.
inline void add_layers(std::vector<Input>& inputs, int layers, std::int64_t width) {
  const auto add = [&](const Shape& weight, float low, float high) {
    inputs.push_back({weight, low, high});
    inputs.push_back({{weight[weight.size() - 1]}, -0.1F, 0.1F});
  };
  for (int layer = 0; layer < layers; ++layer) {
    add({width, 3 * width}, -0.1F, 0.1F);
    add({width, width}, -0.1F, 0.1F);
    add({width}, 0.5F, 1.5F);
    add({width, 4 * width}, -0.1F, 0.1F);
    add({4 * width, width}, -0.05F, 0.05F);
    add({width}, 0.5F, 1.5F);
  }
}

inline std::vector<Input> encoder_inputs() {
  std::vector<Input> inputs = {{{128, 384}}};
  add_layers(inputs, 6, 384);
  return inputs;
}

/// Eight sequences of 64 tokens from 96, and a width of 128.
inline std::vector<Input> training_inputs() {
  std::vector<Input> parameters = {{{96, 128}}, {{64, 128}}, {{128, 96}, -0.1F, 0.1F}};
  add_layers(parameters, 2, 128);
  std::vector<Input> inputs = {{{8, 64}, 0, 95.5F}, {{8, 64}, 0, 95.5F}};
  inputs.insert(inputs.end(), parameters.begin(), parameters.end());
  for (const Input& parameter : parameters) inputs.push_back({parameter.shape, 0, 0});
  for (const Input& parameter : parameters) inputs.push_back({parameter.shape, 0.01F, 0.02F});
  return inputs;
}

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
        {"encoder", programs::encoder, encoder_inputs(), 60},
        {"train_step", programs::train_step, training_inputs(), 200},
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

/// With the first axis of its first input, and every other of that length, `scale` times as long.
inline Workload scaled(Workload workload, double scale) {
  const std::int64_t length = workload.inputs[0].shape[0];
  const auto longer = std::max<std::int64_t>(std::llround(scale * static_cast<double>(length)), 1);
  for (Input& input : workload.inputs) {
    std::vector<std::int64_t> lengths(input.shape.begin(), input.shape.end());
    std::ranges::replace(lengths, length, longer);
    input.shape = Shape(lengths);
  }
  return workload;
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
