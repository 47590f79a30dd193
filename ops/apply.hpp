#pragma once

// Records primitives under the array API standard's rules. Each function takes the name of the public
// operation that it serves, so that an error inside a composite names what the user called.

#include <cstdint>
#include <span>

#include "ir/op.hpp"
#include "ops/scalar.hpp"
#include "runtime/record.hpp"

namespace vkfuse::detail {

/// A tensor of `shape` whose every element is `value`.
Tensor fill(const char* name, Runtime& runtime, const Shape& shape, Scalar value, DType dtype);

/// Records a primitive whose only operand is `x`.
inline Tensor record_on(const char* name, const Value& x, Op op, DType dtype, const Shape& shape,
                        std::span<const std::int64_t> attributes = {}) {
  const Argument argument{.value = &x};
  return record(name, *x.runtime, op, dtype, shape, {&argument, 1}, attributes);
}

/// `x` in another type, or `x` itself.
Tensor cast(const char* name, const Tensor& x, DType dtype);

/// The type that two operands are promoted to; for two scalars, the higher of their default types.
DType common_type(const char* name, TensorOrScalar x1, TensorOrScalar x2);

/// An elementwise primitive of one operand. One that takes only floats turns other types to the default
/// float.
Tensor unary(const char* name, Op op, const Tensor& x);

/// An elementwise primitive or a comparison of two operands, broadcast and promoted.
Tensor binary(const char* name, Op op, TensorOrScalar x1, TensorOrScalar x2);

/// `binary`, with both operands converted to `dtype` in place of their common type.
Tensor binary_as(const char* name, Op op, DType dtype, TensorOrScalar x1, TensorOrScalar x2);

/// The `Where` primitive, broadcast and promoted.
Tensor select(const char* name, const Tensor& condition, TensorOrScalar x1, TensorOrScalar x2);

}  // namespace vkfuse::detail
