#include "vkfuse/float16.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace vkfuse {
namespace {

constexpr std::uint32_t kSign = 0x8000;

template <unsigned FractionBits>
std::uint16_t encode(double value) {
  constexpr std::uint32_t kOne = 1U << FractionBits;
  constexpr std::uint32_t kInfinity = kSign - kOne;
  constexpr int kLeastExponent = 2 - static_cast<int>(kSign / kOne / 2);
  const std::uint32_t sign = std::signbit(value) ? kSign : 0;
  if (!std::isfinite(value)) return sign | kInfinity | (std::isnan(value) ? kOne / 2 : 0);

  // Counted in units of the last place, a carry out of the fraction lands in the exponent by itself.
  const int exponent = std::max(std::ilogb(value), kLeastExponent);
  const double units =
      std::nearbyint(std::scalbn(std::abs(value), static_cast<int>(FractionBits) - exponent));
  const auto below = static_cast<std::uint32_t>(exponent - kLeastExponent) * kOne;
  return sign | std::min(below + static_cast<std::uint32_t>(units), kInfinity);
}

}  // namespace

Float16::Float16(double value) noexcept : bits(encode<10>(value)) {}

Float16::operator float() const noexcept {
  const auto exponent = static_cast<int>((bits >> 10U) & 0x1FU);
  const std::uint32_t fraction = bits & 0x3FFU;
  float size =
      fraction == 0 ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
  if (exponent != 0x1F) {
    size =
        std::scalbn(static_cast<float>(fraction + (exponent == 0 ? 0 : 0x400)), std::max(exponent, 1) - 25);
  }
  return (bits & kSign) != 0 ? -size : size;
}

BFloat16::BFloat16(double value) noexcept : bits(encode<7>(value)) {}

BFloat16::operator float() const noexcept { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }

}  // namespace vkfuse
