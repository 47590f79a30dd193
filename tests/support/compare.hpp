#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "tests/support/data.hpp"

namespace vkfuse::test {

/// How far a float may lie from the right value: the sum of the two terms. Other types must be exact.
struct Tolerance {
  double ulps = 0;      ///< In units of the last place of the right value.
  double absolute = 0;  ///< Beside that. Infinity accepts anything, even NaN.
};

/// The distance from `value` to the next float32 away from zero.
double ulp(double value);

/// Whether a float is within `tolerance` of the right value. NaN matches NaN, a zero must have the right sign
/// unless there is an absolute tolerance, and a denormal may have been flushed to zero.
bool is_close(double actual, double expected, const Tolerance& tolerance);

/// Empty if the types and shapes are equal and `accepts` every position; otherwise, what differs.
std::string difference(const HostTensor& actual, const HostTensor& expected,
                       const std::function<bool(std::size_t)>& accepts);

/// `difference`, under one tolerance.
std::string difference(const HostTensor& actual, const HostTensor& expected, const Tolerance& tolerance = {});

}  // namespace vkfuse::test
