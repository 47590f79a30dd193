#pragma once

// Weak scalars: what they hold, which types they adopt, and their conversion on the host.

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>

#include "absl/numeric/int128.h"
#include "ops/promotion.hpp"
#include "runtime/record.hpp"
#include "vkfuse/scalar.hpp"

namespace vkfuse::detail {

/// The way into `Scalar` and `TensorOrScalar`.
struct ScalarAccess {
  static Holds holds(Scalar scalar) { return scalar.holds_; }
  static std::uint64_t bits(Scalar scalar) { return scalar.bits_; }

  static bool is_tensor(TensorOrScalar x) { return x.holds_ == Holds::Tensor; }
  /// Null for a scalar.
  static const Tensor* tensor(TensorOrScalar x) { return x.holds_ == Holds::Tensor ? x.tensor_ : nullptr; }
  /// `x` must be one.
  static Scalar scalar(TensorOrScalar x) {
    Scalar scalar = false;
    scalar.holds_ = x.holds_;
    scalar.bits_ = x.bits_;
    return scalar;
  }
};

inline bool is_real(Scalar scalar) { return ScalarAccess::holds(scalar) == Holds::Real; }

/// The type that a scalar has when it meets no tensor of its own kind or a higher one.
inline DType default_type(Scalar scalar) {
  if (ScalarAccess::holds(scalar) == Holds::Bool) return DType::Bool;
  return is_real(scalar) ? kDefaultFloat : kDefaultInteger;
}

/// Whether a tensor of `dtype` keeps its type when it meets the scalar.
inline bool adopts(Scalar scalar, DType dtype) {
  if (is_real(scalar)) return is_kind(dtype, kFloat);
  return dtype != DType::Bool || ScalarAccess::holds(scalar) == Holds::Bool;
}

/// The nearest `float` or `double`, after one rounding.
template <std::floating_point T>
T to_real(Scalar scalar) {
  const std::uint64_t bits = ScalarAccess::bits(scalar);
  if (is_real(scalar)) return static_cast<T>(std::bit_cast<double>(bits));
  if (ScalarAccess::holds(scalar) == Holds::Unsigned) return static_cast<T>(bits);
  return static_cast<T>(static_cast<std::int64_t>(bits));
}

inline double to_double(Scalar scalar) { return to_real<double>(scalar); }

/// A scalar that is not a real, in a type that also holds the sums and differences of such.
inline absl::int128 to_integer(Scalar scalar) {
  const std::uint64_t bits = ScalarAccess::bits(scalar);
  if (ScalarAccess::holds(scalar) == Holds::Unsigned) return bits;
  return static_cast<std::int64_t>(bits);
}

/// The least value of an integer type.
constexpr std::int64_t lowest(DType dtype) {
  if (!is_kind(dtype, kSigned)) return 0;
  return std::numeric_limits<std::int64_t>::min() >> (64 - (8 * info(dtype).bytes));
}

/// The greatest value of an integer type.
constexpr std::uint64_t highest(DType dtype) {
  const int bits = (8 * info(dtype).bytes) - (is_kind(dtype, kSigned) ? 1 : 0);
  return std::numeric_limits<std::uint64_t>::max() >> (64 - bits);
}

/// Where a scalar lies against the range of an integer type.
enum class Fit : std::uint8_t { Below, Within, Above };

/// `scalar` must not be a real.
inline Fit fit(Scalar scalar, DType dtype) {
  const std::uint64_t bits = ScalarAccess::bits(scalar);
  if (ScalarAccess::holds(scalar) == Holds::Signed && static_cast<std::int64_t>(bits) < 0) {
    return static_cast<std::int64_t>(bits) < lowest(dtype) ? Fit::Below : Fit::Within;
  }
  return bits > highest(dtype) ? Fit::Above : Fit::Within;
}

/// The low bytes of a two's complement integer, as an element of an integer type.
constexpr ScalarBits wrap(std::uint64_t bits, DType dtype) {
  return bits & (std::numeric_limits<std::uint64_t>::max() >> (64 - (8 * info(dtype).bytes)));
}

/// `encode_integer` for a real, or for an integer that does not fit.
[[gnu::cold]] ScalarBits encode_unusual(const char* name, Scalar scalar, DType dtype);

/// A scalar as an element of an integer type. Throws, naming `name`, unless that holds it exactly.
[[gnu::always_inline]] inline ScalarBits encode_integer(const char* name, Scalar scalar, DType dtype) {
  if (is_real(scalar) || fit(scalar, dtype) != Fit::Within) return encode_unusual(name, scalar, dtype);
  return wrap(ScalarAccess::bits(scalar), dtype);
}

/// A scalar as an element of any type. Floats round, once; an integer type must hold it exactly.
ScalarBits encode_element(const char* name, Scalar scalar, DType dtype);

/// `encode_element` as an operand, with no call for the default types.
[[gnu::always_inline]] inline Argument encode(const char* name, Scalar scalar, DType dtype) {
  ScalarBits bits = 0;
  switch (dtype) {
    case DType::Int32: bits = encode_integer(name, scalar, DType::Int32); break;
    case DType::Float32: bits = std::bit_cast<std::uint32_t>(to_real<float>(scalar)); break;
    default: bits = encode_element(name, scalar, dtype);
  }
  return {.scalar_dtype = dtype, .scalar = bits};
}

/// The element of an integer type that `value` wraps to, as that type's arithmetic would.
Scalar wrapped(absl::int128 value, DType dtype);

/// An element of a floating-point type, from its bits.
double decode_real(ScalarBits bits, DType dtype);

/// A scalar as error messages quote it.
std::string describe(Scalar scalar);

}  // namespace vkfuse::detail
