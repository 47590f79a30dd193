#include "ops/scalar.hpp"

#include <cmath>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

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

std::string describe(Scalar scalar) {
  const std::uint64_t bits = ScalarAccess::bits(scalar);
  if (is_real(scalar)) return cat(to_double(scalar));
  return ScalarAccess::holds(scalar) == Holds::Signed ? cat(static_cast<std::int64_t>(bits)) : cat(bits);
}

}  // namespace vkfuse::detail
