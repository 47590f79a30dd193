#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "backends/vulkan/logical_device.hpp"

namespace vkfuse::detail::vulkan {

enum class MemoryUse : std::uint8_t {
  Tensors,        ///< The device's fastest memory, which the host never touches.
  MappedTensors,  ///< The same, where the host can also read and write it at full speed.
  HostTensors,    ///< Mapped, even if that makes it slower for the device.
  Upload,         ///< Written by the host, read once by the device.
  Readback,       ///< Written by the device, read once by the host.
};

/// The best of the `allowed` memory types (a bit for each), if any serves.
std::optional<std::uint32_t> choose_memory_type(const VkPhysicalDeviceMemoryProperties& memory,
                                                std::uint32_t allowed, MemoryUse use);

/// One allocation from the driver, and a buffer that covers it. Or a buffer of the application's.
struct Buffer {
  Owned<VkDeviceMemory> memory;
  Owned<VkBuffer> handle;
  std::int64_t size = 0;       ///< Without the `readable_slack` that follows a block of tensors.
  std::int64_t footprint = 0;  ///< All that it takes: what counts against the budget.
  /// Where it starts in an imaginary space in which no two buffers of a device overlap.
  std::uint64_t origin = 0;
  VkDeviceAddress address = 0;  ///< For tensors, on a device with addresses.
  std::byte* mapped = nullptr;  ///< Null if the host must go through a copy.
  VkBufferUsageFlags usage = 0;
  bool coherent = false;
  bool borrowed = false;  ///< Only `handle`, which is not destroyed, `usage` and `address` are known.
  std::size_t arena = 0;  ///< The pool's.
};

struct Range;

/// Part of a buffer.
struct Region {
  const Buffer* buffer = nullptr;
  std::int64_t offset = 0;
  std::int64_t size = 0;
  Range* range = nullptr;  ///< What it is part of, unless that is a staging buffer.
};

/// `size` is a multiple of `kAlignment`. `MappedTensors` gives plain `Tensors` where no memory serves it.
Buffer make_buffer(LogicalDevice& device, std::int64_t size, MemoryUse use);

/// Writes to mapped memory, for work that is submitted later. The device must have finished with the
/// `kAlignment`-sized units that this touches.
void write_mapped(LogicalDevice& device, const Buffer& buffer, std::int64_t offset,
                  std::span<const std::byte> bytes);

/// For a host that touches mapped memory itself: the first goes after its writes, the second before its
/// reads.
void flush(LogicalDevice& device, const Region& mapped);
void invalidate(LogicalDevice& device, const Region& mapped);

/// Reads from mapped memory what finished work wrote.
void read_mapped(LogicalDevice& device, const Buffer& buffer, std::int64_t offset,
                 std::span<std::byte> bytes);

}  // namespace vkfuse::detail::vulkan
