#pragma once

// Parts of neural networks. 16-bit floats are computed in float32 and rounded once. Integers give float32,
// except in `relu`.

#include <cstdint>
#include <optional>

#include "vkfuse/axes.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse::nn {

/// `exp(x)` over its sum along `axis`, without overflow. Elements of -inf give 0, unless all are: then NaN.
VKFUSE_API Tensor softmax(const Tensor& x, std::int64_t axis = -1);
/// The logarithm of `softmax`, which stays finite where that underflows.
VKFUSE_API Tensor log_softmax(const Tensor& x, std::int64_t axis = -1);

/// The keyword arguments of `layer_norm` and `rms_norm`. A wider weight or bias widens the result.
struct NormOptions {
  std::optional<Tensor> weight = std::nullopt;  ///< Multiplies the result. Must broadcast to `x`.
  std::optional<Tensor> bias = std::nullopt;    ///< Is added after that. Must broadcast to `x`.
  double eps = 1e-5;                            ///< Is added under the square root. Not negative.
  Axes axes = {-1};                             ///< The axes to normalize over.
};

/// `(x - mean(x)) / sqrt(var(x) + eps) * weight + bias`.
VKFUSE_API Tensor layer_norm(const Tensor& x, const NormOptions& options = {});
/// `x / sqrt(mean(x * x) + eps) * weight + bias`.
VKFUSE_API Tensor rms_norm(const Tensor& x, const NormOptions& options = {});

/// How `gelu` computes the normal distribution function.
enum class GeluForm : std::uint8_t {
  Exact,  ///< `(1 + erf(x / sqrt(2))) / 2`.
  Tanh,   ///< `(1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x * x * x))) / 2`.
};

/// The keyword arguments of `gelu`.
struct GeluOptions {
  GeluForm form = GeluForm::Exact;
};

/// `x` times the standard normal distribution function of `x`.
VKFUSE_API Tensor gelu(const Tensor& x, const GeluOptions& options = {});
/// `x * sigmoid(x)`.
VKFUSE_API Tensor silu(const Tensor& x);
/// `maximum(x, 0)`, in the type of `x`.
VKFUSE_API Tensor relu(const Tensor& x);

}  // namespace vkfuse::nn
