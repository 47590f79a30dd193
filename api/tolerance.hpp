#pragma once

// What `verify` and the testing kit know of the floating-point types.

#include <algorithm>
#include <cmath>

#include "vkfuse/dtype.hpp"

namespace vkfuse::detail {

/// Some hundreds of roundings for the wide types, and a few for the 16-bit ones.
constexpr double default_tolerance(DType dtype) {
  if (dtype == float16) return 4e-3;
  if (dtype == bfloat16) return 3e-2;
  return dtype == float64 ? 1e-10 : 1e-4;
}

/// Below this, a device may take a value for zero.
constexpr double least_normal(DType dtype) {
  if (dtype == float16) return 0x1p-14;
  return dtype == float64 ? 0x1p-1022 : 0x1p-126;
}

/// The distance from a finite `value` to the next float of its type away from zero.
inline double ulp(double value, DType dtype) {
  int fraction_bits = dtype == float64 ? 52 : 23;
  if (itemsize(dtype) == 2) fraction_bits = dtype == float16 ? 10 : 7;
  return std::ldexp(1.0, std::ilogb(std::max(std::abs(value), least_normal(dtype))) - fraction_bits);
}

}  // namespace vkfuse::detail
