#include "vkfuse/tensor.hpp"

#include "runtime/buffer.hpp"

namespace vkfuse {

using detail::Access;
using detail::fail;
using detail::Value;

void detail::check_read(const char* name, const Value& value, std::span<const std::byte> bytes) {
  const std::int64_t needed = value.size * info(value.dtype).bytes;
  if (std::ssize(bytes) != needed) {
    fail(ErrorCode::InvalidArgument, name, ": ", value.dtype, value.shape, " takes ", needed, " bytes, not ",
         bytes.size());
  }
  check_not_recording(name);
}

Tensor detail::contiguous(const char* name, const Tensor& tensor) {
  const Value& value = Access::value(name, tensor);
  value.home->materialize(value);
  const bool stored = !value.pending.load(std::memory_order_acquire);  // a sequence's number never is
  if (value.size == 0 || (stored && is_contiguous(value.shape, value.layout))) return tensor;
  return contiguous(name, copy_of(name, value));
}

detail::StorageRange detail::bytes_of(const Value& value) {
  const std::int64_t element = info(value.dtype).bytes;
  return {value.storage, value.layout.offset * element, value.size * element};
}

Tensor::Tensor(const Tensor& other) noexcept : value_(other.value_) {
  if (value_ != nullptr) value_->handles.fetch_add(1, std::memory_order_relaxed);
}

void Tensor::release() noexcept {
  if (value_->handles.fetch_sub(1, std::memory_order_acq_rel) == 1) value_->home->recycle(*value_);
}

const Shape& Tensor::shape() const { return Access::value("shape", *this).shape; }

DType Tensor::dtype() const { return Access::value("dtype", *this).dtype; }

Device Tensor::device() const {
  return Access::device(Access::value("device", *this).runtime->shared_from_this());
}

std::int64_t Tensor::size() const { return Access::value("size", *this).size; }

void Tensor::check_readable(const char* operation, DType as) const {
  const Value& value = Access::value(operation, *this);
  if (value.dtype != as) {
    fail(ErrorCode::InvalidType, operation, ": the tensor holds ", value.dtype, ", not ", as,
         "; read it as that, or convert it with astype first");
  }
  detail::check_fits(operation, *value.runtime, value);
  detail::check_not_recording(operation);
}

void Tensor::check_single(DType as) const {
  const Value& value = Access::value("item", *this);
  if (value.size != 1) {
    fail(ErrorCode::InvalidArgument, "item: the shape ", value.shape, " has ", value.size,
         " elements, not one; use to_vector");
  }
  check_readable("item", as);
}

void Tensor::copy_to(std::span<std::byte> bytes) const {
  const Value& value = Access::value("copy_to", *this);
  check_read("copy_to", value, bytes);
  raise_faults(faults_of("copy_to", value));
  if (value.size == 0) return;
  const Tensor dense = detail::contiguous("copy_to", *this);
  const detail::StorageRange range = bytes_of(Access::value("copy_to", dense));
  value.runtime->download(*range.storage, range.offset, bytes);
}

void eval(std::span<const Tensor> tensors) {
  for (const Tensor& tensor : tensors) {
    const Value& value = Access::value("eval", tensor);
    value.home->materialize(value);
  }
  if (detail::MultiStream::is_recording()) return;
  const detail::Runtime* submitted = nullptr;
  for (const Tensor& tensor : tensors) {
    const detail::Runtime* runtime = Access::value("eval", tensor).runtime;
    if (std::exchange(submitted, runtime) != runtime) runtime->backend().submit();
  }
}

}  // namespace vkfuse
