// The literal results are those of the textbook formulas in double precision.

#include <cmath>
#include <functional>
#include <numbers>

#include "tests/ops/expectations.hpp"

namespace vkfuse::test {
namespace {

using std::numbers::ln2;

constexpr Tolerance kClose = {.ulps = 8, .absolute = 1e-6};
constexpr nn::GeluOptions kTanh = {.form = nn::GeluForm::Tanh};

void check_softmax(const Device& device) {
  const Tensor x =
      upload({float32, {4, 3}, {1, 2, 3, 1e4, -kInf, 1e4, -3e38, 3e38, 0, -kInf, -kInf, -kInf}}, device);
  const Tensor far = upload({float16, {2, 1}, {60000, -60000}}, device);
  Expectations expect;
  expect(nn::softmax(x), float32, {4, 3},
         {0.090030573, 0.24472847, 0.66524096, 0.5, 0, 0.5, 0, 1, 0, kNan, kNan, kNan}, {.ulps = 8});
  expect(nn::log_softmax(x), float32, {4, 3},
         {-2.407606, -1.407606, -0.40760596, -ln2, -kInf, -ln2, -kInf, 0, -3e38, kNan, kNan, kNan}, kClose);
  expect(nn::softmax(far, 0), float16, {2, 1}, {1, 0});
  expect(nn::softmax(ramp({2}, device, int8)), float32, {2}, {0.26894142, 0.73105858}, kClose);
  expect(nn::log_softmax(ramp({2, 0}, device, int8)), float32, {2, 0}, {});
  expect.check();
}

TEST_CASE("softmax is right under masks and at any size on the reference", "[ops][host]") {
  check_softmax(reference_device());
}
TEST_CASE("softmax is right under masks and at any size on the device", "[ops]") {
  check_softmax(test_device());
}

void check_norms(const Device& device) {
  const Tensor x = upload({float32, {2, 3}, {1, 2, 6, -1, 0, 1}}, device);
  const Tensor weight = upload({float16, {3}, {1, 2, -1}}, device);
  const Tensor bias = upload({float32, {}, {10}}, device);
  const Tensor half = upload({float16, {2}, {60000, -60000}}, device);
  Expectations expect;
  expect(nn::layer_norm(x), float32, {2, 3}, {-0.92581911, -0.46290955, 1.3887287, -1.2247357, 0, 1.2247357},
         kClose);
  expect(nn::layer_norm(x, {.weight = weight, .bias = bias, .eps = 0, .axes = {0}}), float32, {2, 3},
         {11, 12, 9, 9, 8, 11}, kClose);
  expect(nn::rms_norm(x, {.weight = weight, .eps = 1}), float32, {2, 3},
         {0.26111648, 1.0444659, -1.5666989, -0.77459667, 0, -0.77459667}, kClose);
  expect(nn::rms_norm(half), float16, {2}, {1, -1});
  expect(nn::layer_norm(half, {.bias = bias}), float32, {2}, {11, 9}, kClose);
  expect(nn::layer_norm(ramp({2, 0}, device)), float32, {2, 0}, {});
  expect.check();
}

TEST_CASE("norms follow their formulas on the reference", "[ops][host]") { check_norms(reference_device()); }
TEST_CASE("norms follow their formulas on the device", "[ops]") { check_norms(test_device()); }

void check_large_norms(const Device& device) {
  for (const DType dtype : {float32, float64}) {
    if (!has_type(dtype, device)) continue;
    // One value in seven is negative, at each size. Then the same, constant.
    const double most = finfo(dtype).max;
    HostTensor x{dtype, {8, 700}, {}};
    std::vector<double> layer;
    std::vector<double> rms;
    for (const bool constant : {false, true}) {
      for (const double size : {1234567.1, std::sqrt(most) / 3, most / 1e5, most}) {
        for (int i = 0; i < 700; ++i) {
          const bool negative = !constant && i % 7 == 0;
          const double deviation = negative ? -std::sqrt(6.0) : 1 / std::sqrt(6.0);
          x.values.push_back(negative ? -size : size);
          layer.push_back(constant ? 0 : deviation);
          rms.push_back(negative ? -1 : 1);
        }
      }
    }
    const Tolerance tolerance = {.absolute = 32 * finfo(dtype).eps};
    CHECK_THAT(nn::layer_norm(upload(x, device)), Matches(dtype, x.shape, layer, tolerance));
    CHECK_THAT(nn::rms_norm(upload(x, device)), Matches(dtype, x.shape, rms, tolerance));
  }
  // The mean, 2^24 + 1, is not a float32.
  const Tensor close = upload({float32, {2}, {0x1p24, 0x1p24 + 2}}, device);
  CHECK_THAT(nn::layer_norm(close, {.eps = 0}), Matches(float32, {2}, {-1, 1}, kClose));
}

TEST_CASE("norms neither overflow nor cancel on the reference", "[ops][host]") {
  check_large_norms(reference_device());
}
TEST_CASE("norms neither overflow nor cancel on the device", "[ops]") { check_large_norms(test_device()); }

void check_activations(const Device& device) {
  const Tensor x = upload({float32, {4}, {-3, -1, 0.5, 2}}, device);
  const Tensor far = upload({float32, {7}, {-kInf, -3e38, -200, 20, 3e38, kInf, kNan}}, device);
  const std::vector<double> ramped = {-0.0, -0.0, -0.0, 20, 3e38, kInf, kNan};
  Expectations expect;
  expect(nn::gelu(x), float32, {4}, {-0.0040496941, -0.15865525, 0.34573123, 1.9544997}, kClose);
  expect(nn::gelu(x, kTanh), float32, {4}, {-0.0036373921, -0.15880801, 0.34571401, 1.9545977}, {.ulps = 16});
  expect(nn::silu(x), float32, {4}, {-0.14227762, -0.26894142, 0.31122967, 1.7615942}, {.ulps = 8});
  expect(nn::gelu(far), float32, {7}, ramped);
  expect(nn::gelu(far, kTanh), float32, {7}, ramped);
  expect(nn::silu(far), float32, {7}, ramped);
  expect(nn::relu(far), float32, {7}, {0, 0, 0, 20, 3e38, kInf, kNan});
  expect(nn::relu(astype(x, int8)), int8, {4}, {0, 0, 0, 2});
  expect.check();
}

TEST_CASE("activations are right out to infinity on the reference", "[ops][host]") {
  check_activations(reference_device());
}
TEST_CASE("activations are right out to infinity on the device", "[ops]") {
  check_activations(test_device());
}

/// Each composite, of `x` with the parameters `row`.
std::vector<std::function<Tensor(const Tensor&)>> composites(const Tensor& row) {
  return {[](const Tensor& x) { return nn::softmax(x); },
          [](const Tensor& x) { return nn::softmax(x, 0); },
          [](const Tensor& x) { return nn::log_softmax(x); },
          [row](const Tensor& x) { return nn::layer_norm(x, {.weight = row, .bias = row}); },
          [row](const Tensor& x) { return nn::rms_norm(x, {.weight = row}); },
          [](const Tensor& x) { return nn::gelu(x); },
          [](const Tensor& x) { return nn::gelu(x, kTanh); },
          nn::silu,
          nn::relu};
}

TEST_CASE("each composite is one kernel, with the sum that feeds it", "[ops][host]") {
  const Emulate emulate = GENERATE(Emulate::None, Emulate::Gpu);
  const DType dtype = GENERATE(float16, float32);
  const Shape shape = GENERATE(Shape{1, 768}, Shape{7, 2}, Shape{5, 3}, Shape{100, 4}, Shape{100, 1},
                               Shape{64, 1000}, Shape{256, 4096});
  const Device device = null_device({.emulate = emulate});
  const Tensor x = ramp(shape, device, dtype);
  const Tensor residual = ramp(shape, device, dtype);
  int index = 0;
  for (const auto& composite : composites(ramp({shape[1]}, device, dtype))) {
    CAPTURE(emulate, dtype, shape, index);
    const std::uint64_t before = device.stats().kernels;
    const Tensor y = composite(x + residual);
    INFO(explain({y}));
    eval({y});
    CHECK(device.stats().kernels - before == 1);
    ++index;
  }
}

TEST_CASE("composites of 16-bit floats round once", "[ops][host]") {
  const DType dtype = GENERATE(float16, bfloat16);
  const Tensor x = random_tensor({9, 300}, dtype, reference_device());
  for (const auto& composite : composites(random_tensor({300}, dtype, reference_device(), 2))) {
    CHECK_THAT(composite(x), Matches(astype(composite(astype(x, float32)), dtype)));
  }
}

TEST_CASE("errors in composites name the operation and the values", "[ops][host]") {
  const Tensor x = ramp({2, 3}, reference_device());
  CHECK_FAILS(nn::softmax(x, 2), InvalidArgument, "softmax: axis 2 is out of range for rank 2");
  CHECK_FAILS(nn::layer_norm(x, {.weight = stack({x, x})}), InvalidArgument,
              "layer_norm: the weight [2, 2, 3] does not broadcast to [2, 3]");
  CHECK_FAILS(nn::rms_norm(x, {.bias = Tensor()}), InvalidArgument, "rms_norm: the tensor has no value");
  CHECK_FAILS(nn::rms_norm(x, {.eps = -1}), InvalidArgument, "rms_norm: eps is -1");
  CHECK_FAILS(nn::relu(x > 0), InvalidType, "relu: not defined for bool");
  CHECK_FAILS(nn::gelu(Tensor()), InvalidArgument, "gelu: the tensor has no value");
}

}  // namespace
}  // namespace vkfuse::test
