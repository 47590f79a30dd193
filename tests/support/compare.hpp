#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "tests/support/data.hpp"

namespace vkfuse::test {

/// How far a float may lie from the right value: the sum of the two terms. Other types must be exact.
struct Tolerance {
  double ulps = 0;      ///< In units of the last place of the right value, in its own type.
  double absolute = 0;  ///< Beside that. Infinity accepts anything, even NaN.
};

/// The distance from `value` to the next float of its type away from zero.
double ulp(double value, DType dtype = float32);

/// What a floating-point type holds.
struct FloatFormat {
  int digits;
  double least_normal;
  double greatest;
  /// What a device may take for zero. That is nothing for float16, whose denormals are normal in float32.
  double flushed_below;
};
FloatFormat format_of(DType dtype);

/// Whether a float is within `tolerance` of the right value. NaN matches NaN, a zero must have the right sign
/// unless there is an absolute tolerance, and a denormal may have been flushed to zero.
bool is_close(double actual, double expected, const Tolerance& tolerance, DType dtype = float32);

/// Whether element `i` is right: within `tolerance` for floats, and exactly for other types.
bool is_right(const HostTensor& actual, const HostTensor& expected, std::size_t i,
              const Tolerance& tolerance);

/// Empty if the types and shapes are equal and `accepts` every position; otherwise, what differs.
std::string difference(const HostTensor& actual, const HostTensor& expected,
                       const std::function<bool(std::size_t)>& accepts);

/// `difference`, under one tolerance.
std::string difference(const HostTensor& actual, const HostTensor& expected, const Tolerance& tolerance = {});

}  // namespace vkfuse::test
