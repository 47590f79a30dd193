#include "tests/support/functions.hpp"

#include "ops/scalar.hpp"

namespace vkfuse::test {
namespace {

using namespace detail;

// The sign of a computed NaN is unspecified, so the two functions that show it never get one.
Tensor without_nan(const Tensor& x) { return is_float(x.dtype()) ? where(isnan(x), 1, x) : x; }

Tensor copysign_of_number(TensorOrScalar x1, TensorOrScalar x2) {
  if (!ScalarAccess::is_tensor(x2)) return copysign(x1, x2);
  return copysign(x1, without_nan(*ScalarAccess::tensor(x2)));
}

template <auto Reduce>
Tensor with_keepdims(const Tensor& x, const Axes& axes, bool keepdims) {
  return Reduce(x, axes, {.keepdims = keepdims});
}

}  // namespace

Tolerance Accuracy::tolerance(DType dtype, double expected) const {
  const DType working = dtype == float64 ? float64 : float32;
  if (ulps == 0 || (exact_wholes && ulp(expected, working) <= 1)) return {};
  const double absolute = epsilons * ulp(1, working);
  // A 16-bit result is rounded a second time, which moves it by one place at most.
  if (dtype != working) return {.ulps = 1, .absolute = absolute};
  constexpr double kLibmUlps = 2;
  return {.ulps = ulps + (dtype == float64 ? kLibmUlps : 0), .absolute = absolute};
}

const std::vector<UnaryFunction>& unary_functions() {
  static const std::vector<UnaryFunction> functions = {
      {"negative", vkfuse::negative, kNumeric},
      {"positive", vkfuse::positive, kNumeric},
      {"abs", vkfuse::abs, kNumeric},
      {"sign", vkfuse::sign, kNumeric},
      {"square", vkfuse::square, kNumeric},
      {"real", vkfuse::real, kNumeric},
      {"conj", vkfuse::conj, kNumeric},
      {"floor", vkfuse::floor, kNumeric},
      {"ceil", vkfuse::ceil, kNumeric},
      {"trunc", vkfuse::trunc, kNumeric},
      {"round", vkfuse::round, kNumeric},
      {"reciprocal", vkfuse::reciprocal, kAnyKind, {3}},
      {"sqrt", vkfuse::sqrt, kAnyKind, {3}},
      {"exp", vkfuse::exp, kAnyKind, {3}},
      {"log", vkfuse::log, kAnyKind, {3}},
      {"tanh", vkfuse::tanh, kAnyKind, {5}},
      {"rsqrt", vkfuse::rsqrt, kAnyKind, {2}},
      {"expm1", vkfuse::expm1, kAnyKind, {3}},
      {"log1p", vkfuse::log1p, kAnyKind, {2}},
      {"log2", vkfuse::log2, kAnyKind, {3}},
      {"log10", vkfuse::log10, kAnyKind, {3}},
      {"erf", vkfuse::erf, kAnyKind, {16}},
      {"sigmoid", vkfuse::sigmoid, kAnyKind, {4}},
      {"sin", vkfuse::sin, kAnyKind, {4}},
      {"cos", vkfuse::cos, kAnyKind, {4}},
      {"tan", vkfuse::tan, kAnyKind, {5}},
      {"asin", vkfuse::asin, kAnyKind, {4}},
      {"acos", vkfuse::acos, kAnyKind, {4}},
      {"atan", vkfuse::atan, kAnyKind, {5}},
      {"sinh", vkfuse::sinh, kAnyKind, {4}},
      {"cosh", vkfuse::cosh, kAnyKind, {4}},
      {"asinh", vkfuse::asinh, kAnyKind, {4}},
      {"acosh", vkfuse::acosh, kAnyKind, {4}},
      {"atanh", vkfuse::atanh, kAnyKind, {5}},
      {"signbit", [](const Tensor& x) { return signbit(without_nan(x)); }, kAnyKind},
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
      {"divide", vkfuse::divide, kAnyKind, {3}},
      {"floor_divide", vkfuse::floor_divide, kNumeric, {.ulps = 1, .exact_wholes = true}},
      {"pow", vkfuse::pow, kNumeric, {16}},
      {"atan2", vkfuse::atan2, kAnyKind, {6}},
      {"hypot", vkfuse::hypot, kAnyKind, {4}},
      {"logaddexp", vkfuse::logaddexp, kAnyKind, {.ulps = 4, .epsilons = 6}},
      {"copysign", copysign_of_number, kAnyKind},
      {"nextafter", vkfuse::nextafter, kAnyKind},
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
      {"bitwise_left_shift", vkfuse::bitwise_left_shift, kIntegral},
      {"bitwise_right_shift", vkfuse::bitwise_right_shift, kIntegral},
  };
  return functions;
}

Accuracy accuracy_of(std::string_view name) {
  for (const UnaryFunction& function : unary_functions()) {
    if (function.name == name) return function.accuracy;
  }
  for (const BinaryFunction& function : binary_functions()) {
    if (function.name == name) return function.accuracy;
  }
  return {};
}

const std::vector<ReductionFunction>& reduction_functions() {
  static const std::vector<ReductionFunction> functions = {
      {"sum", with_keepdims<vkfuse::sum>},       {"prod", with_keepdims<vkfuse::prod>},
      {"mean", with_keepdims<vkfuse::mean>},     {"var", with_keepdims<vkfuse::var>},
      {"std", with_keepdims<vkfuse::std>},       {"max", with_keepdims<vkfuse::max>},
      {"min", with_keepdims<vkfuse::min>},       {"argmax", with_keepdims<vkfuse::argmax>},
      {"argmin", with_keepdims<vkfuse::argmin>}, {"count_nonzero", with_keepdims<vkfuse::count_nonzero>},
      {"any", with_keepdims<vkfuse::any>},       {"all", with_keepdims<vkfuse::all>},
  };
  return functions;
}

}  // namespace vkfuse::test
