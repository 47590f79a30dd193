#include "ops/apply.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "ops/axes.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse::detail {
namespace {

/// `x` as an operand of type `dtype`. If that takes a cast, `keep` holds it until it has been used.
Argument convert(const char* name, TensorOrScalar x, DType dtype, Tensor& keep) {
  const Value* value = value_of(name, x);
  if (value == nullptr) return encode(name, ScalarAccess::scalar(x), dtype);
  if (value->dtype == dtype) return {.value = value};
  keep = record_on(name, *value, Op::Cast, dtype, value->shape);
  return {.value = &Access::value(name, keep)};
}

/// The type that `op` works in, given its operands' common type.
DType working_type(const char* name, Op op, DType common) {
  if (info(op).kinds == kFloat) return floating_type(common);
  require_kind(name, common, info(op).kinds);
  return common;
}

}  // namespace

Tensor fill(const char* name, Runtime& runtime, const Shape& shape, Scalar value, DType dtype) {
  const Argument argument = encode(name, value, dtype);
  return record(name, runtime, Op::Broadcast, dtype, shape, {&argument, 1});
}

Tensor iota(const char* name, Runtime& runtime, const Shape& shape) {
  return record(name, runtime, Op::Iota, DType::Int32, shape, {});
}

void require_same_device(const char* name, const Value& a, const Value& b) {
  if (a.runtime != b.runtime) {
    fail(ErrorCode::InvalidArgument, name, ": the tensors are on different devices; move one with to_device");
  }
}

void require_same_device(const char* name, std::span<const Tensor> tensors) {
  for (const Tensor& tensor : tensors) {
    require_same_device(name, Access::value(name, tensors.front()), Access::value(name, tensor));
  }
}

Tensor cast(const char* name, const Tensor& x, DType dtype) {
  const Value& value = Access::value(name, x);
  return value.dtype == dtype ? snapshot(name, x) : record_on(name, value, Op::Cast, dtype, value.shape);
}

Tensor bitcast(const char* name, const Tensor& x, DType dtype) {
  const Value& value = Access::value(name, x);
  return value.dtype == dtype ? snapshot(name, x) : record_on(name, value, Op::Bitcast, dtype, value.shape);
}

DType common_type(const char* name, TensorOrScalar x1, TensorOrScalar x2) {
  const Value* a = value_of(name, x1);
  const Value* b = value_of(name, x2);
  if (a != nullptr && b != nullptr) return promote(name, a->dtype, b->dtype);
  const Value* tensor = a != nullptr ? a : b;
  const DType strong = tensor != nullptr ? tensor->dtype : default_type(ScalarAccess::scalar(x2));
  const Scalar weak = ScalarAccess::scalar(a != nullptr ? x2 : x1);
  return adopts(weak, strong) ? strong : default_type(weak);
}

const Value& some_tensor(const char* name, TensorOrScalar x1, TensorOrScalar x2) {
  const Value* value = value_of(name, ScalarAccess::is_tensor(x1) ? x1 : x2);
  if (value == nullptr) {
    fail(ErrorCode::InvalidArgument, name, ": both operands are scalars; make one a tensor with asarray");
  }
  return *value;
}

Tensor unary(const char* name, Op op, const Tensor& x) {
  const Value& value = Access::value(name, x);
  if (is_kind(value.dtype, info(op).kinds)) [[likely]] {
    return record_on(name, value, op, value.dtype, value.shape);
  }
  const DType dtype = working_type(name, op, value.dtype);
  const Tensor converted = cast(name, x, dtype);
  return record_on(name, Access::value(name, converted), op, dtype, value.shape);
}

Tensor binary(const char* name, Op op, TensorOrScalar x1, TensorOrScalar x2) {
  return binary_as(name, op, working_type(name, op, common_type(name, x1, x2)), x1, x2);
}

Tensor binary_as(const char* name, Op op, DType dtype, TensorOrScalar x1, TensorOrScalar x2) {
  const Value* a = value_of(name, x1);
  const Value* b = value_of(name, x2);
  const Value& tensor = some_tensor(name, x1, x2);
  const Shape shape =
      a != nullptr && b != nullptr ? broadcast_shapes(name, a->shape, b->shape) : tensor.shape;
  // A comparison's operands, once converted, may be larger than its result and than any buffer.
  std::optional<WideIntermediates> wide;
  if (info(op).op_class == OpClass::Comparison &&
      !tensor.runtime->limits().fits(dtype, std::max(tensor.size, b != nullptr ? b->size : 0))) {
    wide.emplace(name, *tensor.runtime, DType::Bool, shape);
  }
  std::array<Tensor, 2> casts;
  const std::array arguments = {convert(name, x1, dtype, casts[0]), convert(name, x2, dtype, casts[1])};
  return record(name, *tensor.runtime, op, type_of_result(op, dtype), shape, arguments);
}

Tensor select(const char* name, const Tensor& condition, TensorOrScalar x1, TensorOrScalar x2) {
  const Value& mask = Access::value(name, condition);
  const DType dtype = common_type(name, x1, x2);
  Shape shape = mask.shape;
  for (const Value* value : {value_of(name, x1), value_of(name, x2)}) {
    if (value != nullptr && value->shape != shape) shape = broadcast_shapes(name, shape, value->shape);
  }
  std::array<Tensor, 3> casts;
  const std::array arguments = {convert(name, condition, DType::Bool, casts[0]),
                                convert(name, x1, dtype, casts[1]), convert(name, x2, dtype, casts[2])};
  return record(name, *mask.runtime, Op::Where, dtype, shape, arguments);
}

}  // namespace vkfuse::detail
