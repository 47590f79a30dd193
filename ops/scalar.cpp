#include "ops/scalar.hpp"

#include <cmath>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

[[noreturn, gnu::cold, gnu::noinline]] void fail_fit(const char* name, Scalar scalar, DType dtype) {
  fail(ErrorCode::InvalidArgument, name, ": the scalar ", describe(scalar), " does not fit ", dtype,
       ", which holds the integers from ", lowest(dtype), " to ", highest(dtype),
       "; use a type that holds it");
}

}  // namespace

ScalarBits encode_integer(const char* name, Scalar scalar, DType dtype) {
  Scalar integer = scalar;
  if (is_real(scalar)) [[unlikely]] {
    const double real = to_double(scalar);
    if (real != std::trunc(real) || real < -0x1p63 || real >= 0x1p64) fail_fit(name, scalar, dtype);
    integer = real < 0 ? Scalar(static_cast<std::int64_t>(real)) : Scalar(static_cast<std::uint64_t>(real));
  }
  if (fit(integer, dtype) != Fit::Within) fail_fit(name, scalar, dtype);
  return wrap(ScalarAccess::bits(integer), dtype);
}

std::string describe(Scalar scalar) {
  const std::uint64_t bits = ScalarAccess::bits(scalar);
  if (is_real(scalar)) return cat(to_double(scalar));
  return ScalarAccess::holds(scalar) == Holds::Signed ? cat(static_cast<std::int64_t>(bits)) : cat(bits);
}

}  // namespace vkfuse::detail
