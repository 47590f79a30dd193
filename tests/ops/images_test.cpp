// Convolution, pooling and resizing, against their definitions as plain loops.

#include <array>
#include <cmath>

#include "tests/support/checks.hpp"
#include "vkfuse/testing.hpp"

namespace vkfuse::test {
namespace {

using Position = std::array<std::int64_t, 4>;

void for_each(const Shape& shape, const std::function<void(const Position&)>& visit) {
  for (std::int64_t k = 0; k < shape[0] * shape[1] * shape[2] * shape[3]; ++k) {
    visit({k / shape[3] / shape[2] / shape[1], k / shape[3] / shape[2] % shape[1], k / shape[3] % shape[2],
           k % shape[3]});
  }
}

/// Null outside the image.
double* at(HostTensor& x, const Position& p) {
  if (p[2] < 0 || p[2] >= x.shape[2] || p[3] < 0 || p[3] >= x.shape[3]) return nullptr;
  return &x.values[(((((p[0] * x.shape[1]) + p[1]) * x.shape[2]) + p[2]) * x.shape[3]) + p[3]];
}

HostTensor filled(const Shape& shape, double value = 0) {
  return {float32, shape, std::vector<double>(shape[0] * shape[1] * shape[2] * shape[3], value)};
}

void check_equal(const Tensor& actual, const HostTensor& expected) {
  CHECK_THAT(actual, Matches(float32, expected.shape, expected.values, {.ulps = 4, .absolute = 3e-5}));
}

nn::Pair any_pair(Random& random, int low, int high) {
  return {random.integer(low, high), random.integer(low, high)};
}

TEST_CASE("convolutions and their transposes follow their definitions") {
  Random random(GENERATE(1, 2, 3, 4, 5, 6, 7, 8));
  const nn::ConvOptions o{.stride = any_pair(random, 1, 3),
                          .padding = any_pair(random, 0, 2),
                          .dilation = any_pair(random, 1, 2),
                          .groups = random.integer(1, 3)};
  const Shape kernel{o.groups * random.pick({1, 2, 9}), random.integer(1, 4), random.integer(1, 3),
                     random.integer(1, 4)};
  HostTensor w = random_values(kernel, float32, random);
  HostTensor x =
      random_values({random.integer(1, 2), kernel[1] * o.groups, random.integer(5, 9), random.integer(7, 21)},
                    float32, random);
  const std::int64_t spare_rows =
      x.shape[2] + (2 * o.padding.height) - (o.dilation.height * (kernel[2] - 1)) - 1;
  const std::int64_t spare_columns =
      x.shape[3] + (2 * o.padding.width) - (o.dilation.width * (kernel[3] - 1)) - 1;
  HostTensor y = filled(
      {x.shape[0], kernel[0], (spare_rows / o.stride.height) + 1, (spare_columns / o.stride.width) + 1});
  HostTensor dy = random_values(y.shape, float32, random);
  HostTensor dx = filled(x.shape);
  for_each(y.shape, [&](const Position& p) {
    for_each({1, kernel[1], kernel[2], kernel[3]}, [&](const Position& k) {
      const Position source{p[0], (p[1] / (kernel[0] / o.groups) * kernel[1]) + k[1],
                            (p[2] * o.stride.height) - o.padding.height + (k[2] * o.dilation.height),
                            (p[3] * o.stride.width) - o.padding.width + (k[3] * o.dilation.width)};
      if (at(x, source) == nullptr) return;
      *at(y, p) += *at(x, source) * *at(w, {p[1], k[1], k[2], k[3]});
      *at(dx, source) += *at(dy, p) * *at(w, {p[1], k[1], k[2], k[3]});
    });
  });
  CAPTURE(x.shape, kernel, y.shape);
  for (const Device& device : {test_device(), reference_device()}) {
    check_equal(nn::conv2d(upload(x, device), upload(w, device), o), y);
    const nn::Pair rest{spare_rows % o.stride.height, spare_columns % o.stride.width};
    check_equal(nn::conv_transpose2d(upload(dy, device), upload(w, device),
                                     {{}, o.stride, o.padding, rest, o.dilation, o.groups}),
                dx);
  }
}

TEST_CASE("signals convolve as images of one row") {
  const Device device = test_device();
  const Tensor x = reshape(ramp({4}, device), {1, 1, 4});
  const Tensor w = asarray({1.0F, 10.0F}, {1, 1, 2}, device);
  const Tensor bias = asarray({0.5F}, device);
  CHECK_THAT(nn::conv1d(x, w, {.bias = bias, .stride = 2, .padding = 1}),
             Matches(float32, {1, 1, 3}, {0.5, 21.5, 3.5}));
  CHECK_THAT(nn::conv_transpose1d(x, w, {.bias = bias, .stride = 2, .padding = 1}),
             Matches(float32, {1, 1, 6}, {0.5, 1.5, 10.5, 2.5, 20.5, 3.5}));
}

TEST_CASE("a convolution stores no unfolded copy, and takes batch norm, a residual and ReLU along",
          "[host]") {
  const Device device = null_device({.emulate = GENERATE(Emulate::None, Emulate::Gpu)});
  const Tensor x = random_tensor({1, 16, 28, 28}, float32, device);
  const Tensor w = random_tensor({16, 16, 3, 3}, float32, device);
  const Tensor scale = random_tensor({16, 1, 1}, float32, device);
  const Stats cost = testing::count(
      [&] { return nn::relu((nn::conv2d(x, w, {.padding = 1}) * scale) + scale + x); }, device);
  CHECK(cost.kernels == 1);
  CHECK(cost.allocated_bytes == x.size() * sizeof(float));
}

TEST_CASE("pooling follows its definition") {
  Random random(GENERATE(1, 2, 3, 4));
  HostTensor x = random_values({2, 3, random.integer(5, 9), random.integer(5, 19)}, float32, random);
  const nn::Pair window = any_pair(random, 2, 4);
  const nn::Pair stride = any_pair(random, 1, 3);
  const nn::Pair padding = any_pair(random, 0, 1);
  const Shape shape{2, 3, ((x.shape[2] + (2 * padding.height) - window.height) / stride.height) + 1,
                    ((x.shape[3] + (2 * padding.width) - window.width) / stride.width) + 1};
  HostTensor greatest = filled(shape, -kInf);
  HostTensor padded_mean = filled(shape);
  HostTensor mean = filled(shape);
  for_each(shape, [&](const Position& p) {
    double total = 0;
    int count = 0;
    for_each({1, 1, window.height, window.width}, [&](const Position& k) {
      const double* value = at(x, {p[0], p[1], (p[2] * stride.height) - padding.height + k[2],
                                   (p[3] * stride.width) - padding.width + k[3]});
      if (value == nullptr) return;
      *at(greatest, p) = std::max(*at(greatest, p), *value);
      total += *value;
      ++count;
    });
    *at(padded_mean, p) = total / static_cast<double>(window.height * window.width);
    *at(mean, p) = total / count;
  });
  const Tensor image = upload(x, test_device());
  check_equal(nn::max_pool2d(image, window, {.stride = stride, .padding = padding}), greatest);
  check_equal(nn::avg_pool2d(image, window, {.stride = stride, .padding = padding}), padded_mean);
  check_equal(
      nn::avg_pool2d(image, window, {.stride = stride, .padding = padding, .count_include_pad = false}),
      mean);
}

TEST_CASE("resizing picks and blends pixels as PyTorch does") {
  const Tensor x = asarray({0.0F, 4.0F, 8.0F, 12.0F}, {2, 2}, test_device());
  constexpr nn::ResizeMode kBilinear = nn::ResizeMode::Bilinear;
  CHECK_THAT(nn::resize(x, {3, 3}), Matches(float32, {3, 3}, {0, 0, 4, 0, 0, 4, 8, 8, 12}));
  CHECK_THAT(nn::resize(x, {1, 4}, {.mode = kBilinear}), Matches(float32, {1, 4}, {4, 5, 7, 8}, {.ulps = 2}));
  CHECK_THAT(nn::resize(x, {3, 1}, {.mode = kBilinear, .align_corners = true}),
             Matches(float32, {3, 1}, {0, 4, 8}, {.ulps = 2}));
}

TEST_CASE("mistakes with images are refused by name", "[host]") {
  const Tensor x = zeros({1, 4, 5, 5}, {.device = null_device()});
  const auto weight = [&](const Shape& shape) { return zeros(shape, {.device = x.device()}); };
  CHECK_FAILS(nn::conv2d(x, weight({2, 3, 1, 1})), InvalidArgument, "conv2d");
  CHECK_FAILS(nn::conv2d(x, weight({2, 4, 7, 1})), InvalidArgument, "conv2d");
  CHECK_FAILS(nn::conv2d(x, weight({3, 2, 1, 1}), {.groups = 2}), InvalidArgument, "groups");
  CHECK_FAILS(nn::conv2d(x, weight({2, 4, 1, 1}), {.stride = 0}), InvalidArgument, "stride");
  CHECK_FAILS(nn::conv2d(x, weight({2, 4, 1, 1}), {.padding = INT64_MAX}), InvalidArgument, "padding");
  CHECK_FAILS(nn::conv2d(x, weight({2, 4, 1, 1}), {.bias = weight({3})}), InvalidArgument, "bias");
  CHECK_FAILS(nn::max_pool2d(x, 2, {.padding = 2}), InvalidArgument, "padding");
  CHECK_FAILS(nn::resize(weight({5}), 2), InvalidArgument, "resize");
}

}  // namespace
}  // namespace vkfuse::test
