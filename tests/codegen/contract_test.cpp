// The Contract skeleton on a device. Small whole numbers make every sum exact, in any order.

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

Tensor whole(Inputs& in, const Shape& shape, DType dtype = float32) {
  const HostTensor values = download(remainder(in.tensor(shape, int32), 7) - 3);
  return upload({dtype, shape, values.values}, in.device());
}

TEST_CASE("products are right at sizes around the tiles' edges", "[matmul]") {
  check_against_reference([](Inputs& in) {
    std::vector<Tensor> results;
    for (const auto& [m, k, n] : {std::array<std::int64_t, 3>{2, 1, 2},
                                  {7, 3, 5},
                                  {6, 16, 32},
                                  {65, 17, 33},
                                  {13, 36, 130},
                                  {64, 64, 64}}) {
      const Tensor a = whole(in, {m, k});
      const Tensor b = whole(in, {k, n});
      results.push_back(matmul(a, b));
      eval(results);
    }
    return results;
  });
}

TEST_CASE("products take batched, broadcast, transposed and padded operands", "[matmul]") {
  check_against_reference([](Inputs& in) {
    const Tensor a = whole(in, {2, 1, 12, 9});
    const Tensor b = whole(in, {3, 35, 12});
    const Tensor c = whole(in, {10, 10});
    return std::vector{matmul(matrix_transpose(a), matrix_transpose(b)), matmul(b, flip(a, {2})),
                       matmul(pad(c, 1) * 2, concat({c, slice(c, {{0, 2}})}))};
  });
}

TEST_CASE("long and wide products, whose turns are longer, are right", "[matmul]") {
  check_against_reference([](Inputs& in) {
    const Tensor a = whole(in, {3, 541});
    const Tensor b = whole(in, {541, 515});
    return std::vector{matmul(a, b), matmul(pad(slice(a, {{}, {3, -3}}), 3), b)};
  });
}

TEST_CASE("products are right in every type", "[matmul]") {
  for (const DType dtype : types_of()) {
    if (dtype == bool_) continue;
    CAPTURE(dtype);
    check_against_reference([&](Inputs& in) {
      const Tensor a = whole(in, {9, 20}, dtype);
      const Tensor b = whole(in, {20, 11}, dtype);
      return std::vector{matmul(a, b)};
    });
  }
}

TEST_CASE("an epilogue has several results, and overwrites a dead residual", "[matmul]") {
  check_against_reference([](Inputs& in) {
    const Tensor x = whole(in, {37, 24});
    const Tensor w = whole(in, {24, 45});
    const Tensor bias = whole(in, {45});
    Tensor residual = whole(in, {37, 45});
    const Tensor y = matmul(x, w) + bias;
    residual += nn::relu(y);
    return std::vector{y > 0, residual, astype(y, int8)};
  });
}

TEST_CASE("split products and products with a vector are right", "[matmul]") {
  check_against_reference([](Inputs& in) {
    const Tensor a = whole(in, {2, 3, 17001});
    const Tensor b = whole(in, {17001, 5});
    const Tensor m = whole(in, {70, 41});
    const Tensor row = whole(in, {70});
    const Tensor column = whole(in, {41});
    return std::vector{matmul(a, b) + 1, matmul(m, column), matmul(row, m), matmul(row, row)};
  });
}

TEST_CASE("batches of tiny matrices are right", "[matmul]") {
  check_against_reference([](Inputs& in) {
    const Tensor a = whole(in, {20, 1, 3, 3});
    const Tensor b = whole(in, {15, 3, 4});
    const Tensor c = whole(in, {300, 2, 37});
    return std::vector{matmul(a, b), matmul(c, matrix_transpose(c))};
  });
}

TEST_CASE("what lies past a product's operands never reaches it", "[matmul]") {
  const Tensor framed = pad(ones({5, 7}, {.device = test_device()}), 3, {.constant_values = kNan});
  eval({framed});
  const Tensor inner = slice(framed, {{3, 8}, {3, 10}});
  CHECK_THAT(matmul(inner, matrix_transpose(inner)), Matches(float32, {5, 5}, std::vector<double>(25, 7)));
}

TEST_CASE("a product has the same bits for any strides, fused or not", "[matmul]") {
  const auto product = [](const Device& device, bool copied) {
    const Tensor a = random_tensor({40, 33}, float32, device, 1);
    Tensor b = matrix_transpose(random_tensor({50, 33}, float32, device, 2));
    if (copied) b = upload(download(b), device);
    return tanh(matmul(a * 0.3, b) * 0.7 + 0.1);
  };
  const Tensor fused = product(test_device(), false);
  CHECK_THAT(product(test_device(), true), Matches(fused));
  CHECK_THAT(product(unfused_device(), false), Matches(fused));
}

}  // namespace
}  // namespace vkfuse::test
