#pragma once

// Records primitives under the array API standard's rules. Each function takes the name of the public
// operation that it serves, so that an error inside a composite names what the user called.

#include <array>
#include <cstdint>
#include <span>

#include "ir/op.hpp"
#include "ops/scalar.hpp"
#include "runtime/record.hpp"

namespace vkfuse::detail {

/// Null for a scalar.
inline const Value* value_of(const char* name, TensorOrScalar x) {
  return ScalarAccess::is_tensor(x) ? &Access::value(name, *ScalarAccess::tensor(x)) : nullptr;
}

constexpr DType type_of_result(Op op, DType working) {
  return info(op).op_class == OpClass::Comparison ? DType::Bool : working;
}

/// A tensor of `shape` whose every element is `value`.
Tensor fill(const char* name, Runtime& runtime, const Shape& shape, Scalar value, DType dtype);

/// Each element's row-major position, as int32.
Tensor iota(const char* name, Runtime& runtime, const Shape& shape);

/// Throws unless both are on one device. `record` checks that too, but only of the operands that it sees.
void require_same_device(const char* name, const Value& a, const Value& b);
void require_same_device(const char* name, std::span<const Tensor> tensors);

/// Records a primitive whose only operand is `x`.
inline Tensor record_on(const char* name, const Value& x, Op op, DType dtype, const Shape& shape,
                        std::span<const std::int64_t> attributes = {}) {
  const Argument argument{.value = &x};
  return record(name, *x.runtime, op, dtype, shape, {&argument, 1}, attributes);
}

/// `x` in another type, or `x` itself.
Tensor cast(const char* name, const Tensor& x, DType dtype);

/// The bits of `x`, read as another numeric type of the same size.
Tensor bitcast(const char* name, const Tensor& x, DType dtype);

/// The type that two operands are promoted to; for two scalars, the higher of their default types.
DType common_type(const char* name, TensorOrScalar x1, TensorOrScalar x2);

/// The first of two operands that is a tensor. Throws if neither is.
const Value& some_tensor(const char* name, TensorOrScalar x1, TensorOrScalar x2);

/// An elementwise primitive of one operand. One that takes only floats turns other types to the default
/// float.
Tensor unary(const char* name, Op op, const Tensor& x);

/// An elementwise primitive or a comparison of two operands, broadcast and promoted.
Tensor binary(const char* name, Op op, TensorOrScalar x1, TensorOrScalar x2);

/// `binary`, for the operations that users call. Most calls need no cast and no broadcast, and with the
/// primitive known here, those cost only a few checks.
template <Op Primitive>
[[gnu::always_inline]] inline Tensor binary(const char* name, TensorOrScalar x1, TensorOrScalar x2) {
  constexpr std::uint8_t kKinds = info(Primitive).kinds;
  const auto like = [name](const Value& model, const std::array<Argument, 2>& arguments) {
    return record(name, *model.runtime, Primitive, type_of_result(Primitive, model.dtype), model.shape,
                  arguments);
  };
  const Value* a = value_of(name, x1);
  const Value* b = value_of(name, x2);
  if (a != nullptr && b != nullptr) {
    if (a->dtype == b->dtype && is_kind(a->dtype, kKinds) && a->shape == b->shape) {
      return like(*a, {{{.value = a}, {.value = b}}});
    }
  } else if (a != nullptr) {
    if (const Scalar scalar = ScalarAccess::scalar(x2);
        is_kind(a->dtype, kKinds) && adopts(scalar, a->dtype)) {
      return like(*a, {{{.value = a}, encode(name, scalar, a->dtype)}});
    }
  } else if (b != nullptr) {
    if (const Scalar scalar = ScalarAccess::scalar(x1);
        is_kind(b->dtype, kKinds) && adopts(scalar, b->dtype)) {
      return like(*b, {{encode(name, scalar, b->dtype), {.value = b}}});
    }
  }
  return binary(name, Primitive, x1, x2);
}

/// `binary`, with both operands converted to `dtype` in place of their common type.
Tensor binary_as(const char* name, Op op, DType dtype, TensorOrScalar x1, TensorOrScalar x2);

/// The `Where` primitive, broadcast and promoted.
Tensor select(const char* name, const Tensor& condition, TensorOrScalar x1, TensorOrScalar x2);

}  // namespace vkfuse::detail
