// Sizes past what a device can bind, launch or loop over.

#include <algorithm>

#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::test {
namespace {

TEST_CASE("more groups than one axis of a dispatch takes", "[runtime]") {
  constexpr std::int64_t kCount = (1 << 26) + 1;
  const Tensor ones = asarray(std::vector<std::uint8_t>(kCount, 1), test_device());
  const std::vector<std::uint8_t> sevens = (ones * 7).to_vector<std::uint8_t>();
  CHECK(std::ranges::count(sevens, 7) == kCount);

  const Tensor rows = sum(reshape(slice(ones, {{0, 70001 * 512}}), {70001, 512}), {1});
  CHECK(std::ranges::count(rows.to_vector<std::uint32_t>(), 512) == 70001);
}

TEST_CASE("a tensor larger than the smallest binding", "[runtime]") {
  const Device device = test_device();
  constexpr std::int64_t kRows = 8200;
  constexpr std::int64_t kCount = kRows * 4096;  // a little over 128 MiB
  if (limits_of(device).max_tensor_bytes < kCount * 4) {
    CHECK_FAILS(arange(kCount, {.device = device}), Unsupported, "the largest tensor on");
    return;
  }
  Tensor x = reshape(arange(kCount, {.device = device}), {kRows, 4096});
  eval({x});
  x += 1;
  eval({x});
  CHECK_THAT(slice(x, {{.start = -1}, {.start = -2}}), Matches(int32, {1, 2}, {kCount - 1, kCount}));
  CHECK(argmax(x).item<std::int32_t>() == kCount - 1);
  CHECK(min(max(matrix_transpose(x), {1})).item<std::int32_t>() == kCount - 4095);
}

TEST_CASE("more inputs and scalars than a kernel can take", "[runtime]") {
  const Device device = GENERATE(test_device(), Device::open({.emulate = Emulate::Minimal}));
  Tensor total = zeros({4}, {.device = device});
  std::vector<Tensor> parts;
  for (int k = 0; k < 200; ++k) {
    parts.push_back(asarray(std::vector<float>(4, static_cast<float>(k)), device));
    total += parts.back() * 2 - k;
  }
  CHECK_THAT(total, Matches(float32, {4}, {19900, 19900, 19900, 19900}));
  CHECK(sum(concat(parts)).item<float>() == 4 * 19900);

  Tensor chain = parts[1];
  for (int k = 1; k <= 150; ++k) chain += k;
  CHECK_THAT(chain, Matches(float32, {4}, {11326, 11326, 11326, 11326}));
}

TEST_CASE("no invocation loops 65,535 times", "[runtime]") {
  const Tensor one = asarray({1}, test_device());
  CHECK(sum(broadcast_to(one, {100000})).item<std::int32_t>() == 100000);
  CHECK(min(sum(broadcast_to(one, {100000, 600}), {0})).item<std::int32_t>() == 100000);

  // As many passes as a kernel may have, and more, each as long as a pass may be.
  Tensor x = broadcast_to(one, {4096, 512});
  for (int pass = 0; pass < 20; ++pass) x = x + (sum(x, {0}, {.keepdims = true}) == 4096 * (pass + 1));
  CHECK(min(x).item<std::int32_t>() == 21);
}

TEST_CASE("what a device cannot hold is refused at the call", "[host][runtime]") {
  const Device device = null_device({.emulate = Emulate::Minimal});
  const Tensor huge = zeros({1 << 16, 1 << 15}, {.device = device});
  CHECK_FAILS(huge + 1, Unsupported,
              "add: float32[65536, 32768] takes 8.0 GiB, but the largest tensor on 'null' is 128.0 MiB");
  CHECK_FAILS(huge.to_vector<float>(), Unsupported, "to_vector: float32[65536, 32768] takes 8.0 GiB");
  CHECK_FAILS(broadcast_to(huge, {2, 1 << 16, 1 << 15}), Unsupported, "at most 2147483648 elements");
  CHECK_NOTHROW(eval({sum(huge), sum(huge, {0}), sum(huge, {1}), reshape(huge, {-1})}));
}

}  // namespace
}  // namespace vkfuse::test
