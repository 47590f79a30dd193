#pragma once

// The type rules. They read only the kinds and widths in the type table, so a new type needs no new rule.

#include <cstdint>
#include <optional>
#include <span>

#include "ir/dtype.hpp"

namespace vkfuse::detail {

inline constexpr DType kDefaultInteger = DType::Int32;
inline constexpr DType kDefaultFloat = DType::Float32;

/// Whether the type's kind is in the mask `kinds`.
constexpr bool is_kind(DType dtype, std::uint8_t kinds) { return (info(dtype).kind & kinds) != 0; }

/// The common type of two tensors, if some type can hold both.
std::optional<DType> try_promote(DType a, DType b);
/// The common type of two tensors. Throws, naming `name`, if there is none.
DType promote(const char* name, DType a, DType b);
/// The common type of one or more tensors, whatever their order.
DType promote(const char* name, std::span<const DType> dtypes);

/// The integer type of this kind and width.
DType integer_type(Kind kind, int bytes);

/// The type that sums of `dtype` are accumulated in: itself, unless it is narrower than 32 bits.
DType accumulator_type(DType dtype);

/// The default type of a sum or a product.
inline DType sum_type(DType dtype) { return is_kind(dtype, kFloat) ? dtype : accumulator_type(dtype); }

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
