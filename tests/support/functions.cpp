#include "tests/support/functions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace vkfuse::test {
namespace {

using namespace detail;
using Bounds = std::vector<Tolerance>;

constexpr double kEpsilon = std::numeric_limits<float>::epsilon();  // twice what one rounding can lose
constexpr double kFlushed = std::numeric_limits<float>::min();      // what flushing a denormal can lose
constexpr double kDivisionUlps = 3;
/// For a row in which some order of operations leaves the range of float32.
constexpr Tolerance kAnything{.absolute = kInf};

template <auto Reduce>
Tensor with_keepdims(const Tensor& x, const Axes& axes, bool keepdims) {
  return Reduce(x, axes, {.keepdims = keepdims});
}

double row_length(const Tensor& x, const HostTensor& expected) {
  return static_cast<double>(x.size()) /
         static_cast<double>(std::max<std::size_t>(expected.values.size(), 1));
}

/// Infinities and NaN give one result in every order, so they add nothing to a bound.
Tensor finite_magnitudes(const Tensor& x) { return where(isfinite(x), abs(astype(x, float32)), 0); }

/// n * eps * sum|x|, but nothing for whole numbers whose partial sums are all exact.
Bounds sum_bounds(const Tensor& x, const Axes& axes, const HostTensor& expected) {
  const Tensor magnitudes = finite_magnitudes(x);
  const bool whole = all(magnitudes == floor(magnitudes)).item<bool>();
  Bounds bounds;
  for (const double total : download(sum(magnitudes, axes)).values) {
    const double error =
        whole && total < 0x1p24 ? 0 : row_length(x, expected) * ((kEpsilon * total) + kFlushed);
    bounds.push_back(total > 0x1p126 ? kAnything : Tolerance{.absolute = error});
  }
  return bounds;
}

Bounds mean_bounds(const Tensor& x, const Axes& axes, const HostTensor& expected) {
  Bounds bounds = sum_bounds(x, axes, expected);
  for (Tolerance& bound : bounds) {
    bound = {.ulps = kDivisionUlps, .absolute = bound.absolute / std::max(row_length(x, expected), 1.0)};
  }
  return bounds;
}

/// One rounding for each factor, provided that no subset of them overflows or underflows.
Bounds prod_bounds(const Tensor& x, const Axes& axes, const HostTensor& expected) {
  const Tensor magnitudes = finite_magnitudes(x);
  const Tensor orders = abs(log(where(magnitudes == 0, 1, magnitudes)));
  Bounds bounds;
  for (const double reach : download(sum(orders, axes)).values) {
    bounds.push_back(reach > std::log(0x1p125) ? kAnything : Tolerance{.ulps = 2 * row_length(x, expected)});
  }
  return bounds;
}

/// A mean that is off by d adds d * d to the variance; the rest is a sum of n rounded squares.
Bounds variance_bounds(const Tensor& x, const Axes& axes, const std::vector<double>& variances, double n) {
  const std::vector<double> sizes = download(mean(finite_magnitudes(x), axes)).values;
  Bounds bounds;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const double shift = std::pow((n + kDivisionUlps) * kEpsilon * sizes[i], 2);
    const double variance = std::isfinite(variances[i]) ? variances[i] : 0;
    const double error = shift + ((n + 8) * kEpsilon * (variance + shift)) + (4 * kFlushed);
    bounds.push_back(n * sizes[i] > 0x1p60 ? kAnything : Tolerance{.absolute = error});
  }
  return bounds;
}

Bounds var_bounds(const Tensor& x, const Axes& axes, const HostTensor& expected) {
  return variance_bounds(x, axes, expected.values, row_length(x, expected));
}

/// |sqrt(a) - sqrt(b)| is at most sqrt|a - b|, and at most |a - b| / sqrt(b).
Bounds std_bounds(const Tensor& x, const Axes& axes, const HostTensor& expected) {
  Bounds bounds = variance_bounds(x, axes, download(var(x, axes)).values, row_length(x, expected));
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const double error = bounds[i].absolute;
    if (std::isinf(error)) continue;
    bounds[i] = {.ulps = 4, .absolute = std::min(std::sqrt(error), error / expected.values[i])};
  }
  return bounds;
}

}  // namespace

const std::vector<UnaryFunction>& unary_functions() {
  static const std::vector<UnaryFunction> functions = {
      {"negative", vkfuse::negative, kNumeric},
      {"positive", vkfuse::positive, kNumeric},
      {"abs", vkfuse::abs, kNumeric},
      {"sign", vkfuse::sign, kNumeric},
      {"square", vkfuse::square, kNumeric},
      {"floor", vkfuse::floor, kNumeric},
      {"ceil", vkfuse::ceil, kNumeric},
      {"trunc", vkfuse::trunc, kNumeric},
      {"round", vkfuse::round, kNumeric},
      {"reciprocal", vkfuse::reciprocal, kAnyKind, 3},
      {"sqrt", vkfuse::sqrt, kAnyKind, 3},
      {"exp", vkfuse::exp, kAnyKind, 3},
      {"log", vkfuse::log, kAnyKind, 3},
      {"tanh", vkfuse::tanh, kAnyKind, 5},
      {"isnan", vkfuse::isnan, kAnyKind},
      {"isinf", vkfuse::isinf, kAnyKind},
      {"isfinite", vkfuse::isfinite, kAnyKind},
      {"logical_not", vkfuse::logical_not, kAnyKind},
      {"bitwise_invert", vkfuse::bitwise_invert, kBool | kIntegral},
  };
  return functions;
}

const std::vector<BinaryFunction>& binary_functions() {
  static const std::vector<BinaryFunction> functions = {
      {"add", vkfuse::add, kNumeric},
      {"subtract", vkfuse::subtract, kNumeric},
      {"multiply", vkfuse::multiply, kNumeric},
      {"remainder", vkfuse::remainder, kNumeric},
      {"divide", vkfuse::divide, kAnyKind, 3},
      {"floor_divide", vkfuse::floor_divide, kNumeric},
      {"pow", vkfuse::pow, kNumeric, 16},
      {"maximum", vkfuse::maximum, kAnyKind},
      {"minimum", vkfuse::minimum, kAnyKind},
      {"equal", vkfuse::equal, kAnyKind},
      {"not_equal", vkfuse::not_equal, kAnyKind},
      {"less", vkfuse::less, kAnyKind},
      {"less_equal", vkfuse::less_equal, kAnyKind},
      {"greater", vkfuse::greater, kAnyKind},
      {"greater_equal", vkfuse::greater_equal, kAnyKind},
      {"logical_and", vkfuse::logical_and, kAnyKind},
      {"logical_or", vkfuse::logical_or, kAnyKind},
      {"logical_xor", vkfuse::logical_xor, kAnyKind},
      {"bitwise_and", vkfuse::bitwise_and, kBool | kIntegral},
      {"bitwise_or", vkfuse::bitwise_or, kBool | kIntegral},
      {"bitwise_xor", vkfuse::bitwise_xor, kBool | kIntegral},
  };
  return functions;
}

const std::vector<ReductionFunction>& reduction_functions() {
  static const std::vector<ReductionFunction> functions = {
      {"sum", with_keepdims<vkfuse::sum>, sum_bounds},
      {"prod", with_keepdims<vkfuse::prod>, prod_bounds},
      {"mean", with_keepdims<vkfuse::mean>, mean_bounds},
      {"var", with_keepdims<vkfuse::var>, var_bounds},
      {"std", with_keepdims<vkfuse::std>, std_bounds},
      {"max", with_keepdims<vkfuse::max>},
      {"min", with_keepdims<vkfuse::min>},
      {"argmax", with_keepdims<vkfuse::argmax>},
      {"argmin", with_keepdims<vkfuse::argmin>},
      {"any", with_keepdims<vkfuse::any>},
      {"all", with_keepdims<vkfuse::all>},
  };
  return functions;
}

}  // namespace vkfuse::test
