// The seeds are fixed, and a statistic may be 4.5 standard deviations from its expectation.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <set>
#include <thread>

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

using random::Generator;
using Sample = std::vector<double>;

constexpr std::int64_t kCount = 1 << 16;
constexpr double kSigmas = 4.5;

Sample sample(const Tensor& x) { return download(x).values; }

/// How many standard errors the mean of `f` over a sample is from that of its distribution.
double sigmas(const Sample& values, double mean, double variance, const std::function<double(double)>& f) {
  double total = 0;
  for (const double value : values) total += f(value);
  const auto count = static_cast<double>(values.size());
  return std::abs((total / count) - mean) / std::sqrt(variance / count);
}

/// The same, of the share of `values` below `limit`.
double share_sigmas(const Sample& values, double limit, double chance) {
  return sigmas(values, chance, chance * (1 - chance), [&](double x) { return x < limit ? 1 : 0; });
}

/// The same, of the chi-squared statistic of two uniform samples on a grid of 16 by 16.
double dependence_sigmas(const Sample& a, const Sample& b, std::size_t lag = 0) {
  std::vector<double> cells(256);
  for (std::size_t i = 0; i + lag < a.size(); ++i) {
    ++cells.at((static_cast<std::size_t>(a[i] * 16) * 16) + static_cast<std::size_t>(b[i + lag] * 16));
  }
  const double expected = static_cast<double>(a.size() - lag) / 256;
  double statistic = 0;
  for (const double cell : cells) statistic += (cell - expected) * (cell - expected) / expected;
  return std::abs(statistic - 255) / std::sqrt(2 * 255.0);
}

TEST_CASE("uniform values are independent across positions, draws and seeds", "[ops]") {
  Generator generator(0);
  Generator neighbour(1);
  const Sample first = sample(random::uniform({kCount}, {.device = test_device(), .generator = &generator}));
  const Sample second = sample(random::uniform({kCount}, {.device = test_device(), .generator = &generator}));
  const Sample other = sample(random::uniform({kCount}, {.device = test_device(), .generator = &neighbour}));
  for (const std::size_t lag : {1, 2, 4, 256}) CHECK(dependence_sigmas(first, first, lag) < kSigmas);
  CHECK(dependence_sigmas(first, second) < kSigmas);
  CHECK(dependence_sigmas(first, other) < kSigmas);
  CHECK(dependence_sigmas(second, other) < kSigmas);
}

TEST_CASE("uniform and normal have their moments in every floating-point type", "[ops]") {
  Generator generator(2);
  for (const DType dtype : types_of()) {
    if (!is_float(dtype)) continue;
    CAPTURE(dtype);
    const Sample u = sample(random::uniform(
        {kCount}, {.low = -1, .high = 3, .dtype = dtype, .device = test_device(), .generator = &generator}));
    CHECK(sigmas(u, 1, 4.0 / 3, [](double x) { return x; }) < kSigmas);
    CHECK(sigmas(u, 4.0 / 3, 64.0 / 45, [](double x) { return (x - 1) * (x - 1); }) < kSigmas);

    Sample z = sample(random::normal(
        {kCount}, {.loc = 1, .scale = 2, .dtype = dtype, .device = test_device(), .generator = &generator}));
    for (double& x : z) x = (x - 1) / 2;
    CHECK(sigmas(z, 0, 1, [](double x) { return x; }) < kSigmas);
    CHECK(sigmas(z, 1, 2, [](double x) { return x * x; }) < kSigmas);
    CHECK(sigmas(z, 0, 15, [](double x) { return x * x * x; }) < kSigmas);
    CHECK(sigmas(z, 3, 96, [](double x) { return x * x * x * x; }) < kSigmas);
    for (const double limit : {-3.0, -0.5, 2.0}) {
      CHECK(share_sigmas(z, limit, std::erfc(-limit / std::numbers::sqrt2) / 2) < kSigmas);
    }
  }
}

TEST_CASE("uniform stays below its upper end, and normal stays finite", "[ops]") {
  Generator generator(3);
  for (const DType dtype : types_of()) {
    if (!is_float(dtype)) continue;
    const FloatInfo limits = finfo(dtype);
    for (const auto& ends :
         {std::pair(0.0, 1.0), std::pair(1.0, 1 + (2 * limits.eps)), std::pair(-1 - limits.eps, -1.0),
          std::pair(-4 * limits.smallest_normal, 0.0), std::pair(limits.min, limits.max)}) {
      const auto [low, high] = ends;
      CAPTURE(dtype, ends.first, ends.second);
      const auto range =
          std::ranges::minmax(sample(random::uniform({8192}, {low, high, dtype, test_device(), &generator})));
      CHECK(range.min >= ends.first);
      CHECK(range.max < ends.second);
      CHECK(range.min <= (ends.first / 2) + (ends.second / 2));
    }
    const auto range = std::ranges::minmax(
        sample(random::normal({kCount}, {0, limits.max, dtype, test_device(), &generator})));
    CHECK(range.min == limits.min);
    CHECK(range.max == limits.max);
  }
}

TEST_CASE("integers are even over a small range, and over the whole of every type", "[ops]") {
  Generator generator(4);
  for (const DType dtype : types_of()) {
    if (!isdtype(dtype, DTypeKind::Integral)) continue;
    CAPTURE(dtype);
    const IntegerInfo limits = iinfo(dtype);
    const random::IntegersOptions closed = {dtype, test_device(), &generator, true};
    const Sample dice = sample(random::integers(1, 6, {kCount}, closed));
    CHECK(std::set(dice.begin(), dice.end()) == std::set<double>{1, 2, 3, 4, 5, 6});
    for (int face = 1; face < 6; ++face) CHECK(share_sigmas(dice, face + 1, face / 6.0) < kSigmas);

    const Sample whole = sample(random::integers(limits.min, limits.max, {kCount}, closed));
    for (const double share : {1.0 / 256, 0.5, 255.0 / 256}) {
      CHECK(share_sigmas(whole, static_cast<double>(limits.min) + std::ldexp(share, limits.bits), share) <
            kSigmas);
    }
  }
}

TEST_CASE("an integer is the whole part of its range times 64 random bits", "[ops][host]") {
  // The whole range of uint64 shows those bits.
  const auto draw = [](Scalar low, Scalar high, DType dtype) {
    Generator generator(5);
    return random::integers(low, high, {4096}, {dtype, reference_device(), &generator, true});
  };
  const std::vector<std::uint64_t> bits = draw(0, UINT64_MAX, uint64).to_vector<std::uint64_t>();
  for (const std::int64_t count : {1LL, 7LL, 3LL << 30, 0xFFFFFFFFLL, 0x100000000LL}) {
    std::vector<double> expected;
    for (const std::uint64_t fraction : bits) {
      const auto factor = static_cast<std::uint64_t>(count);
      const std::uint64_t whole =
          (((fraction >> 32U) * factor) + (((fraction & 0xFFFFFFFFU) * factor) >> 32U)) >> 32U;
      expected.push_back(static_cast<double>(whole) + INT32_MIN);
    }
    CHECK_THAT(draw(INT32_MIN, INT32_MIN + count - 1, int32), Matches(int32, {4096}, expected));
    CHECK_THAT(draw(INT32_MIN, INT32_MIN + count - 1, int64), Matches(int64, {4096}, expected));
  }
}

TEST_CASE("bernoulli takes a scalar or a tensor of chances", "[ops]") {
  Generator generator(6);
  const random::BernoulliOptions options = {test_device(), &generator};
  CHECK(share_sigmas(sample(random::bernoulli(0.3, {kCount}, options)), 1, 0.7) < kSigmas);
  CHECK(all(random::bernoulli(1, {kCount}, options)).item<bool>());
  CHECK_FALSE(any(random::bernoulli(0, {kCount}, options)).item<bool>());

  const Tensor chances = upload({float16, {6, 1}, {0.25, 0, 1, -1, 2, kNan}}, test_device());
  const Tensor drawn = random::bernoulli(chances, {6, kCount}, {.generator = &generator});
  CHECK(share_sigmas(sample(slice(drawn, {{0, 1}})), 1, 0.75) < kSigmas);
  CHECK_THAT(count_nonzero(slice(drawn, {{1}}), {1}), Matches(int32, {5}, {0, kCount, 0, kCount, 0}));
}

TEST_CASE("a seed gives the same values on every device, in any order of reading", "[ops]") {
  const auto draws = [](const Device& device) {
    Generator generator(7);
    return std::vector{random::normal({1001}, {.device = device, .generator = &generator}),
                       random::uniform({7, 143}, {-0.1, 0.7, float32, device, &generator}),
                       random::uniform({1001}, {0, 1, bfloat16, device, &generator}),
                       random::integers(-5, 1'000'000'007, {1001}, {int32, device, &generator}),
                       random::bernoulli(0.1, {1001}, {device, &generator})};
  };
  const std::vector<Tensor> actual = draws(test_device());
  const std::vector<Tensor> expected = draws(reference_device());
  for (std::size_t k = actual.size(); k-- > 1;) CHECK_THAT(actual[k], Matches(expected[k]));
  CHECK_THAT(actual[0], Matches(expected[0], {.ulps = 16}));
}

TEST_CASE("a generator goes on from a saved state", "[ops][host]") {
  const auto next = [](Generator* generator) {
    return sample(random::integers(0, 1000, {4}, {.device = reference_device(), .generator = generator}));
  };
  Generator generator(42);
  const Sample first = next(&generator);
  // Programs depend on what a seed gives.
  CHECK(first == Sample{878, 354, 29, 853});
  const Generator::State saved = generator.state();
  CHECK(saved == Generator::State{.seed = 42, .draws = 1});
  const Sample second = next(&generator);
  CHECK(second != first);
  Generator restored;
  restored.set_state(saved);
  CHECK(next(&restored) == second);
  random::seed(42);
  CHECK(next(nullptr) == first);
  CHECK(random::default_generator().state() == saved);
}

TEST_CASE("threads that share a generator never get the same draw", "[ops][host]") {
  Generator generator;
  std::vector<Tensor> draws(200);
  {
    std::vector<std::jthread> threads(4);
    for (std::size_t first = 0; first < 4; ++first) {
      threads[first] = std::jthread([&, first] {
        for (std::size_t k = first; k < draws.size(); k += 4) {
          draws[k] =
              random::uniform({}, {.dtype = float64, .device = reference_device(), .generator = &generator});
        }
      });
    }
  }
  const Sample values = sample(stack(draws));
  CHECK(std::set(values.begin(), values.end()).size() == draws.size());
  CHECK(generator.state().draws == draws.size());
}

TEST_CASE("draws fuse into their reader, and new ones need no new plan", "[ops][host]") {
  const Device device = null_device();
  const Tensor x = ramp({64, 256}, device);
  for (int round = 1; round <= 3; ++round) {
    const Tensor noisy = where(random::bernoulli(1.0 / round, x.shape(), {device}),
                               x + random::normal(x.shape(), {.scale = 1.0 * round, .device = device}),
                               random::uniform(x.shape(), {.high = 1.0 * round, .device = device}) *
                                   random::integers(0, round, x.shape(), {.device = device}));
    eval({noisy});
  }
  CHECK(device.stats().kernels == 3);
  CHECK(device.stats().plan_misses == 1);
  CHECK(device.stats().bytes_moved == 3 * 2 * 64 * 256 * sizeof(float));
}

TEST_CASE("a draw with bad arguments says so, and leaves the generator alone", "[ops][host]") {
  const Device device = reference_device();
  Generator generator;
  Generator* const own = &generator;
  const Tensor chances = ramp({3}, device);
  CHECK_FAILS(random::uniform({2}, {1, 1, float32, device, own}), InvalidArgument, "uniform: from 1 to 1: ");
  CHECK_FAILS(random::uniform({2}, {0, 1e5, float16, device, own}), InvalidArgument,
              "in float16 both must be finite");
  CHECK_FAILS(random::uniform({2}, {0, 1, int32, device, own}), InvalidType,
              "uniform: not defined for int32");
  CHECK_FAILS(random::uniform({-2}, {0, 1, float32, device, own}), InvalidArgument,
              "uniform: the shape [-2]");
  CHECK_FAILS(random::normal({2}, {0, -1, float32, device, own}), InvalidArgument,
              "normal: loc is 0 and scale -1");
  CHECK_FAILS(random::normal({2}, {kNan, 1, float32, device, own}), InvalidArgument, "normal: loc is nan");
  CHECK_FAILS(random::integers(3, 3, {2}, {int32, device, own}), InvalidArgument,
              "integers: from 3 to 3: there are none");
  CHECK_FAILS(random::integers(0, 257, {2}, {uint8, device, own}), InvalidArgument,
              "the values do not fit uint8");
  CHECK_FAILS(random::integers(0, 2.5, {2}, {int32, device, own}), InvalidType, "both must be integers");
  CHECK_FAILS(random::bernoulli(1.5, {2}, {device, own}), InvalidArgument, "bernoulli: p is 1.5");
  CHECK_FAILS(random::bernoulli(chances, {2}, {device, own}), InvalidArgument,
              "[3], which does not broadcast to [2]");
  CHECK_FAILS(random::bernoulli(chances, {3}, {null_device(), own}), InvalidArgument,
              "p is not on the device");
  CHECK(generator.state().draws == 0);
}

}  // namespace
}  // namespace vkfuse::test
