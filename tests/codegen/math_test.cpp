// The GLSL math library, through the public operations, against libm in double precision.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "runtime/runtime.hpp"
#include "runtime/value.hpp"
#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

using Floats = std::vector<float>;
using Pair = std::pair<float, float>;

constexpr float kLeastNormal = std::numeric_limits<float>::min();
constexpr float kLargest = std::numeric_limits<float>::max();
constexpr std::int32_t kIntMin = std::numeric_limits<std::int32_t>::min();
constexpr std::int32_t kIntMax = std::numeric_limits<std::int32_t>::max();

Tensor floats(const Floats& values) { return asarray(values, test_device()); }
Tensor ints(const std::vector<std::int32_t>& values) { return asarray(values, test_device()); }

Matches equals(DType dtype, const std::vector<double>& values) {
  return {dtype, {static_cast<std::int64_t>(values.size())}, values};
}

/// Special values, and both sides of each threshold in the library.
Floats landmarks() {
  Floats values = {0,     kLeastNormal, kLargest, static_cast<float>(kInf), static_cast<float>(kNan),
                   1e-8F, 0.1F,         1e10F};
  for (const float mark : {0.5F, 0.70710678F, 1.0F, 1.5F, 2.0F, 3.0F, 4.0F, 9.010914F, 87.336548F, 88.722839F,
                           128.0F, 0x1p23F, 0x1p24F, 0x1p31F, 0x1p40F, 0x1p126F}) {
    values.insert(values.end(), {std::nextafter(mark, 0.0F), mark, std::nextafter(mark, kLargest)});
  }
  for (const float value : Floats(values)) values.push_back(-value);
  return values;
}

/// Every bit pattern is as likely, but for denormals.
float any_float(Random& random) {
  const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random.bits()));
  return std::abs(value) < kLeastNormal ? 0 : value;
}

/// Of either sign, from 2^-12 to 128, where the functions change fastest.
float moderate_float(Random& random) {
  return static_cast<float>(std::exp2(random.real(-12, 7)) * (random.chance(0.5) ? 1 : -1));
}

Pair any_pair(Random& random) {
  if (random.chance(0.5)) return {any_float(random), any_float(random)};
  return {moderate_float(random), moderate_float(random)};
}

/// The power is spread over the whole range of floats. A base near 1 then magnifies the logarithm's error
/// most.
Pair power_pair(Random& random) {
  if (random.chance(0.25)) return any_pair(random);
  const float base =
      random.chance(0.5) ? static_cast<float>(random.real(0.5, 2)) : std::abs(any_float(random));
  const auto exponent = static_cast<float>(random.real(-130, 130) / std::log2(base));
  return random.chance(0.25) ? Pair(-base, std::round(exponent)) : Pair(base, exponent);
}

double true_remainder(double x, double y) {
  const double r = std::fmod(x, y);
  return std::copysign(r != 0 && (r < 0) != (y < 0) ? r + y : r, y);
}

double true_floor_divide(double x, double y) {
  if (y == 0) return x / y;
  const double r = std::fmod(x, y);
  return std::copysign(std::round((x - r) / y) - (r != 0 && (r < 0) != (y < 0) ? 1 : 0), x / y);
}

double true_maximum(double x, double y) {
  if (std::isunordered(x, y)) return kNan;
  return x > y || (x == y && std::signbit(y)) ? x : y;
}

struct Function {
  const char* name;
  double bound;  ///< In ULP, on any device: as docs/numerics.md promises.
  Tensor (*on_device)(const Tensor&, const Tensor&);
  double (*truth)(double, double);
  Pair (*draw)(Random&) = any_pair;
};

#define UNARY(name, bound, truth)                                         \
  Function {                                                              \
    #name, bound, [](const Tensor& x, const Tensor&) { return name(x); }, \
        [](double x, double) { return truth; }                            \
  }
#define BINARY(name, bound, truth, draw)                                       \
  Function {                                                                   \
    #name, bound, [](const Tensor& x, const Tensor& y) { return name(x, y); }, \
        [](double x, double y) { return truth; }, draw                         \
  }

const std::vector<Function> kFunctions = {
    UNARY(exp, 1.5, std::exp(x)),
    UNARY(log, 1.5, std::log(x)),
    UNARY(tanh, 5, std::tanh(x)),
    UNARY(sqrt, 0.501, std::sqrt(x)),
    UNARY(floor, 0, std::floor(x)),
    UNARY(ceil, 0, std::ceil(x)),
    UNARY(trunc, 0, std::trunc(x)),
    UNARY(round, 0, std::nearbyint(x)),
    UNARY(sign, 0, x == 0 ? 0.0 : (std::isnan(x) ? x : std::copysign(1.0, x))),
    BINARY(divide, 0.501, x / y, any_pair),
    BINARY(floor_divide, 1, true_floor_divide(x, y), any_pair),
    BINARY(remainder, 0.5, true_remainder(x, y), any_pair),
    BINARY(pow, 8, std::pow(x, y), power_pair),
    BINARY(maximum, 0, true_maximum(x, y), any_pair),
    BINARY(minimum, 0, -true_maximum(-x, -y), any_pair),
};

/// Infinite for a wrong sign, a wrong zero, or a wrong NaN or infinity. A denormal may have been flushed.
double error_in_ulps(float actual, double truth) {
  if (std::isnan(actual) || std::isnan(truth)) return std::isnan(actual) && std::isnan(truth) ? 0 : kInf;
  if (std::signbit(actual) != std::signbit(truth)) return kInf;
  if (actual == 0 && std::abs(truth) < kLeastNormal) return 0;
  if (truth == 0 || (std::isinf(truth) && !std::isinf(actual))) return kInf;
  // Overflow counts as one step past the largest float.
  const auto magnitude = [](double value) { return std::min(std::abs(value), 0x1p128); };
  return std::abs(magnitude(actual) - magnitude(truth)) /
         std::exp2(std::clamp(std::ilogb(truth), -126, 127) - 23);
}

/// The largest error over every pair of landmarks and `count` random arguments, which must be within the
/// bound.
double sweep(const Function& function, int count) {
  Floats xs;
  Floats ys;
  const Floats marks = landmarks();
  for (const float x : marks) {
    xs.insert(xs.end(), marks.size(), x);
    ys.insert(ys.end(), marks.begin(), marks.end());
  }
  Random random(1);
  for (int i = 0; i < count; ++i) {
    const auto [x, y] = function.draw(random);
    xs.push_back(x);
    ys.push_back(y);
  }

  const Floats results = function.on_device(floats(xs), floats(ys)).to_vector<float>();
  double worst = 0;
  std::size_t at = 0;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const double error = error_in_ulps(results[i], function.truth(xs[i], ys[i]));
    if (error > worst) std::tie(worst, at) = std::pair(error, i);
  }
  INFO(absl::StrFormat("%s(%.9g, %.9g) gives %.9g, not %.12g", function.name, xs[at], ys[at], results[at],
                       function.truth(xs[at], ys[at])));
  CHECK(worst <= function.bound);
  return worst;
}

TEST_CASE("float functions keep their ULP bounds and special cases over the whole range") {
  for (const Function& function : kFunctions) sweep(function, 50000);
}

TEST_CASE("print the largest error of each float function", "[.][ulps]") {
  std::cout << test_device().info().name << "; " << test_device().info().driver << '\n';
  for (const Function& function : kFunctions) {
    std::cout << absl::StrFormat("%-13s %.2f\n", function.name, sweep(function, 1 << 23));
  }
}

TEST_CASE("a function gives the same bits whatever surrounds it in a kernel") {
  const auto program = [](const Device& device) {
    const Tensor x = random_tensor({4099}, float32, device, 1);
    const Tensor y = random_tensor({4099}, float32, device, 2);
    // Products into sums, and operands that are shared or negated, are what compilers rewrite.
    const Tensor a = x * y + 0.3;
    return stack({exp(a) * y + x, exp(-a), log(a * a) + x, tanh(a + 1) * 3 - a, 1 / sqrt(a * a + x * x),
                  pow(abs(a), y) * x, a / y * y});
  };
  CHECK_THAT(program(test_device()), Matches(program(unfused_device())));
}

TEST_CASE("a power that a float can hold is exact") {
  Floats bases;
  Floats exponents;
  std::vector<double> powers;
  const auto expect = [&](double base, double exponent, double power) {
    bases.push_back(static_cast<float>(base));
    exponents.push_back(static_cast<float>(exponent));
    powers.push_back(power);
  };
  for (int base = -300; base <= 300; ++base) {
    double power = 1;
    for (int n = 0; n <= 24 && std::abs(power) <= 0x1p24; ++n) {
      expect(base, n, power);
      expect(base / 8.0, n, std::ldexp(power, -3 * n));
      power *= base;
    }
  }
  for (int root = 0; root < 4096; ++root) expect(root * root, 0.5, root);
  for (int n = -126; n < 128; ++n) expect(2, n, std::ldexp(1, n));
  Random random(2);
  for (int i = 0; i < 10000; ++i) {
    const float x = any_float(random);
    expect(x, 1, x);
    expect(x, 0, 1);
  }
  CHECK_THAT(pow(floats(bases), floats(exponents)), equals(float32, powers));
}

TEST_CASE("a quotient or root that a float can hold is exact") {
  Floats a;
  Floats b;
  Random random(3);
  for (int i = 0; i < 10000; ++i) {
    a.push_back(static_cast<float>(random.integer(1, 4096)));
    b.push_back(static_cast<float>(random.integer(2, 4096)));
  }
  const Tensor x = floats(a);
  const Tensor y = floats(b);
  CHECK_THAT(x * y / y, Matches(x));
  CHECK_THAT(sqrt(x * x), Matches(x));
  CHECK_THAT(floor_divide(x * y + 1, y), Matches(x));
  CHECK_THAT(floor_divide(1 - x * y, y), Matches(-x));
  CHECK_THAT(floor_divide(x * y - 1, y), Matches(x - 1));
  CHECK_THAT(floats({3e38F, 0x1p127F}) / floats({3e38F, 0x1p126F}), equals(float32, {1, 2}));
}

TEST_CASE("integer division and powers agree with the reference on any operands") {
  std::vector<std::int32_t> xs;
  std::vector<std::int32_t> ys;
  const std::vector<std::int32_t> marks = {0, 1, -1, 2, -2, 3, -7, 31, 32, 511, 512, kIntMax, kIntMin};
  for (const std::int32_t x : marks) {
    xs.insert(xs.end(), marks.size(), x);
    ys.insert(ys.end(), marks.begin(), marks.end());
  }
  Random random(4);
  for (int i = 0; i < 10000; ++i) {
    for (auto* values : {&xs, &ys})
      values->push_back(static_cast<std::int32_t>(random.bits()) >> random.index(32));
  }

  for (const DType dtype : {int32, uint8}) {
    const auto program = [&](const Device& device) {
      const Tensor x = astype(asarray(xs, device), dtype);
      const Tensor y = astype(asarray(ys, device), dtype);
      return stack({floor_divide(x, y), x % y, pow(x, y)});
    };
    CHECK_THAT(program(test_device()), Matches(program(reference_device())));
  }
}

TEST_CASE("casts to integers saturate, and NaN gives 0") {
  const auto nan = static_cast<float>(kNan);
  const auto inf = static_cast<float>(kInf);
  const Tensor x = floats(
      {3e9F, -3e9F, 0x1p31F, -0x1p31F, 2147483520.0F, 5e9F, inf, -inf, nan, -nan, -0.9F, 254.9F, -1.9F});
  CHECK_THAT(astype(x, int32), equals(int32, {kIntMax, kIntMin, kIntMax, kIntMin, 2147483520, kIntMax,
                                              kIntMax, kIntMin, 0, 0, 0, 254, -1}));
  CHECK_THAT(astype(x, uint8), equals(uint8, {255, 0, 255, 0, 255, 255, 255, 0, 0, 0, 0, 254, 0}));
}

TEST_CASE("the answers are NumPy's where plain GLSL's are not") {
  const auto nan = static_cast<float>(kNan);
  const auto inf = static_cast<float>(kInf);
  CHECK_THAT(ints({-7, 7}) % ints({3, -3}), equals(int32, {2, -2}));
  CHECK_THAT(floor_divide(astype(ints({3}), uint8), astype(ints({0}), uint8)), equals(uint8, {0}));
  CHECK_THAT(pow(floats({-2, 0, -3, 10}), floats({3, 0, 2, 2})), equals(float32, {-8, 1, 9, 100}));
  CHECK_THAT(maximum(floats({nan, 1}), floats({1, nan})), equals(float32, {kNan, kNan}));
  CHECK_THAT(sign(floats({nan})), equals(float32, {kNan}));
  CHECK_THAT(tanh(floats({1e-8F, 100, -inf})), equals(float32, {1e-8F, 1, -1}));
  CHECK_THAT(log(floats({1, 1 + 0x1p-23F})), Matches(float32, {2}, {0, std::log1p(0x1p-23)}, {.ulps = 1}));
  CHECK_THAT(exp(floats({0, -1e-10F, -inf})), equals(float32, {1, 1, 0}));
  CHECK_THAT(floats({1e10F, -1e10F}) % floats({3, 3}), equals(float32, {1, 2}));
  CHECK_THAT(floor_divide(floats({1}), floats({0.1F})), equals(float32, {9}));
  CHECK_THAT((floats({1}) + 1e10) - 1e10, equals(float32, {0}));
}

TEST_CASE("NaN and infinity survive algebra that only real numbers obey") {
  const Device device = test_device();
  if (!detail::Access::runtime(device).limits().preserves_nan_float32) {
    SKIP("the device cannot preserve NaN in arithmetic");
  }
  const Tensor x = floats({static_cast<float>(kNan), static_cast<float>(kInf), 1});
  CHECK_THAT(subtract(x, x), equals(float32, {kNan, kNan, 0}));
  CHECK_THAT(x * 0, equals(float32, {kNan, kNan, 0}));
  CHECK_THAT((x + 1e10) - 1e10, equals(float32, {kNan, kInf, 0}));
}

}  // namespace
}  // namespace vkfuse::test
