#include "ops/scalar.hpp"

#include <cmath>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

/// A double that rounds to a much narrower type as the scalar itself does. Where an integer has too many
/// bits, one bit says whether any were dropped, so that a value near a tie does not become one.
double before_narrowing(Scalar scalar) {
  if (is_real(scalar) || std::abs(to_double(scalar)) < 0x1p53) return to_double(scalar);
  constexpr int kDropped = 1 << 11;
  const absl::int128 value = to_integer(scalar);
  const absl::int128 low = value & (kDropped - 1);
  return static_cast<double>((value - low) | (low != 0 ? kDropped : 0));
}

}  // namespace

ScalarBits encode_unusual(const char* name, Scalar scalar, DType dtype) {
  const double real = to_double(scalar);
  if (is_real(scalar) && real == std::trunc(real) && real >= -0x1p63 && real < 0x1p64) {
    const Scalar whole =
        real < 0 ? Scalar(static_cast<std::int64_t>(real)) : Scalar(static_cast<std::uint64_t>(real));
    if (fit(whole, dtype) == Fit::Within) return wrap(ScalarAccess::bits(whole), dtype);
  }
  fail(ErrorCode::InvalidArgument, name, ": the scalar ", describe(scalar), " does not fit ", dtype,
       ", which holds the integers from ", lowest(dtype), " to ", highest(dtype),
       "; use a type that holds it");
}

ScalarBits encode_element(const char* name, Scalar scalar, DType dtype) {
  switch (dtype) {
    case DType::Bool: return to_double(scalar) != 0 ? 1 : 0;
    case DType::Float16: return Float16(before_narrowing(scalar)).bits;
    case DType::BFloat16: return BFloat16(before_narrowing(scalar)).bits;
    case DType::Float32: return std::bit_cast<std::uint32_t>(to_real<float>(scalar));
    case DType::Float64: return std::bit_cast<std::uint64_t>(to_double(scalar));
    default: return encode_integer(name, scalar, dtype);
  }
}

Scalar wrapped(absl::int128 value, DType dtype) {
  const ScalarBits bits = wrap(absl::Int128Low64(value), dtype);
  if (bits <= highest(dtype)) return bits;
  return static_cast<std::int64_t>(bits | ~highest(dtype));
}

double decode_real(ScalarBits bits, DType dtype) {
  switch (dtype) {
    case DType::Float16: return std::bit_cast<Float16>(static_cast<std::uint16_t>(bits));
    case DType::BFloat16: return std::bit_cast<BFloat16>(static_cast<std::uint16_t>(bits));
    case DType::Float32: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    default: return std::bit_cast<double>(bits);
  }
}

std::string describe(Scalar scalar) {
  const std::uint64_t bits = ScalarAccess::bits(scalar);
  if (is_real(scalar)) return cat(to_double(scalar));
  return ScalarAccess::holds(scalar) == Holds::Signed ? cat(static_cast<std::int64_t>(bits)) : cat(bits);
}

}  // namespace vkfuse::detail
