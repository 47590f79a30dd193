#pragma once

// The type rules. They read only the kinds and widths in the type table, so a new type needs no new rule.

#include <cstdint>

#include "ir/dtype.hpp"

namespace vkfuse::detail {

inline constexpr DType kDefaultInteger = DType::Int32;
inline constexpr DType kDefaultFloat = DType::Float32;

/// Whether the type's kind is in the mask `kinds`.
constexpr bool is_kind(DType dtype, std::uint8_t kinds) { return (info(dtype).kind & kinds) != 0; }

/// The common type of two tensors. Throws, naming `name`, if no type can hold both.
DType promote(const char* name, DType a, DType b);

/// The type that sums of `dtype` are accumulated in: itself, unless it is narrower than 32 bits.
DType accumulator_type(DType dtype);

/// The type of a result that need not be whole: `dtype` itself if it is a float, or else the default float.
constexpr DType floating_type(DType dtype) { return is_kind(dtype, kFloat) ? dtype : kDefaultFloat; }

[[noreturn]] void fail_kind(const char* name, DType dtype, std::uint8_t kinds);

/// Throws, naming `name`, unless the type's kind is in the mask `kinds`.
inline void require_kind(const char* name, DType dtype, std::uint8_t kinds) {
  if (!is_kind(dtype, kinds)) [[unlikely]] {
    fail_kind(name, dtype, kinds);
  }
}

}  // namespace vkfuse::detail
