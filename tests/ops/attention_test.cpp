#include <cmath>

#include "tests/support/checks.hpp"
#include "vkfuse/testing.hpp"

namespace vkfuse::test {
namespace {

/// The formula, with the scores stored, on the reference device.
Tensor by_formula(const Tensor& query, const Tensor& key, const Tensor& value,
                  const nn::AttentionOptions& options) {
  const auto wide = [](const Tensor& x) { return astype(to_device(x, reference_device()), float64); };
  const std::int64_t sharing = query.shape()[1] / key.shape()[1];
  Tensor scores = matmul(wide(query), matrix_transpose(repeat(wide(key), sharing, 1))) *
                  options.scale.value_or(1 / std::sqrt(query.shape()[3]));
  if (options.mask)
    scores = options.mask->dtype() == bool_ ? where(wide(*options.mask) > 0, scores, -kInf)
                                            : scores + wide(*options.mask);
  if (options.causal)
    scores = where(tril(ones_like(scores), {.k = key.shape()[2] - query.shape()[2]}) > 0, scores, -kInf);
  const Tensor weights = where(scores == -kInf, 0.0, nn::softmax(scores));
  return astype(matmul(weights, repeat(wide(value), sharing, 1)), query.dtype());
}

TEST_CASE("attention follows its formula, with masks, causal mode and grouped heads") {
  const int seed = GENERATE(0, 1, 2, 3, 4, 5, 6, 7);
  Random random(seed);
  const Device device = test_device();
  const std::int64_t queries = random.pick({1, 5, 37});
  const std::int64_t keys = random.pick({3, 16, 70});
  const std::int64_t depth = random.pick({3, 8, 64});
  const std::int64_t key_heads = random.pick({1, 2, 4});
  const Tensor query = random_tensor({2, 4, queries, depth}, float32, device, 1);
  const Tensor key = random_tensor({2, key_heads, keys, depth}, float32, device, 2);
  const Tensor value = random_tensor({2, key_heads, keys, random.pick({1, 8, 33})}, float32, device, 3);
  nn::AttentionOptions options{.causal = seed % 2 == 1};
  if (seed % 3 == 1) options.mask = random_tensor({2, 1, 1, keys}, bool_, device);
  if (seed % 3 == 2) options.mask = random_tensor({queries, keys}, float32, device);
  if (seed == 4) options.scale = 0.3;
  CAPTURE(query.shape(), key.shape(), value.shape());
  CHECK_THAT(nn::attention(query, key, value, options),
             Matches(by_formula(query, key, value, options), {.absolute = 2e-5}));
}

TEST_CASE("a row whose first thousands of scores are -inf is right, and hidden keys have no effect") {
  const Device device = test_device();
  const Tensor query = random_tensor({1, 1, 2, 8}, float32, device);
  const Tensor key = random_tensor({1, 1, 6000, 8}, float32, device, 2);
  const Tensor seen = ramp({6000}, device) >= 5990;
  const nn::AttentionOptions options{.mask = GENERATE(true, false) ? seen : where(seen, 0.0, -kInf)};
  const Tensor spoilt = where(expand_dims(seen, 1), key, kNan);
  CHECK_THAT(nn::attention(query, key, spoilt, options),
             Matches(by_formula(query, key, key, options), {.absolute = 1e-5}));
  CHECK_THAT(nn::attention(query, spoilt, key, {.mask = seen}),
             Matches(by_formula(query, key, key, options), {.absolute = 1e-5}));
  CHECK_THAT(nn::attention(query, key, key, {.mask = seen & false}),
             Matches(zeros_like(query), {.absolute = 1e-30}));
}

TEST_CASE("attention is one kernel, whose memory is linear in the length", "[host]") {
  const Device device = null_device({.emulate = GENERATE(Emulate::None, Emulate::Gpu)});
  const Tensor x = random_tensor({1, 2, GENERATE(100, 1000), 32}, float32, device);
  const Stats cost = testing::count([&] { return nn::attention(x, x, x, {.causal = true}); }, device);
  CHECK(cost.kernels == 1);
  CHECK(cost.allocated_bytes == x.size() * sizeof(float));
}

TEST_CASE("mistakes with attention are refused by name", "[host]") {
  const Device device = null_device();
  const auto of = [&](const Shape& shape) { return zeros(shape, {.device = device}); };
  CHECK_FAILS(nn::attention(of({3, 4}), of({5, 6}), of({5, 6})), InvalidArgument, "attention");
  CHECK_FAILS(nn::attention(of({3, 4}), of({5, 4}), of({6, 4})), InvalidArgument, "attention");
  CHECK_FAILS(nn::attention(of({3, 2, 4}), of({2, 5, 4}), of({2, 5, 4})), InvalidArgument, "heads");
  CHECK_FAILS(nn::attention(of({3, 4}), of({5, 4}), of({5, 4}), {.mask = of({4})}), InvalidArgument, "mask");
}

}  // namespace
}  // namespace vkfuse::test
