#include "backends/vulkan/buffer.hpp"

#include <bit>
#include <cstring>

#include "backends/vulkan/layer.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags kCoherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags kCached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

struct Wishes {
  VkMemoryPropertyFlags required = 0;
  VkMemoryPropertyFlags preferred = 0;
  VkMemoryPropertyFlags avoided = 0;
};

// The host reads uncached memory tens of times slower. A discrete GPU's visible memory may be a small window.
Wishes wishes_for(MemoryUse use) {
  switch (use) {
    case MemoryUse::Tensors: return {.preferred = kLocal, .avoided = kVisible};
    case MemoryUse::MappedTensors: return {.required = kLocal | kVisible | kCached, .preferred = kCoherent};
    case MemoryUse::Upload:
      return {.required = kVisible, .preferred = kCoherent, .avoided = kLocal | kCached};
    case MemoryUse::HostTensors:
    case MemoryUse::Readback: return {.required = kVisible, .preferred = kCached, .avoided = kLocal};
  }
  return {};
}

// Staging buffers are storage too, for the kernel that copies to and from a borrowed buffer.
VkBufferUsageFlags usage_for(const LogicalDevice& device, MemoryUse use, bool addressed) {
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                             VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  if (use == MemoryUse::Upload) return usage | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
  if (use == MemoryUse::Readback) return usage;
  if (addressed) usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  return device.loan ? usage | device.loan->tensor_usage : usage;
}

Owned<VkDeviceMemory> allocate_memory(LogicalDevice& device, VkDeviceSize size, std::uint32_t type,
                                      bool addressed) {
  auto flags = structure<VkMemoryAllocateFlagsInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
  flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
  auto info = structure<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
  if (addressed) chain(info, flags);
  info.allocationSize = size;
  info.memoryTypeIndex = type;
  // Asking for more than the heap has is not a failure but a breach of the specification.
  const VkPhysicalDeviceMemoryProperties& memory = device.physical.memory;
  if (size > memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size) {
    fail_call(VK_ERROR_OUT_OF_DEVICE_MEMORY, "vkAllocateMemory");
  }
  return device.create(device.vk.vkAllocateMemory, device.vk.vkFreeMemory, info, "vkAllocateMemory");
}

VkMappedMemoryRange units_around(const Region& region) {
  const std::int64_t begin = round_down(region.offset, kAlignment);
  const std::int64_t end = round_up(region.offset + region.size, kAlignment);
  auto range = structure<VkMappedMemoryRange>(VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE);
  range.memory = region.buffer->memory.get();
  range.offset = static_cast<VkDeviceSize>(begin);
  range.size = static_cast<VkDeviceSize>(end - begin);
  return range;
}

}  // namespace

std::optional<std::uint32_t> choose_memory_type(const VkPhysicalDeviceMemoryProperties& memory,
                                                std::uint32_t allowed, MemoryUse use) {
  const Wishes wishes = wishes_for(use);
  std::optional<std::uint32_t> best;
  int best_score = 0;
  for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const VkMemoryPropertyFlags flags = memory.memoryTypes[type].propertyFlags;
    // Every other flag (protected, lazily allocated, vendors' own) needs a feature or rules out buffers.
    const bool ordinary = (flags & ~(kLocal | kVisible | kCoherent | kCached)) == 0;
    if (!ordinary || ((allowed >> type) & 1U) == 0 || (flags & wishes.required) != wishes.required) continue;
    const int score = (4 * std::popcount(flags & wishes.preferred)) - std::popcount(flags & wishes.avoided);
    if (!best || score > best_score) {  // among equals, drivers list the fastest first
      best = type;
      best_score = score;
    }
  }
  return best;
}

Buffer make_buffer(LogicalDevice& device, std::int64_t size, MemoryUse use) {
  const DeviceFunctions& vk = device.vk;
  const DeviceLimits& limits = device.capabilities().limits;
  const bool addressed = limits.device_addresses && use != MemoryUse::Upload && use != MemoryUse::Readback;
  auto info = structure<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = static_cast<VkDeviceSize>(size + (addressed ? limits.readable_slack : 0));
  info.usage = usage_for(device, use, addressed);
  Buffer buffer;
  buffer.usage = info.usage;
  buffer.handle = device.create(vk.vkCreateBuffer, vk.vkDestroyBuffer, info, "vkCreateBuffer");

  VkMemoryRequirements needs{};
  vk.vkGetBufferMemoryRequirements(device.handle, buffer.handle.get(), &needs);
  const VkPhysicalDeviceMemoryProperties& memory = device.physical.memory;
  if (use == MemoryUse::MappedTensors && !choose_memory_type(memory, needs.memoryTypeBits, use)) {
    use = MemoryUse::Tensors;
  }
  const std::optional<std::uint32_t> type = choose_memory_type(memory, needs.memoryTypeBits, use);
  if (!type) fail(ErrorCode::Internal, "the Vulkan driver offers no ordinary memory for a buffer");
  buffer.memory = allocate_memory(device, needs.size, *type,
                                  (info.usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0);
  buffer.size = size;
  buffer.footprint = static_cast<std::int64_t>(needs.size);
  buffer.origin = device.allocations++ << 32U;  // buffers are under 4 GiB
  device.check(vk.vkBindBufferMemory(device.handle, buffer.handle.get(), buffer.memory.get(), 0),
               "vkBindBufferMemory");

  if (addressed) buffer.address = device.address_of(buffer.handle.get());
  if (use != MemoryUse::Tensors) {
    void* mapped = nullptr;
    device.check(vk.vkMapMemory(device.handle, buffer.memory.get(), 0, VK_WHOLE_SIZE, 0, &mapped),
                 "vkMapMemory");
    buffer.mapped = static_cast<std::byte*>(mapped);
    buffer.coherent =
        device.capabilities().trust_coherence && (memory.memoryTypes[*type].propertyFlags & kCoherent) != 0;
  }
  return buffer;
}

void flush(LogicalDevice& device, const Region& mapped) {
  if (mapped.buffer->coherent) return;
  const VkMappedMemoryRange range = units_around(mapped);
  device.check(device.vk.vkFlushMappedMemoryRanges(device.handle, 1, &range), "vkFlushMappedMemoryRanges");
}

void invalidate(LogicalDevice& device, const Region& mapped) {
  if (mapped.buffer->coherent) return;
  const VkMappedMemoryRange range = units_around(mapped);
  device.check(device.vk.vkInvalidateMappedMemoryRanges(device.handle, 1, &range),
               "vkInvalidateMappedMemoryRanges");
}

void write_mapped(LogicalDevice& device, const Buffer& buffer, std::int64_t offset,
                  std::span<const std::byte> bytes) {
  const Region region = {&buffer, offset, std::ssize(bytes)};
  if (Layer::installed != nullptr) {
    Layer::installed->write(device, region, bytes);
  } else {
    std::memcpy(buffer.mapped + offset, bytes.data(), bytes.size());
  }
  flush(device, region);
}

void read_mapped(LogicalDevice& device, const Buffer& buffer, std::int64_t offset,
                 std::span<std::byte> bytes) {
  const Region region = {&buffer, offset, std::ssize(bytes)};
  invalidate(device, region);
  if (Layer::installed != nullptr) {
    Layer::installed->read(device, region, bytes);
  } else {
    std::memcpy(bytes.data(), buffer.mapped + offset, bytes.size());
  }
}

}  // namespace vkfuse::detail::vulkan
