#pragma once

// What the primitives give where C++ has no operator or function with NumPy's meaning. Whole numbers wrap
// at 64 bits here, and again to their own type when they are stored.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

#include "backends/reference/array.hpp"

namespace vkfuse::detail::reference::rules {

inline constexpr Real kNan = std::numeric_limits<Real>::quiet_NaN();

/// For what takes several roundings, so that even a float64 result is off by little more than the last.
using LongReal = long double;

/// What arithmetic on a number is done in: signed overflow is undefined, and unsigned overflow wraps.
template <class Number>
using Wrapping = std::conditional_t<std::integral<Number>, Unsigned, Number>;

template <class Number>
Number add(Number a, Number b) {
  return static_cast<Number>(static_cast<Wrapping<Number>>(a) + static_cast<Wrapping<Number>>(b));
}

template <class Number>
Number subtract(Number a, Number b) {
  return static_cast<Number>(static_cast<Wrapping<Number>>(a) - static_cast<Wrapping<Number>>(b));
}

template <class Number>
Number multiply(Number a, Number b) {
  return static_cast<Number>(static_cast<Wrapping<Number>>(a) * static_cast<Wrapping<Number>>(b));
}

template <class Number>
Number negative(Number a) {
  return static_cast<Number>(-static_cast<Wrapping<Number>>(a));
}

inline Real abs(Real a) { return std::abs(a); }
inline Signed abs(Signed a) { return a < 0 ? negative(a) : a; }
inline Unsigned abs(Unsigned a) { return a; }

inline Real sign(Real a) { return std::isnan(a) ? a : (a > 0 ? 1 : 0) - (a < 0 ? 1 : 0); }
inline Signed sign(Signed a) { return std::clamp<Signed>(a, -1, 1); }
inline Unsigned sign(Unsigned a) { return std::min<Unsigned>(a, 1); }

inline Real remainder(Real a, Real b) {
  const Real truncated = std::fmod(a, b);
  if (truncated == 0) return std::copysign(0.0, b);
  return (truncated < 0) != (b < 0) ? truncated + b : truncated;
}
inline Signed remainder(Signed a, Signed b) {
  if (b == 0 || b == -1) return 0;
  const Signed truncated = a % b;
  return truncated != 0 && (truncated < 0) != (b < 0) ? truncated + b : truncated;
}
inline Unsigned remainder(Unsigned a, Unsigned b) { return b == 0 ? 0 : a % b; }

/// Not `floor(a / b)`: a quotient just under a whole number would round up to it first.
inline Real floor_divide(Real a, Real b) {
  if (b == 0) return a / b;
  const Real truncated = std::fmod(a, b);
  const bool borrows = truncated != 0 && (truncated < 0) != (b < 0);
  const LongReal quotient = std::round((LongReal{a} - truncated) / b) - (borrows ? 1 : 0);
  return quotient == 0 ? std::copysign(0.0, a / b) : static_cast<Real>(quotient);
}
inline Signed floor_divide(Signed a, Signed b) {
  if (b == 0) return 0;
  if (b == -1) return negative(a);
  return (a / b) - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}
inline Unsigned floor_divide(Unsigned a, Unsigned b) { return b == 0 ? 0 : a / b; }

inline Real pow(Real a, Real b) { return std::pow(a, b); }
inline Unsigned pow(Unsigned base, Unsigned exponent) {
  Unsigned power = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2 == 1) power *= base;
  }
  return power;
}
inline Signed pow(Signed base, Signed exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  return static_cast<Signed>(pow(static_cast<Unsigned>(base), static_cast<Unsigned>(exponent)));
}

inline Real rsqrt(Real a) { return static_cast<Real>(1 / std::sqrt(LongReal{a})); }

inline Real sigmoid(Real a) { return static_cast<Real>(1 / (1 + std::exp(-LongReal{a}))); }

inline Real logaddexp(Real a, Real b) {
  if (std::isnan(a) || std::isnan(b)) return kNan;
  const LongReal greater = std::max(a, b);
  if (std::isinf(greater)) return static_cast<Real>(greater);
  return static_cast<Real>(greater + std::log1p(std::exp(std::min(a, b) - greater)));
}

template <class Number>
Number maximum(Number a, Number b) {
  if (std::isnan(a) || std::isnan(b)) return std::numeric_limits<Number>::quiet_NaN();
  return a > b || (a == b && std::signbit(b)) ? a : b;
}

template <class Number>
Number minimum(Number a, Number b) {
  if (std::isnan(a) || std::isnan(b)) return std::numeric_limits<Number>::quiet_NaN();
  return a < b || (a == b && std::signbit(a)) ? a : b;
}

// A narrower type needs no rule of its own for a count past its width: its bits are gone at 64 bits too.

template <std::integral Whole>
Whole left_shift(Whole a, Whole count) {
  const auto places = static_cast<Unsigned>(count);
  return places < 64 ? static_cast<Whole>(static_cast<Unsigned>(a) << places) : 0;
}

template <std::integral Whole>
Whole right_shift(Whole a, Whole count) {
  const auto places = static_cast<Unsigned>(count);
  return places < 64 ? a >> places : a >> 63U >> 1U;
}

inline std::uint32_t philox(std::uint32_t first, std::uint32_t key, std::uint32_t second) {
  constexpr std::uint64_t kMultiplier = 0xD256D193;
  constexpr std::uint32_t kKeyStep = 0x9E3779B9;
  for (int round = 0; round < 10; ++round, key += kKeyStep) {
    const std::uint64_t product = kMultiplier * first;
    first = static_cast<std::uint32_t>(product >> 32U) ^ key ^ second;
    second = static_cast<std::uint32_t>(product);
  }
  return first;
}

/// A real as an element of an integer type, in two's complement: truncated, saturated, and 0 for NaN.
inline Unsigned saturate(Real a, const DTypeInfo& type) {
  const int digits = (8 * type.bytes) - (type.kind == kSigned ? 1 : 0);
  const Real past_highest = std::ldexp(1.0, digits);
  if (a >= past_highest) return std::numeric_limits<Unsigned>::max() >> static_cast<unsigned>(64 - digits);
  if (a >= 0) return static_cast<Unsigned>(a);
  if (std::isnan(a) || type.kind != kSigned) return 0;
  return static_cast<Unsigned>(static_cast<Signed>(std::max(a, -past_highest)));
}

}  // namespace vkfuse::detail::reference::rules
