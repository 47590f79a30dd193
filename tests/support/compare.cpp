#include "tests/support/compare.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/strings/str_format.h"
#include "ir/text.hpp"

namespace vkfuse::test {

using detail::cat;
using Limits = std::numeric_limits<float>;

double ulp(double value) {
  const double magnitude = std::clamp<double>(std::abs(value), Limits::min(), Limits::max());
  return std::ldexp(1.0, std::ilogb(magnitude) - (Limits::digits - 1));
}

bool is_close(double actual, double expected, const Tolerance& tolerance) {
  if (std::isinf(tolerance.absolute)) return true;
  if (std::isnan(actual) || std::isnan(expected)) return std::isnan(actual) && std::isnan(expected);
  if (actual == expected) return tolerance.absolute > 0 || std::signbit(actual) == std::signbit(expected);
  // An infinity counts as the float after the largest, so that a result may overflow within its tolerance.
  const auto finite = [](double value) { return std::clamp(value, -0x1p128, 0x1p128); };
  const double allowed = (tolerance.ulps * ulp(expected)) + tolerance.absolute;
  if (actual == 0 && std::abs(expected) < Limits::min() + allowed) return true;
  return std::abs(finite(actual) - finite(expected)) <= allowed;
}

std::string difference(const HostTensor& actual, const HostTensor& expected,
                       const std::function<bool(std::size_t)>& accepts) {
  if (actual.dtype != expected.dtype || actual.shape != expected.shape ||
      actual.values.size() != expected.values.size()) {
    return cat("it is ", actual.dtype, actual.shape, " with ", actual.values.size(), " values, not ",
               expected.dtype, expected.shape, " with ", expected.values.size());
  }
  constexpr std::size_t kQuoted = 5;
  std::size_t wrong = 0;
  std::string quotes;
  for (std::size_t i = 0; i < actual.values.size(); ++i) {
    if (accepts(i) || ++wrong > kQuoted) continue;
    absl::StrAppendFormat(&quotes, "; [%d] is %.10g, not %.10g", i, actual.values[i], expected.values[i]);
  }
  return wrong == 0 ? "" : cat(wrong, " of ", actual.values.size(), " elements differ", quotes);
}

std::string difference(const HostTensor& actual, const HostTensor& expected, const Tolerance& tolerance) {
  return difference(actual, expected, [&](std::size_t i) {
    if (expected.dtype != float32) return actual.values[i] == expected.values[i];
    return is_close(actual.values[i], static_cast<float>(expected.values[i]), tolerance);
  });
}

}  // namespace vkfuse::test
