#include "vkfuse/tensor.hpp"

#include <array>

#include "runtime/runtime.hpp"

namespace vkfuse {

using detail::Access;
using detail::fail;
using detail::Value;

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
  const std::int64_t element_bytes = detail::info(value.dtype).bytes;
  if (std::ssize(bytes) != value.size * element_bytes) {
    fail(ErrorCode::InvalidArgument, "copy_to: ", value.dtype, value.shape, " takes ",
         value.size * element_bytes, " bytes, not ", bytes.size());
  }
  if (value.faults != nullptr) raise_faults(*value.faults);
  if (value.size == 0) return;

  value.home->materialize(value);
  if (detail::is_contiguous(value.shape, value.layout)) {
    value.runtime->backend().download(*value.storage, value.layout.offset * element_bytes, bytes);
  } else {
    const std::array<detail::Argument, 1> operand = {{{.value = &value}}};
    detail::record("copy_to", *value.runtime, detail::Op::Copy, value.dtype, value.shape, operand)
        .copy_to(bytes);
  }
}

void eval(std::span<const Tensor> tensors) {
  for (const Tensor& tensor : tensors) {
    const Value& value = Access::value("eval", tensor);
    value.home->materialize(value);
  }
  const detail::Runtime* submitted = nullptr;
  for (const Tensor& tensor : tensors) {
    const detail::Runtime* runtime = Access::value("eval", tensor).runtime;
    if (std::exchange(submitted, runtime) != runtime) runtime->backend().submit();
  }
}

}  // namespace vkfuse
