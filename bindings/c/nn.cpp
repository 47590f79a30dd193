// Parts of neural networks.

#include "vkfuse/nn.hpp"
#include "bindings/c/call.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

namespace {

/// The first `axes` of `given`, with `fallback` in place of zeros.
nn::Pair pair(const int64_t (&given)[2], nn::Pair fallback, int axes = 2) {
  const int64_t width = given[axes - 1];
  return {given[0] != 0 ? given[0] : fallback.height, width != 0 ? width : fallback.width};
}

nn::ConvTransposeOptions transpose_options(const vkfuse_conv_options* options, int axes) {
  const vkfuse_conv_options given = read_options(options);
  return {.bias = optional_tensor(given.bias),
          .stride = pair(given.stride, 1, axes),
          .padding = pair(given.padding, 0, axes),
          .output_padding = pair(given.output_padding, 0, axes),
          .dilation = pair(given.dilation, 1, axes),
          .groups = given.groups != 0 ? given.groups : 1};
}

nn::ConvOptions conv_options(const vkfuse_conv_options* options, int axes) {
  const nn::ConvTransposeOptions given = transpose_options(options, axes);
  if (given.output_padding.height != 0 || given.output_padding.width != 0) {
    refuse("output_padding is only for transposed convolutions");
  }
  return {.bias = given.bias,
          .stride = given.stride,
          .padding = given.padding,
          .dilation = given.dilation,
          .groups = given.groups};
}

}  // namespace

vkfuse_status vkfuse_nn_softmax(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_tensor* out) {
  return result(c, out, [&] { return nn::softmax(get(x), axis); });
}

vkfuse_status vkfuse_nn_log_softmax(vkfuse_context* c, vkfuse_tensor x, int64_t axis, vkfuse_tensor* out) {
  return result(c, out, [&] { return nn::log_softmax(get(x), axis); });
}

vkfuse_status vkfuse_nn_layer_norm(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                                   vkfuse_tensor weight, vkfuse_tensor bias, double eps, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return nn::layer_norm(get(x), {.weight = optional_tensor(weight),
                                   .bias = optional_tensor(bias),
                                   .eps = eps,
                                   .axes = to_axes(axes, count)});
  });
}

vkfuse_status vkfuse_nn_rms_norm(vkfuse_context* c, vkfuse_tensor x, const int64_t* axes, size_t count,
                                 vkfuse_tensor weight, vkfuse_tensor bias, double eps, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return nn::rms_norm(get(x), {.weight = optional_tensor(weight),
                                 .bias = optional_tensor(bias),
                                 .eps = eps,
                                 .axes = to_axes(axes, count)});
  });
}

vkfuse_status vkfuse_nn_gelu(vkfuse_context* c, vkfuse_tensor x, bool tanh_form, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return nn::gelu(get(x), {.form = tanh_form ? nn::GeluForm::Tanh : nn::GeluForm::Exact});
  });
}

vkfuse_status vkfuse_nn_silu(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out) {
  return result(c, out, [&] { return nn::silu(get(x)); });
}

vkfuse_status vkfuse_nn_relu(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out) {
  return result(c, out, [&] { return nn::relu(get(x)); });
}

vkfuse_status vkfuse_nn_conv1d(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor weight,
                               const vkfuse_conv_options* options, vkfuse_tensor* out) {
  return result(c, out, [&] { return nn::conv1d(get(x), get(weight), conv_options(options, 1)); });
}

vkfuse_status vkfuse_nn_conv2d(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor weight,
                               const vkfuse_conv_options* options, vkfuse_tensor* out) {
  return result(c, out, [&] { return nn::conv2d(get(x), get(weight), conv_options(options, 2)); });
}

vkfuse_status vkfuse_nn_conv_transpose1d(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor weight,
                                         const vkfuse_conv_options* options, vkfuse_tensor* out) {
  return result(c, out,
                [&] { return nn::conv_transpose1d(get(x), get(weight), transpose_options(options, 1)); });
}

vkfuse_status vkfuse_nn_conv_transpose2d(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor weight,
                                         const vkfuse_conv_options* options, vkfuse_tensor* out) {
  return result(c, out,
                [&] { return nn::conv_transpose2d(get(x), get(weight), transpose_options(options, 2)); });
}

vkfuse_status vkfuse_nn_max_pool2d(vkfuse_context* c, vkfuse_tensor x, int64_t height, int64_t width,
                                   const vkfuse_pool_options* options, vkfuse_tensor* out) {
  return result(c, out, [&] {
    const vkfuse_pool_options given = read_options(options);
    if (given.exclude_padding) refuse("exclude_padding is only for averages");
    return nn::max_pool2d(get(x), {height, width},
                          {.stride = pair(given.stride, {height, width}),
                           .padding = pair(given.padding, 0),
                           .dilation = pair(given.dilation, 1)});
  });
}

vkfuse_status vkfuse_nn_avg_pool2d(vkfuse_context* c, vkfuse_tensor x, int64_t height, int64_t width,
                                   const vkfuse_pool_options* options, vkfuse_tensor* out) {
  return result(c, out, [&] {
    const vkfuse_pool_options given = read_options(options);
    if (given.dilation[0] != 0 || given.dilation[1] != 0) refuse("an average has no dilation");
    return nn::avg_pool2d(get(x), {height, width},
                          {.stride = pair(given.stride, {height, width}),
                           .padding = pair(given.padding, 0),
                           .count_include_pad = !given.exclude_padding});
  });
}

vkfuse_status vkfuse_nn_resize(vkfuse_context* c, vkfuse_tensor x, int64_t height, int64_t width,
                               int32_t mode, bool align_corners, vkfuse_tensor* out) {
  return result(c, out, [&] {
    return nn::resize(get(x), {height, width},
                      {.mode = to_enum(mode, VKFUSE_RESIZE_NEAREST, nn::ResizeMode::Bilinear, "mode"),
                       .align_corners = align_corners});
  });
}

vkfuse_status vkfuse_nn_attention(vkfuse_context* c, vkfuse_tensor query, vkfuse_tensor key,
                                  vkfuse_tensor value, const vkfuse_attention_options* options,
                                  vkfuse_tensor* out) {
  return result(c, out, [&] {
    const vkfuse_attention_options given = read_options(options);
    return nn::attention(get(query), get(key), get(value),
                         {.mask = optional_tensor(given.mask),
                          .causal = given.causal,
                          .scale = given.has_scale ? std::optional(given.scale) : std::nullopt});
  });
}
