#pragma once

// What the primitives give where C++ has no operator or function with NumPy's meaning. Whole numbers wrap
// at 64 bits here, and again to their own type when they are stored.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "backends/reference/array.hpp"

namespace vkfuse::detail::reference::rules {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

inline double add(double a, double b) { return a + b; }
inline Whole add(Whole a, Whole b) {
  return static_cast<Whole>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

inline double subtract(double a, double b) { return a - b; }
inline Whole subtract(Whole a, Whole b) {
  return static_cast<Whole>(static_cast<std::uint64_t>(a) - static_cast<std::uint64_t>(b));
}

inline double multiply(double a, double b) { return a * b; }
inline Whole multiply(Whole a, Whole b) {
  return static_cast<Whole>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}

inline double negative(double a) { return -a; }
inline Whole negative(Whole a) { return subtract(0, a); }

inline double abs(double a) { return std::abs(a); }
inline Whole abs(Whole a) { return a < 0 ? negative(a) : a; }

inline double sign(double a) { return std::isnan(a) ? a : (a > 0 ? 1 : 0) - (a < 0 ? 1 : 0); }
inline Whole sign(Whole a) { return std::clamp<Whole>(a, -1, 1); }

inline double remainder(double a, double b) {
  const double truncated = std::fmod(a, b);
  if (truncated == 0) return std::copysign(0.0, b);
  return (truncated < 0) != (b < 0) ? truncated + b : truncated;
}
inline Whole remainder(Whole a, Whole b) {
  if (b == 0 || b == -1) return 0;
  const Whole truncated = a % b;
  return truncated != 0 && (truncated < 0) != (b < 0) ? truncated + b : truncated;
}

/// Not `floor(a / b)`: a quotient just under a whole number would round up to it first.
inline double floor_divide(double a, double b) {
  if (b == 0) return a / b;
  const double truncated = std::fmod(a, b);
  const bool borrows = truncated != 0 && (truncated < 0) != (b < 0);
  const double quotient = std::round((a - truncated) / b) - (borrows ? 1 : 0);
  return quotient == 0 ? std::copysign(0.0, a / b) : quotient;
}
inline Whole floor_divide(Whole a, Whole b) {
  if (b == 0) return 0;
  if (b == -1) return negative(a);
  return (a / b) - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

inline double pow(double a, double b) { return std::pow(a, b); }
inline Whole pow(Whole base, Whole exponent) {
  if (exponent < 0) {
    if (base != 1 && base != -1) return 0;
    return exponent % 2 == 0 ? 1 : base;
  }
  Whole power = 1;
  for (; exponent > 0; exponent /= 2, base = multiply(base, base)) {
    if (exponent % 2 == 1) power = multiply(power, base);
  }
  return power;
}

inline double maximum(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return kNan;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}
inline Whole maximum(Whole a, Whole b) { return std::max(a, b); }

inline double minimum(double a, double b) { return -maximum(-a, -b); }
inline Whole minimum(Whole a, Whole b) { return std::min(a, b); }

/// A real as an element of an integer type: truncated, saturated, and 0 for NaN.
inline Whole saturate(double a, const DTypeInfo& type) {
  if (std::isnan(a)) return 0;
  const bool is_signed = type.kind == kSigned;
  const double past_highest = std::ldexp(1.0, (8 * type.bytes) - (is_signed ? 1 : 0));
  return static_cast<Whole>(std::clamp(a, is_signed ? -past_highest : 0.0, past_highest - 1));
}

}  // namespace vkfuse::detail::reference::rules
