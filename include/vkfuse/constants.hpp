#pragma once

// These are weak scalars, like any other C++ number: `x * pi` has the type of a floating-point `x`.

#include <limits>
#include <numbers>

namespace vkfuse {

/// The base of the natural logarithm.
inline constexpr double e = std::numbers::e;
/// Positive infinity.
inline constexpr double inf = std::numeric_limits<double>::infinity();
/// Not a number. Write `vkfuse::nan`: unqualified, the name means the C library's function too.
inline constexpr double nan = std::numeric_limits<double>::quiet_NaN();
/// The ratio of a circle's circumference to its diameter.
inline constexpr double pi = std::numbers::pi;

}  // namespace vkfuse
