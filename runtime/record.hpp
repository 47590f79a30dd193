#pragma once

// What `ops/` sees of the runtime.

#include <cstddef>
#include <cstdint>
#include <span>

#include "ir/op.hpp"
#include "runtime/value.hpp"

namespace vkfuse::detail {

/// An operand of `record`: a tensor's value or, where that is null, a scalar of an exact type.
struct Argument {
  const Value* value = nullptr;
  DType scalar_dtype = DType::Bool;
  ScalarBits scalar = 0;
};

/// Appends an operation to this thread's stream and returns its pending result. An empty result records
/// nothing; otherwise no argument may be empty.
///
/// The caller has checked the op table's rules. This checks what all operations share, and names `name` if
/// it throws: no length is negative, the device has the type and room for the result, and every tensor lives
/// on `runtime`.
Tensor record(const char* name, Runtime& runtime, Op op, DType dtype, const Shape& shape,
              std::span<const Argument> arguments, std::span<const std::int64_t> attributes = {});

/// A tensor that holds a copy of `bytes`, in row-major order. Checks the shape as `record` does, and that
/// the bytes fill it exactly.
Tensor upload(const char* name, Runtime& runtime, DType dtype, const Shape& shape,
              std::span<const std::byte> bytes);

/// The type of a tensor that is to lie in memory, checked as `upload` checks it.
ValueType stored_type(const char* name, const Runtime& runtime, DType dtype, const Shape& shape);

/// A pending, dense copy.
Tensor copy_of(const char* name, const Value& value);

/// What an operation that changes nothing returns: `x` itself, unless that follows a buffer.
inline Tensor snapshot(const char* name, const Tensor& x) {
  const Value& value = Access::value(name, x);
  if (value.viewed == nullptr) return x;
  const Argument argument{.value = &value};
  return record(name, *value.runtime, Op::Broadcast, value.dtype, value.shape, {&argument, 1});
}

/// Throws, naming `name`, if a dense tensor of this type is larger than the device's largest buffer.
void check_fits(const char* name, const Runtime& runtime, const ValueType& type);

/// While one lives, this thread may record values that are larger than any buffer, as long as they need no
/// loops of their own: a composite's operands in a wider type, say. The planner never stores them, so they
/// must be dropped.
class WideIntermediates {
 public:
  /// Checks that the composite's result fits, which `record` then no longer does.
  WideIntermediates(const char* name, const Runtime& runtime, DType dtype, const Shape& shape);
  WideIntermediates(const WideIntermediates&) = delete;
  WideIntermediates& operator=(const WideIntermediates&) = delete;
  ~WideIntermediates();
};

}  // namespace vkfuse::detail
