// Sweeps every float function of the GLSL math library against libm in long double.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <iostream>
#include <limits>
#include <numbers>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "ops/apply.hpp"
#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

using detail::Op;

Exact true_remainder(Exact x, Exact y) {
  const Exact r = std::fmod(x, y);
  return std::copysign(r != 0 && (r < 0) != (y < 0) ? r + y : r, y);
}

Exact true_floor_divide(Exact x, Exact y) {
  if (y == 0) return x / y;
  const Exact r = std::fmod(x, y);
  return std::copysign(std::round((x - r) / y) - (r != 0 && (r < 0) != (y < 0) ? 1 : 0), x / y);
}

Exact true_maximum(Exact x, Exact y) {
  if (std::isunordered(x, y)) return kNan;
  return x > y || (x == y && std::signbit(y)) ? x : y;
}

Exact true_logaddexp(Exact x, Exact y) {
  const Exact greater = true_maximum(x, y);
  return std::isfinite(greater) ? greater + std::log1p(std::exp(-std::abs(x - y))) : greater;
}

struct Function {
  Op op;
  double bound;        ///< In ULP, for both types on any device: as docs/numerics.md promises.
  const char* opencl;  ///< The full profile's bound for float32, where it has one.
  Exact (*truth)(Exact, Exact);
};

#define OF(truth) []([[maybe_unused]] Exact x, [[maybe_unused]] Exact y) -> Exact { return truth; }

const std::vector<Function> kFunctions = {
    {Op::Divide, 0.5, "2.5", OF(x / y)},
    {Op::Sqrt, 0.5, "3", OF(std::sqrt(x))},
    {Op::Rsqrt, 1.5, "2", OF(1 / std::sqrt(x))},
    {Op::Hypot, 1.5, "4", OF(std::hypot(x, y))},
    {Op::Exp, 1.5, "3", OF(std::exp(x))},
    {Op::Expm1, 2, "3", OF(std::expm1(x))},
    {Op::Log, 1.5, "3", OF(std::log(x))},
    {Op::Log1p, 2, "2", OF(std::log1p(x))},
    {Op::Log2, 3, "3", OF(std::log2(x))},
    {Op::Log10, 3, "3", OF(std::log10(x))},
    {Op::Pow, 8, "16", OF(std::pow(x, y))},
    {Op::Sin, 2, "4", OF(std::sin(x))},
    {Op::Cos, 2, "4", OF(std::cos(x))},
    {Op::Tan, 4, "5", OF(std::tan(x))},
    {Op::Asin, 3, "4", OF(std::asin(x))},
    {Op::Acos, 2, "4", OF(std::acos(x))},
    {Op::Atan, 3, "5", OF(std::atan(x))},
    {Op::Atan2, 3, "6", OF(std::atan2(x, y))},
    {Op::Sinh, 3, "4", OF(std::sinh(x))},
    {Op::Cosh, 3, "4", OF(std::cosh(x))},
    {Op::Tanh, 5, "5", OF(std::tanh(x))},
    {Op::Asinh, 3, "4", OF(std::asinh(x))},
    {Op::Acosh, 3, "4", OF(std::acosh(x))},
    {Op::Atanh, 3, "5", OF(std::atanh(x))},
    {Op::Erf, 4, "16", OF(std::erf(x))},
    {Op::Sigmoid, 4, "", OF(1 / (1 + std::exp(-x)))},
    {Op::LogAddExp, 4, "", true_logaddexp},
    {Op::Remainder, 0.5, "", true_remainder},
    {Op::FloorDivide, 1, "", true_floor_divide},
    {Op::Floor, 0, "0", OF(std::floor(x))},
    {Op::Ceil, 0, "0", OF(std::ceil(x))},
    {Op::Trunc, 0, "0", OF(std::trunc(x))},
    {Op::Round, 0, "0", OF(std::nearbyint(x))},
    {Op::Sign, 0, "0", OF(x == 0 ? 0 : (std::isnan(x) ? x : std::copysign(1.0L, x)))},
    {Op::CopySign, 0, "0", OF(std::copysign(x, y))},
    {Op::Maximum, 0, "0", true_maximum},
    {Op::Minimum, 0, "0", OF(-true_maximum(-x, -y))},
};

template <class T>
using Limits = std::numeric_limits<T>;

/// Special values, both sides of each threshold in the library, and the floats nearest a multiple of pi / 2.
template <class T>
std::vector<T> landmarks() {
  constexpr Exact kLeast = Limits<T>::min();
  constexpr Exact kGreatest = Limits<T>::max();
  const Exact hardest_angle = sizeof(T) == 4 ? 16367173 * 0x1p72L : 6381956970095103 * 0x1p797L;
  const Exact whole = 1 / Exact{Limits<T>::epsilon()};
  std::vector<T> values = {0,      Limits<T>::max(), Limits<T>::infinity(), Limits<T>::quiet_NaN(), T(1e-8),
                           T(0.1), T(1e10)};
  for (const Exact mark : {kLeast,
                           0x1p-30L,
                           0.25L,
                           0.5L,
                           std::sqrt(0.5L),
                           0.75L,
                           1.0L,
                           1.5L,
                           2.0L,
                           3.0L,
                           4.0L,
                           6.0L,
                           9.010914L,
                           20.0L,
                           40.0L,
                           -std::log(kLeast),
                           std::log(kGreatest),
                           std::log(2 * kGreatest),
                           128.0L,
                           1000.0L,
                           0x1p12L,
                           0x1p20L,
                           whole,
                           2 * whole,
                           0x1p31L,
                           0x1p60L,
                           0x1p70L,
                           1 / kLeast,
                           std::numbers::pi_v<Exact>,
                           hardest_angle}) {
    const auto value = static_cast<T>(mark);
    values.insert(values.end(),
                  {std::nextafter(value, T{0}), value, std::nextafter(value, Limits<T>::max())});
  }
  for (const T value : std::vector(values)) values.push_back(-value);
  return values;
}

/// Every bit pattern is as likely. NaN is always quiet, since libm treats the others apart.
template <class T>
T any_bits(Random& random) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const auto value = std::bit_cast<T>(static_cast<Bits>(random.bits()));
  return std::isnan(value) ? Limits<T>::quiet_NaN() : value;
}

/// From the whole range, or from one of the places where functions change fastest or lose digits.
template <class T>
T any_argument(Random& random) {
  const auto size = [&]() -> Exact {
    switch (random.index(8)) {
      case 0:
      case 1: return any_bits<T>(random);
      case 2: return std::exp2(random.real(-32, 64));
      case 3: return std::exp2(random.real(-6, 10));
      case 4: return 1 + std::ldexp(random.real(-1, 1), -static_cast<int>(random.index(Limits<T>::digits)));
      case 5: return std::round(std::exp2(random.real(0, 24))) * std::numbers::pi_v<Exact> / 2;
      default: return std::exp2(random.real(-3, 2));
    }
  };
  return static_cast<T>(random.chance(0.5) ? size() : -size());
}

/// Most powers are spread over the whole range of floats. A base near 1 then magnifies the logarithm's error.
template <class T>
std::pair<T, T> arguments_for(Op op, Random& random) {
  const T x = any_argument<T>(random);
  if (detail::info(op).arity == 1) return {x, 0};
  if (op != Op::Pow || random.chance(0.25)) return {x, any_argument<T>(random)};
  const auto y = static_cast<T>(random.real(-1.02, 1.02) * Limits<T>::max_exponent / std::log2(std::abs(x)));
  return random.chance(0.25) ? std::pair(x, std::round(y)) : std::pair(std::abs(x), y);
}

/// In units of the last place of `truth`, or of `scale` if that is greater. Infinite for a wrong sign, a
/// wrong zero, or a wrong NaN or infinity. A denormal may have been flushed.
template <class T>
double error_in_ulps(T actual, Exact truth, Exact scale) {
  if (std::isnan(actual) || std::isnan(truth)) return std::isnan(actual) && std::isnan(truth) ? 0 : kInf;
  if (actual == truth && std::signbit(actual) == std::signbit(truth)) return 0;
  if (scale == 0 && (truth == 0 || std::signbit(actual) != std::signbit(truth))) return kInf;
  if (actual == 0 && std::abs(truth) < Limits<T>::min()) return 0;
  if (std::isinf(truth)) return kInf;
  // Overflow counts as one step past the largest float.
  const Exact overflow = std::ldexp(1.0L, Limits<T>::max_exponent);
  const Exact error = std::clamp<Exact>(actual, -overflow, overflow) - std::clamp(truth, -overflow, overflow);
  const int exponent =
      std::ilogb(std::clamp<Exact>(std::max(std::abs(truth), scale), Limits<T>::min(), Limits<T>::max()));
  return static_cast<double>(std::ldexp(std::abs(error), Limits<T>::digits - 1 - exponent));
}

/// A denormal argument may count as zero.
template <class T>
double error_of_result(const Function& function, T x, T y, T result) {
  // A negative operand may cancel the logarithm that is added to it, as it does in NumPy.
  const Exact scale =
      function.op == Op::LogAddExp && std::isfinite(std::max(x, y)) ? -std::min(std::max(x, y), T{0}) : 0;
  // These two end in a sum, which loses a term that is a denormal.
  const bool adds = function.op == Op::LogAddExp || function.op == Op::Remainder;
  const auto error = [&](T a, T b) {
    const Exact truth = function.truth(a, b);
    const bool lost_term =
        adds && result != 0 && (result == a || result == b) && std::abs(truth - result) < Limits<T>::min();
    return lost_term ? 0 : error_in_ulps(result, truth, scale);
  };
  const auto flushed = [](T value) { return std::abs(value) < Limits<T>::min() ? value * 0 : value; };
  if (std::fpclassify(x) != FP_SUBNORMAL && std::fpclassify(y) != FP_SUBNORMAL) return error(x, y);
  return std::min({error(x, y), error(flushed(x), y), error(x, flushed(y)), error(flushed(x), flushed(y))});
}

/// The largest error over the landmarks, in every pair, and `count` random arguments. It must be within the
/// bound.
template <class T>
double sweep(const Function& function, int count) {
  const bool binary = detail::info(function.op).arity == 2;
  const std::vector<T> marks = landmarks<T>();
  std::vector<T> xs;
  std::vector<T> ys;
  for (const T y : binary ? marks : std::vector<T>{0}) {
    xs.insert(xs.end(), marks.begin(), marks.end());
    ys.insert(ys.end(), marks.size(), y);
  }
  Random random(1);
  for (int i = 0; i < count; ++i) {
    const auto [x, y] = arguments_for<T>(function.op, random);
    xs.push_back(x);
    ys.push_back(y);
  }

  const Tensor x = asarray(xs, test_device());
  const Tensor on_device = binary ? detail::binary("sweep", function.op, x, asarray(ys, test_device()))
                                  : detail::unary("sweep", function.op, x);
  const std::vector<T> results = on_device.to_vector<T>();
  double worst = 0;
  std::size_t at = 0;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const double error = error_of_result(function, xs[i], ys[i], results[i]);
    if (error > worst) std::tie(worst, at) = std::pair(error, i);
  }
  INFO(absl::StrFormat("%s(%.17g, %.17g) in %d bits gives %.17g, not %.20g",
                       std::string(detail::info(function.op).name), xs[at], ys[at], 8 * sizeof(T),
                       results[at], function.truth(xs[at], ys[at])));
  CHECK(worst <= function.bound);
  return worst;
}

TEST_CASE("the accuracy sweep knows every primitive that only floats have", "[host]") {
  for (std::size_t i = 0; i < detail::kOps.size(); ++i) {
    INFO(detail::kOps[i].name);
    if (detail::kOps[i].kinds == detail::kFloat && detail::kOps[i].op_class != detail::OpClass::Contraction)
      CHECK(std::ranges::count(kFunctions, static_cast<Op>(i), &Function::op) == 1);
  }
}

TEST_CASE("float32 functions keep their ULP bounds and special cases over the whole range") {
  for (const Function& function : kFunctions) sweep<float>(function, 20000);
}

TEST_CASE("float64 functions keep their ULP bounds and special cases over the whole range") {
  if (!has_type(float64)) SKIP("the device has no float64");
  for (const Function& function : kFunctions) sweep<double>(function, 20000);
}

TEST_CASE("print the largest error of each float function", "[.][accuracy]") {
  constexpr int kCount = 1 << 20;
  std::cout << test_device().info().name << "; " << test_device().info().driver << "\n\n"
            << "| Function | Bound | OpenCL | float32 | float64 |\n|---|---|---|---|---|\n";
  for (const Function& function : kFunctions) {
    const double narrow = sweep<float>(function, kCount);
    const std::string wide =
        has_type(float64) ? absl::StrFormat("%.2f", sweep<double>(function, kCount)) : "";
    std::cout << absl::StrFormat("| `%s` | %g | %s | %.2f | %s |\n",
                                 std::string(detail::info(function.op).name), function.bound, function.opencl,
                                 narrow, wide)
              << std::flush;
  }
}

}  // namespace
}  // namespace vkfuse::test
