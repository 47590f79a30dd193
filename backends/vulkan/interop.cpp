#include "backends/vulkan/interop.hpp"

#include <limits>

#include "backends/vulkan/excerpt.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

using vkfuse::vulkan::BufferRange;

void check_range(const BufferRange& range) {
  constexpr VkDeviceSize kLargest = std::numeric_limits<std::int64_t>::max() / 2;
  if (range.buffer == VK_NULL_HANDLE) fail(ErrorCode::InvalidArgument, "wrap: the VkBuffer is null");
  if (range.size == VK_WHOLE_SIZE) {
    fail(ErrorCode::InvalidArgument,
         "wrap: Vulkan does not tell a buffer's size, so give it in place of VK_WHOLE_SIZE");
  }
  if (range.size == 0 || range.size > kLargest || range.offset > kLargest) {
    fail(ErrorCode::InvalidArgument, "wrap: ", range.size, " bytes at offset ", range.offset,
         " are no range of a buffer");
  }
  if (range.offset % kWordBytes != 0 || range.size % kWordBytes != 0) {
    fail(ErrorCode::InvalidArgument, "wrap: the offset ", range.offset, " and the size ", range.size,
         " must be multiples of 4; wrap the whole words around the bytes, and give the rest of the offset to "
         "view or eval_into");
  }
  if ((range.usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) == 0) {
    fail(ErrorCode::InvalidArgument, "wrap: the buffer's usage lacks VK_BUFFER_USAGE_STORAGE_BUFFER_BIT");
  }
}

}  // namespace

Storage* Interop::wrap(const BufferRange& range) {
  const DriverPass pass;
  device_.check_not_lost();
  check_range(range);
  if (pool_.owns(range.buffer)) {
    fail(ErrorCode::InvalidArgument,
         "wrap: this VkBuffer is vkfuse's own; use the tensor or buffer that it was exported from");
  }
  const auto offset = static_cast<std::int64_t>(range.offset);
  const auto size = static_cast<std::int64_t>(range.size);
  const DeviceLimits& limits = device_.capabilities().limits;
  if (!fits_descriptor(device_.capabilities(), offset, size)) {
    if (!limits.device_addresses || (range.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) == 0) {
      fail(ErrorCode::Unsupported, "wrap: ", describe_bytes(size), " at offset ", offset,
           " are more than one descriptor covers (", describe_bytes(limits.max_binding_bytes),
           " from an aligned offset); wrap parts, or enable bufferDeviceAddress and give the buffer "
           "VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT");
    }
    if (size > limits.max_tensor_bytes) {
      fail(ErrorCode::Unsupported, "wrap: ", describe_bytes(size), " are over the ",
           describe_bytes(limits.max_tensor_bytes), " that a buffer may have; wrap parts");
    }
  }
  return borrow(device_, range.buffer, range.usage, offset, size).release();
}

BufferRange Interop::locate(const StorageRange& range) {
  const Region region = static_cast<Range*>(range.storage)->part(range.offset, range.bytes);
  return {.buffer = region.buffer->handle.get(),
          .offset = static_cast<VkDeviceSize>(region.offset),
          .size = static_cast<VkDeviceSize>(region.size),
          .usage = region.buffer->usage};
}

// A value that has been reached is still waited for: that is what makes the application's writes visible.
void Interop::wait(const Milestone& milestone) {
  const DriverPass pass;
  if (milestone.semaphore == VK_NULL_HANDLE)
    fail(ErrorCode::InvalidArgument, "wait: the VkSemaphore is null");
  queues_.add_gate(milestone);
}

void Interop::signal(const Milestone& milestone) {
  const DriverPass pass;
  if (milestone.semaphore == VK_NULL_HANDLE)
    fail(ErrorCode::InvalidArgument, "signal: the VkSemaphore is null");
  std::uint64_t current = 0;
  device_.check(device_.vk.vkGetSemaphoreCounterValue(device_.handle, milestone.semaphore, &current),
                "vkGetSemaphoreCounterValue");
  if (milestone.value <= current) {
    fail(ErrorCode::InvalidArgument, "signal: a timeline only goes up, and this one cannot go from ", current,
         " to ", milestone.value);
  }
  queues_.add_signal(milestone);
}

}  // namespace vkfuse::detail::vulkan
