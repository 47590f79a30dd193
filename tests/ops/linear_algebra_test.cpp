// The literal results are NumPy 2.4's, except where a comment says otherwise.

#include "tests/ops/expectations.hpp"

namespace vkfuse::test {
namespace {

void check_matmul(const Device& device) {
  const auto of = [&](const Shape& shape) { return ramp(shape, device, int32); };
  Expectations expect;
  expect(matmul(of({2, 3}), of({3, 2})), int32, {2, 2}, {10, 13, 28, 40});
  expect(matmul(of({3}), of({3})), int32, {}, {5});
  expect(matmul(of({3}), of({3, 2})), int32, {2}, {10, 13});
  expect(matmul(of({2, 2, 3}), of({3})), int32, {2, 2}, {5, 14, 23, 32});
  expect(matmul(of({3}), of({2, 3, 2})), int32, {2, 2}, {10, 13, 28, 31});
  expect(matmul(of({2, 1, 3}), of({1, 1, 3, 2})), int32, {1, 2, 1, 2}, {10, 13, 28, 40});
  expect(matmul(of({2, 1, 1, 2}), of({3, 2, 1})), int32, {2, 3, 1, 1}, {1, 3, 5, 3, 13, 23});
  expect(matmul(of({2, 0}), of({0, 1})), int32, {2, 1}, {0, 0});
  expect(matmul(of({0}), of({0})), int32, {}, {0});
  expect(matmul(of({0, 2, 3}), of({3, 4})), int32, {0, 2, 4}, {});
  expect.check();
}

TEST_CASE("matmul gives NumPy's values on the reference", "[ops][host]") { check_matmul(reference_device()); }
TEST_CASE("matmul gives NumPy's values on the device", "[ops]") { check_matmul(test_device()); }

void check_contractions(const Device& device) {
  const auto of = [&](const Shape& shape) { return ramp(shape, device, int32); };
  Expectations expect;
  expect(tensordot(of({2, 2, 3}), of({2, 3})), int32, {2}, {55, 145});
  expect(tensordot(of({2, 3}), of({3, 2}), 1), int32, {2, 2}, {10, 13, 28, 40});
  expect(tensordot(of({2}), of({3}), 0), int32, {2, 3}, {0, 0, 0, 0, 1, 2});
  expect(tensordot(of({3, 2, 2}), of({2, 2, 3}), {-1, 0}, {0, 2}), int32, {2, 2}, {133, 214, 181, 298});
  expect(tensordot(of({2, 0}), of({0}), 1), int32, {2}, {0, 0});
  expect(vecdot(of({2, 3}), of({3})), int32, {2}, {5, 14});
  expect(vecdot(of({2, 3}), of({2, 2, 1}), -2), int32, {2, 3}, {3, 4, 5, 9, 14, 19});
  expect(vecdot(of({2}), of({2, 3}), 0), int32, {3}, {3, 4, 5});
  expect(vecdot(of({2, 0}), of({0})), int32, {2}, {0, 0});
  expect.check();
}

TEST_CASE("tensordot and vecdot give NumPy's values on the reference", "[ops][host]") {
  check_contractions(reference_device());
}
TEST_CASE("tensordot and vecdot give NumPy's values on the device", "[ops]") {
  check_contractions(test_device());
}

void check_product_types(const Device& device) {
  const Tensor bytes = upload({uint8, {2}, {200, 100}}, device);
  const Tensor large = upload({float16, {3}, {300, 300, 1}}, device);
  const Tensor signs = upload({float16, {3}, {300, -300, 0.5}}, device);
  const Tensor units = upload({bfloat16, {1024}, std::vector<double>(1024, 1)}, device);
  Expectations expect;
  const auto both_give = [&](const Tensor& a, const Tensor& b, DType dtype, double value) {
    expect(matmul(a, b), dtype, {}, {value});
    expect(vecdot(a, b), dtype, {}, {value});
  };
  both_give(bytes, bytes, uint8, 80);
  both_give(bytes, upload({int8, {2}, {-100, 1}}, device), int16, -19900);
  both_give(bytes > 0, bytes / 8, float32, 37.5);
  // In 16 bits, these products would overflow, and that sum would stall at 256.
  both_give(large, signs, float16, 0.5);
  both_give(units, units, bfloat16, 1024);
  expect.check();
}

TEST_CASE("products are promoted and accumulate in 32 bits on the reference", "[ops][host]") {
  check_product_types(reference_device());
}
TEST_CASE("products are promoted and accumulate in 32 bits on the device", "[ops]") {
  check_product_types(test_device());
}

TEST_CASE("a batch against one matrix, with its casts and an epilogue, is one kernel", "[ops][host]") {
  const Device device = null_device();
  const Tensor x = ramp({4, 32, 64}, device, float16);
  const Tensor weights = ramp({96, 64}, device, float16);
  const Tensor bias = ramp({96}, device, float16);
  const Tensor y = nn::gelu(matmul(x, matrix_transpose(weights)) + bias);
  eval({y});
  CHECK(device.stats().kernels == 1);
}

TEST_CASE("errors in products name the operation and the shapes", "[ops][host]") {
  const auto of = [](const Shape& shape, DType dtype = float32) {
    return ramp(shape, reference_device(), dtype);
  };
  CHECK_FAILS(matmul(of({2, 3}), of({4, 5})), InvalidArgument, "matmul: inner sizes differ: [2, 3] @ [4, 5]");
  CHECK_FAILS(matmul(of({2, 1}), of({4})), InvalidArgument, "matmul: inner sizes differ: [2, 1] @ [4]");
  CHECK_FAILS(matmul(of({}), of({1})), InvalidArgument, "matmul: each operand needs at least one axis");
  CHECK_FAILS(matmul(of({2, 1, 1}), of({3, 1, 1})), InvalidArgument,
              "do not broadcast: [2, 1, 1] @ [3, 1, 1]");
  CHECK_FAILS(matmul(of({2}, bool_), of({2}, bool_)), InvalidType, "matmul: not defined for bool");
  CHECK_FAILS(matmul(of({0}), ramp({0}, null_device())), InvalidArgument,
              "matmul: the tensors are on different");
  CHECK_FAILS(matmul(of({1 << 16, 1}), of({1, 1 << 16})), Unsupported, "matmul: the shape [65536, 65536]");
  CHECK_FAILS(tensordot(of({2}), of({2, 2})), InvalidArgument,
              "tensordot: cannot contract 2 axes of [2] and [2, 2]");
  CHECK_FAILS(tensordot(of({2}), of({2}), -1), InvalidArgument, "tensordot: cannot contract -1 axes");
  CHECK_FAILS(tensordot(of({2, 3}), of({1}), 1), InvalidArgument,
              "axis 1 of [2, 3] and axis 0 of [1] differ");
  CHECK_FAILS(tensordot(of({2, 2}), of({2}), {0, 1}, {0}), InvalidArgument, "{0, 1} and {0} do not pair up");
  CHECK_FAILS(tensordot(of({1, 1, 1, 1, 1}), of({1, 1, 1, 1}), 0), InvalidArgument, "would give 9 axes");
  CHECK_FAILS(vecdot(of({3}), of({1})), InvalidArgument, "vecdot: [3] and [1] differ in length on axis -1");
  CHECK_FAILS(vecdot(of({3, 3}), of({3}), -2), InvalidArgument, "vecdot: axis -2 is out of range for rank 1");
}

}  // namespace
}  // namespace vkfuse::test
