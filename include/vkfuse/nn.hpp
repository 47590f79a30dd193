#pragma once

// Parts of neural networks. 16-bit floats are computed in float32 and rounded once. Integers give float32,
// except in `relu` and where noted.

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

/// A setting for the height and the width of an image: `2` for both, or `{2, 1}`. A signal takes one value.
struct Pair {
  constexpr Pair(std::int64_t both) : height(both), width(both) {}
  constexpr Pair(std::int64_t rows, std::int64_t columns) : height(rows), width(columns) {}

  std::int64_t height;
  std::int64_t width;
};

/// The keyword arguments of `conv1d` and `conv2d`.
struct ConvOptions {
  std::optional<Tensor> bias = std::nullopt;  ///< `[out_channels]`, added to the result.
  Pair stride = 1;
  Pair padding = 0;  ///< Zeros on each side.
  Pair dilation = 1;
  std::int64_t groups = 1;  ///< Divides both numbers of channels.
};

/// PyTorch's convolution (a cross-correlation) of `x`, `[batch, channels, height, width]`, with `weight`,
/// `[out_channels, channels / groups, kernel_height, kernel_width]`.
VKFUSE_API Tensor conv2d(const Tensor& x, const Tensor& weight, const ConvOptions& options = {});
/// The same on `[batch, channels, length]` and `[out_channels, channels / groups, kernel_length]`.
VKFUSE_API Tensor conv1d(const Tensor& x, const Tensor& weight, const ConvOptions& options = {});

/// The keyword arguments of `conv_transpose1d` and `conv_transpose2d`.
struct ConvTransposeOptions {
  std::optional<Tensor> bias = std::nullopt;  ///< `[out_channels]`, added to the result.
  Pair stride = 1;
  Pair padding = 0;         ///< Is cut from each side of the result.
  Pair output_padding = 0;  ///< Lengthens the result at its end. Less than the stride or the dilation.
  Pair dilation = 1;
  std::int64_t groups = 1;
};

/// The transpose of `conv2d`. `weight` is `[channels, out_channels / groups, kernel_height, kernel_width]`.
VKFUSE_API Tensor conv_transpose2d(const Tensor& x, const Tensor& weight,
                                   const ConvTransposeOptions& options = {});
/// The transpose of `conv1d`. `weight` is `[channels, out_channels / groups, kernel_length]`.
VKFUSE_API Tensor conv_transpose1d(const Tensor& x, const Tensor& weight,
                                   const ConvTransposeOptions& options = {});

/// The keyword arguments of `max_pool2d`.
struct MaxPoolOptions {
  std::optional<Pair> stride = std::nullopt;  ///< The window's size, if left out.
  Pair padding = 0;                           ///< On each side; at most half the window.
  Pair dilation = 1;
};

/// The largest element of each window over the last two axes, in the type of `x`. NaN wins.
VKFUSE_API Tensor max_pool2d(const Tensor& x, Pair window, const MaxPoolOptions& options = {});

/// The keyword arguments of `avg_pool2d`.
struct AvgPoolOptions {
  std::optional<Pair> stride = std::nullopt;  ///< The window's size, if left out.
  Pair padding = 0;                           ///< Zeros on each side; at most half the window.
  bool count_include_pad = true;              ///< Whether those zeros count in the mean.
};

/// The mean of each window over the last two axes.
VKFUSE_API Tensor avg_pool2d(const Tensor& x, Pair window, const AvgPoolOptions& options = {});

/// How `resize` finds a value between pixels.
enum class ResizeMode : std::uint8_t {
  Nearest,   ///< Pixel `floor(i * old / new)`, in the type of `x`.
  Bilinear,  ///< Interpolates between four pixels, without antialiasing.
};

/// The keyword arguments of `resize`.
struct ResizeOptions {
  ResizeMode mode = ResizeMode::Nearest;
  bool align_corners = false;  ///< Bilinear only: lines up the centres of the corner pixels, not their edges.
};

/// `x` with its last two axes resampled to `size`, as PyTorch's `interpolate` does.
VKFUSE_API Tensor resize(const Tensor& x, Pair size, const ResizeOptions& options = {});

/// The keyword arguments of `attention`.
struct AttentionOptions {
  /// Broadcasts to `[..., heads, queries, keys]`. A bool mask keeps the keys where it is true; a float mask
  /// is added to the scaled scores.
  std::optional<Tensor> mask = std::nullopt;
  /// Query `i` sees the keys up to `i + keys - queries`: the queries are the last positions, as with a cache.
  bool causal = false;
  std::optional<double> scale = std::nullopt;  ///< `1 / sqrt(depth)`, if left out.
};

/// `softmax(query @ key.mT * scale + mask) @ value` in one kernel, which never stores the scores. `query` is
/// `[..., heads, queries, depth]`, `key` is `[..., key_heads, keys, depth]` and `value` is
/// `[..., key_heads, keys, value_depth]`. Each key head serves `heads / key_heads` neighbouring query heads.
/// A hidden key has no effect, even if it or its value is NaN, and a query that sees no key gives zeros.
VKFUSE_API Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value,
                            const AttentionOptions& options = {});

}  // namespace vkfuse::nn
