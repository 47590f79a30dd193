#pragma once

// The two 16-bit floats, for moving elements to and from tensors. For arithmetic they convert to `float`.

#include <cstdint>

#include "vkfuse/export.hpp"

namespace vkfuse {

/// IEEE 754 binary16: 5 bits of exponent and 10 of fraction.
struct VKFUSE_API Float16 {
  Float16() = default;
  /// Rounds to the nearest, with ties to even.
  explicit Float16(double value) noexcept;
  operator float() const noexcept;

  std::uint16_t bits;
};

/// The upper half of a float32: 8 bits of exponent and 7 of fraction.
struct VKFUSE_API BFloat16 {
  BFloat16() = default;
  /// Rounds to the nearest, with ties to even.
  explicit BFloat16(double value) noexcept;
  operator float() const noexcept;

  std::uint16_t bits;
};

}  // namespace vkfuse
