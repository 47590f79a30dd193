// Elementwise functions.

#include "vkfuse/elementwise.hpp"
#include "bindings/c/call.hpp"
#include "vkfuse/data_types.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

#define UNARY(name)                                                                     \
  vkfuse_status vkfuse_##name(vkfuse_context* c, vkfuse_tensor x, vkfuse_tensor* out) { \
    return result(c, out, [&] { return vkfuse::name(get(x)); });                        \
  }
UNARY(negative)
UNARY(positive)
UNARY(abs)
UNARY(sign)
UNARY(square)
UNARY(real)
UNARY(conj)
UNARY(floor)
UNARY(ceil)
UNARY(trunc)
UNARY(round)
UNARY(reciprocal)
UNARY(sqrt)
UNARY(rsqrt)
UNARY(exp)
UNARY(expm1)
UNARY(log)
UNARY(log1p)
UNARY(log2)
UNARY(log10)
UNARY(erf)
UNARY(sigmoid)
UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(sinh)
UNARY(cosh)
UNARY(tanh)
UNARY(asinh)
UNARY(acosh)
UNARY(atanh)
UNARY(signbit)
UNARY(isnan)
UNARY(isinf)
UNARY(isfinite)
UNARY(logical_not)
UNARY(bitwise_invert)

#define BINARY(name)                                                                                         \
  vkfuse_status vkfuse_##name(vkfuse_context* c, vkfuse_operand x1, vkfuse_operand x2, vkfuse_tensor* out) { \
    return result(c, out, [&] { return vkfuse::name(Operand(x1), Operand(x2)); });                           \
  }
BINARY(add)
BINARY(subtract)
BINARY(multiply)
BINARY(divide)
BINARY(floor_divide)
BINARY(remainder)
BINARY(pow)
BINARY(maximum)
BINARY(minimum)
BINARY(atan2)
BINARY(hypot)
BINARY(logaddexp)
BINARY(copysign)
BINARY(nextafter)
BINARY(equal)
BINARY(not_equal)
BINARY(less)
BINARY(less_equal)
BINARY(greater)
BINARY(greater_equal)
BINARY(logical_and)
BINARY(logical_or)
BINARY(logical_xor)
BINARY(bitwise_and)
BINARY(bitwise_or)
BINARY(bitwise_xor)
BINARY(bitwise_left_shift)
BINARY(bitwise_right_shift)

vkfuse_status vkfuse_astype(vkfuse_context* c, vkfuse_tensor x, vkfuse_dtype dtype, vkfuse_tensor* out) {
  return result(c, out, [&] { return astype(get(x), to_dtype(dtype)); });
}

vkfuse_status vkfuse_where(vkfuse_context* c, vkfuse_tensor condition, vkfuse_operand x1, vkfuse_operand x2,
                           vkfuse_tensor* out) {
  return result(c, out, [&] { return where(get(condition), Operand(x1), Operand(x2)); });
}

vkfuse_status vkfuse_clip(vkfuse_context* c, vkfuse_tensor x, vkfuse_operand min, vkfuse_operand max,
                          vkfuse_tensor* out) {
  return result(c, out, [&] {
    return clip(get(x), is_none(min) ? std::nullopt : std::optional<TensorOrScalar>(Operand(min)),
                is_none(max) ? std::nullopt : std::optional<TensorOrScalar>(Operand(max)));
  });
}
