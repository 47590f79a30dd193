#pragma once

// What the layers that bring memory of their own see of buffers.

#include <cstdint>

#include "runtime/runtime.hpp"
#include "vkfuse/buffer.hpp"

namespace vkfuse::detail {

/// A buffer over `size` bytes of the application's memory. It takes `storage`, even if it throws, and hands
/// it to `Backend::free` in the end. The backend keeps kernels inside those bytes.
Buffer adopt_buffer(Runtime& runtime, Storage* storage, std::int64_t size);

/// A buffer's memory, after draining its readers so that the caller may write it. Null if it is empty.
Storage* expose(const char* name, const Buffer& buffer);

/// `tensor` itself, or a copy if it has gaps: stored in row-major order, at whatever offset. Its
/// work is queued, but not started.
Tensor contiguous(const char* name, const Tensor& tensor);

/// Where such a tensor's elements lie.
StorageRange bytes_of(const Value& value);

/// Throws, naming `name`, unless the host may read `value` into exactly these bytes.
void check_read(const char* name, const Value& value, std::span<const std::byte> bytes);

}  // namespace vkfuse::detail
