#pragma once

// Losses, optimizers and checkpoints. See docs/training.md.

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "vkfuse/export.hpp"
#include "vkfuse/random.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

using NamedTensors = std::map<std::string, Tensor>;

namespace nn {

/// The mean of `-log_softmax(logits)` at `labels`. The classes lie along the last axis, and `labels` are
/// integers in the shape of the others.
VKFUSE_API Tensor cross_entropy(const Tensor& logits, const Tensor& labels);

/// The keyword arguments of `dropout`.
struct DropoutOptions {
  random::Generator* generator = nullptr;  ///< Default: `random::default_generator()`.
};

/// `x` with each element made zero with probability `p`, and the others divided by `1 - p`.
VKFUSE_API Tensor dropout(const Tensor& x, double p, const DropoutOptions& options = {});

}  // namespace nn

namespace optim {

/// What an optimizer remembers between steps.
struct State {
  std::int64_t steps = 0;
  NamedTensors moments;  ///< By their kind and their parameter's name, such as "first/w".
};

/// Stochastic gradient descent with momentum, as PyTorch's. Its settings may be changed between steps.
struct VKFUSE_API Sgd {
  double learning_rate = 1e-3;
  double momentum = 0;
  double weight_decay = 0;  ///< Times the parameter, it is added to the gradient.
  State state{};

  /// Rebinds each parameter, which then changes in place if no other handle holds it. `gradients` must have
  /// the same names, shapes and types; if not, nothing changes.
  void step(NamedTensors& parameters, const NamedTensors& gradients);
};

/// Adam with decoupled weight decay, as PyTorch's. The moments of 16-bit parameters are float32.
struct VKFUSE_API AdamW {
  double learning_rate = 1e-3;
  double beta1 = 0.9;
  double beta2 = 0.999;
  double eps = 1e-8;
  double weight_decay = 0.01;
  State state{};

  /// As `Sgd::step`.
  void step(NamedTensors& parameters, const NamedTensors& gradients);
};

}  // namespace optim

/// All that a run needs to go on exactly as if it had never stopped.
struct Checkpoint {
  NamedTensors parameters;
  optim::State optimizer{};
  random::Generator::State generator{};
};

/// Writes a safetensors file, in one step: after a failure it is as it was.
VKFUSE_API void save_checkpoint(const std::filesystem::path& file, const Checkpoint& checkpoint);
VKFUSE_API Checkpoint load_checkpoint(const std::filesystem::path& file,
                                      const Device& device = default_device());

}  // namespace vkfuse
