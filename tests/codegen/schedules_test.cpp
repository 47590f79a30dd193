// The schedules that only large tensors get, at even and at ragged sizes.

#include <cmath>

#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::test {
namespace {

TEST_CASE("a large Map is right to its last element", "[codegen]") {
  const Shape shape = GENERATE(Shape{512, 1024}, Shape{515, 516}, Shape{513, 515});
  CAPTURE(shape);
  check_against_reference([&](Inputs& in) {
    const Tensor x = in.tensor(shape, int32);
    return std::vector{x * in.integer() + in.tensor({shape[1]}, int32) - in.tensor({shape[0], 1}, int32),
                       astype(x, uint8) + in.tensor(shape, uint8)};
  });
}

TEST_CASE("a large stencil reads nothing outside its pad", "[codegen]") {
  const Shape shape = GENERATE(Shape{512, 512}, Shape{509, 519});
  CAPTURE(shape);
  check_against_reference([&](Inputs& in) {
    const Tensor padded = pad(in.tensor(shape, int32), 1, {.constant_values = in.integer()});
    const auto at = [&](int y, int x) { return slice(padded, {{y, y + shape[0]}, {x, x + shape[1]}}); };
    return std::vector{at(0, 1) + at(2, 1) * 3 + at(1, 0) * 5 + at(1, 2) * 7 - at(1, 1)};
  });
}

TEST_CASE("a large transpose is tiled, in place too", "[codegen]") {
  const Shape shape = GENERATE(Shape{1, 512, 512}, Shape{1, 516, 524}, Shape{1, 515, 517}, Shape{1, 515, 528},
                               Shape{3, 302, 300});
  const DType dtype = GENERATE(int32, uint8);
  CAPTURE(shape, dtype);
  check_against_reference([&](Inputs& in) {
    const Tensor y =
        in.tensor(shape, dtype) + matrix_transpose(in.tensor({shape[0], shape[2], shape[1]}, dtype));
    if (dtype == int32) CHECK(plan_of(y).kernels.at(0).schedule.tile_stride == shape[2]);
    return std::vector{y};
  });
}

TEST_CASE("a large Row with several passes is right, in registers or not", "[codegen]") {
  const Shape shape = GENERATE(Shape{2048, 128}, Shape{1027, 260}, Shape{2051, 131}, Shape{53, 5001});
  const std::int64_t axis = GENERATE(0, 1);
  CAPTURE(shape, axis);
  check_against_reference([&](Inputs& in) {
    const Tensor x = in.tensor(shape, int32) * in.integer();
    const Tensor shifted = x - max(x, {axis}, {.keepdims = true});
    return std::vector{shifted * sum(shifted, {axis}, {.keepdims = true})};
  });
}

TEST_CASE("a split reduction counts every element once", "[codegen]") {
  const Shape shape =
      GENERATE(Shape{1, 1 << 18, 1}, Shape{3, 70001, 1}, Shape{1, 40003, 3}, Shape{2, 9001, 20});
  CAPTURE(shape);
  check_against_reference([&](Inputs& in) {
    const Tensor x = in.tensor(shape, int32);
    return std::vector{sum(x, {1}), argmin(x, {1}), max(astype(x, uint8), {1})};
  });
}

TEST_CASE("a sum has the same bits however its operand is laid out and fused", "[codegen]") {
  const Shape shape = GENERATE(Shape{50, 3}, Shape{2048, 256}, Shape{5, 70001});
  const std::int64_t axis = GENERATE(0, 1);
  CAPTURE(shape, axis);
  const Tensor turned = random_tensor({shape[1], shape[0]}, float32, test_device());
  const Tensor dense = upload(download(matrix_transpose(turned)), test_device());
  const Tensor alone = sum(dense, {axis}, {.keepdims = true});
  eval({alone});
  CHECK_THAT(sum(matrix_transpose(turned), {axis}, {.keepdims = true}), Matches(alone));

  const Tensor separate = dense - alone;
  eval({separate});
  const Tensor fused = dense - sum(dense, {axis}, {.keepdims = true});
  CHECK_THAT(fused, Matches(separate));
}

TEST_CASE("a long float sum stays accurate, and keeps infinity", "[codegen]") {
  const std::int64_t count = GENERATE(1000, 60000, 20000003);
  const Tensor tenths = broadcast_to(asarray({0.1F}, test_device()), {count});
  const double right = static_cast<double>(0.1F) * static_cast<double>(count);
  CHECK(std::abs((sum(tenths).item<float>() / right) - 1) < 1e-6);
  CHECK(sum(tenths * kInf).item<float>() == kInf);
}

TEST_CASE("new scalars never compile, and new sizes rarely do", "[codegen]") {
  const Device device = Device::open({.cache_dir = ""});
  for (std::int64_t length = 33; length <= 128; ++length) {
    const Tensor x = ramp({length, length}, device, int32);
    const Tensor y = (x - min(x, {1}, {.keepdims = true})) * length;
    REQUIRE(y.to_vector<std::int32_t>().back() == (length - 1) * length);
  }
  CHECK(device.stats().compiles <= 2);  // lengths that are a multiple of four, and the others
}

}  // namespace
}  // namespace vkfuse::test
