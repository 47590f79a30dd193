#include "tests/support/compare.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_format.h"
#include "ir/text.hpp"

namespace vkfuse::test {

using detail::cat;

FloatFormat format_of(DType dtype) {
  if (dtype == float16) return {11, 0x1p-14, 65504, 0};
  if (dtype == bfloat16) return {8, 0x1p-126, 0x1.FEp127, 0x1p-126};
  if (dtype == float64) return {53, 0x1p-1022, std::numeric_limits<double>::max(), 0x1p-1022};
  return {24, 0x1p-126, std::numeric_limits<float>::max(), 0x1p-126};
}

double ulp(double value, DType dtype) {
  if (std::isnan(value)) return value;
  const FloatFormat format = format_of(dtype);
  const double magnitude = std::clamp(std::abs(value), format.least_normal, format.greatest);
  return std::ldexp(1.0, std::ilogb(magnitude) - (format.digits - 1));
}

bool is_close(double actual, double expected, const Tolerance& tolerance, DType dtype) {
  if (std::isinf(tolerance.absolute)) return true;
  if (std::isnan(actual) || std::isnan(expected)) return std::isnan(actual) && std::isnan(expected);
  if (actual == expected) return tolerance.absolute > 0 || std::signbit(actual) == std::signbit(expected);
  const FloatFormat format = format_of(dtype);
  const double allowed = (tolerance.ulps * ulp(expected, dtype)) + tolerance.absolute;
  if (actual == 0 && std::abs(expected) < format.flushed_below + allowed) return true;
  // An infinity counts as the float after the largest, so that a result may overflow within its tolerance.
  const Exact beyond = Exact{format.greatest} + ulp(format.greatest, dtype);
  const auto finite = [&](Exact value) { return std::clamp(value, -beyond, beyond); };
  return std::abs(finite(actual) - finite(expected)) <= allowed;
}

bool is_right(const HostTensor& actual, const HostTensor& expected, std::size_t i,
              const Tolerance& tolerance) {
  if (!is_float(expected.dtype)) return actual.exact(i) == expected.exact(i);
  return is_close(actual.values[i], round_to(expected.dtype, expected.values[i]), tolerance, expected.dtype);
}

std::string difference(const HostTensor& actual, const HostTensor& expected,
                       const std::function<bool(std::size_t)>& accepts) {
  if (actual.dtype != expected.dtype || actual.shape != expected.shape ||
      actual.values.size() != expected.values.size()) {
    return cat("it is ", actual.dtype, actual.shape, " with ", actual.values.size(), " values, not ",
               expected.dtype, expected.shape, " with ", expected.values.size());
  }
  constexpr std::size_t kQuoted = 5;
  const int digits = itemsize(actual.dtype) == 8 ? 20 : 10;
  std::size_t wrong = 0;
  std::string quotes;
  for (std::size_t i = 0; i < actual.values.size(); ++i) {
    if (accepts(i) || ++wrong > kQuoted) continue;
    absl::StrAppendFormat(&quotes, "; [%d] is %.*Lg, not %.*Lg", i, digits, actual.exact(i), digits,
                          expected.exact(i));
  }
  return wrong == 0 ? "" : cat(wrong, " of ", actual.values.size(), " elements differ", quotes);
}

std::string difference(const HostTensor& actual, const HostTensor& expected, const Tolerance& tolerance) {
  return difference(actual, expected,
                    [&](std::size_t i) { return is_right(actual, expected, i, tolerance); });
}

}  // namespace vkfuse::test
