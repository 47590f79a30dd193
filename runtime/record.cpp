#include "runtime/record.hpp"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "runtime/runtime.hpp"

namespace vkfuse::detail {
namespace {

[[noreturn]] void fail_shape(const char* name, const Shape& shape) {
  if (std::ranges::any_of(shape, [](std::int64_t length) { return length < 0; })) {
    fail(ErrorCode::InvalidArgument, name, ": the shape ", shape, " has a negative length");
  }
  fail(ErrorCode::Unsupported, name, ": the shape ", shape, " is too large: a tensor has at most ",
       kMaxElements, " elements; work on it in parts");
}

inline ValueType checked_type(const char* name, DType dtype, const Shape& shape) {
  std::int64_t size = 1;
  for (const std::int64_t length : shape) {
    if (length < 0 || length > kMaxElements) fail_shape(name, shape);
    size = std::min(size * length, kMaxElements + 1);  // saturates, as a later length may be zero
  }
  if (size > kMaxElements) fail_shape(name, shape);
  return {.shape = shape, .size = size, .dtype = dtype, .uniform = false};
}

[[noreturn]] void fail_devices(const char* name, const Runtime& a, const Runtime& b) {
  fail(ErrorCode::InvalidArgument, name, ": the tensors are on different devices: '", a.backend().info().name,
       "' and a separately opened '", b.backend().info().name, "'; make them with the same Device");
}

[[noreturn]] void fail_size(const char* name, const Runtime& runtime, const ValueType& type) {
  fail(ErrorCode::Unsupported, name, ": ", type.dtype, type.shape, " takes ",
       describe_bytes(storage_bytes(type.dtype, type.size)), ", but the largest tensor on '",
       runtime.backend().info().name, "' is ", describe_bytes(runtime.limits().max_tensor_bytes),
       "; work on it in parts");
}

}  // namespace

void check_fits(const char* name, const Runtime& runtime, const ValueType& type) {
  if (storage_bytes(type.dtype, type.size) > runtime.limits().max_tensor_bytes)
    fail_size(name, runtime, type);
}

Tensor record(const char* name, Runtime& runtime, Op op, DType dtype, const Shape& shape,
              std::span<const Argument> arguments, std::span<const std::int64_t> attributes) {
  ValueType type = checked_type(name, dtype, shape);
  // A view needs no memory, but for a reshape that strides cannot express.
  const bool view = info(op).op_class == OpClass::View;
  type.uniform = view && (arguments[0].value == nullptr || arguments[0].value->uniform);
  if (!view || (op == Op::Reshape && !type.uniform)) check_fits(name, runtime, type);

  Stream& stream = runtime.streams().current();
  for (const Argument& argument : arguments) {
    const Value* value = argument.value;
    if (value == nullptr || value->home == &stream) continue;
    if (value->runtime != &runtime) fail_devices(name, runtime, *value->runtime);
    // Before taking our own lock: two threads that need each other's results would deadlock.
    value->home->materialize(*value);
  }
  return Access::adopt(type.size == 0 ? stream.adopt(type, nullptr)
                                      : stream.record(op, type, arguments, attributes));
}

Tensor upload(const char* name, Runtime& runtime, DType dtype, const Shape& shape,
              std::span<const std::byte> bytes) {
  const ValueType type = checked_type(name, dtype, shape);
  if (std::ssize(bytes) != type.size * info(dtype).bytes) {
    fail(ErrorCode::InvalidArgument, name, ": ", bytes.size() / itemsize(dtype),
         " elements do not fill the shape ", shape, ", which has ", type.size);
  }
  check_fits(name, runtime, type);

  Storage* storage = nullptr;
  absl::Cleanup release = [&] { runtime.memory().release(storage); };
  if (type.size != 0) {
    runtime.retry_when_out_of_memory(
        [&] { storage = runtime.memory().allocate(storage_bytes(dtype, type.size)); });
    runtime.backend().upload(*storage, bytes);
  }
  Value* value = runtime.streams().current().adopt(type, storage);
  std::move(release).Cancel();
  return Access::adopt(value);
}

}  // namespace vkfuse::detail
