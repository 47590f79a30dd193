#include "tests/support/strict/guards.hpp"

#include <algorithm>

#include "ir/text.hpp"

namespace vkfuse::test {
namespace {

using detail::cat;
using detail::vulkan::structure;

// Enough for a full submission whose every binding is an output.
constexpr std::int64_t kCopyBytes = 1 << 20;
// Of a larger storage only the end is poisoned, or a test that touches little of it would page it all in.
constexpr std::int64_t kMostPoisoned = 64 << 20;

}  // namespace

Guards::Guards(const detail::vulkan::LogicalDevice& device)
    : device_(device.handle), vk_(device.vk), memory_(device.physical.memory) {}

void Guards::begin(VkCommandBuffer commands) {
  commands_ = commands;
  current_ = &copies_[commands];
  current_->used = 0;
  current_->watches.clear();
  current_->submitted = false;
}

void Guards::poison(const Extent& extent) {
  const std::int64_t end = detail::round_up(extent.end, detail::vulkan::kAlignment);
  const std::int64_t begin = std::max(extent.begin, end - kMostPoisoned);
  barrier();
  vk_.vkCmdFillBuffer(commands_, extent.buffer, begin, end - begin, kPoison);
  barrier();
}

void Guards::watch(std::span<const Extent> watched, Serial serial, absl::FunctionRef<void()> encode) {
  Copies& copies = *current_;
  const bool room = copies.used + (2 * kGuardBytes * std::ssize(watched)) <= kCopyBytes;
  if (!room || (copies.mapped == nullptr && !make_buffer(copies))) {
    report_fault(cat("there is no memory for the guards of dispatch ", serial));
    watched = {};
  }
  for (const Extent& extent : watched) {
    copies.watches.push_back({extent, serial, copies.used});
    copies.used += 2 * kGuardBytes;
  }
  const std::span added = std::span(copies.watches).last(watched.size());
  copy(added, 0);
  encode();
  copy(added, kGuardBytes);
}

void Guards::excuse(const Extent& extent) {
  for (auto& [commands, copies] : copies_) {
    std::erase_if(copies.watches, [&](const Watch& watch) { return watch.extent.overlaps(extent); });
  }
}

void Guards::finished(Serial serial) {
  for (auto& [commands, copies] : copies_) {
    if (!copies.submitted || copies.watches.empty() || copies.watches.back().serial > serial) continue;
    for (const Watch& watch : copies.watches) {
      const std::byte* const before = copies.mapped + watch.slot;
      const std::byte* const end = before + (watch.extent.end - watch.extent.begin);
      const std::byte* const changed = std::mismatch(before, end, before + kGuardBytes).first;
      if (changed == end) continue;
      report_fault(cat("guard: dispatch ", watch.serial, " wrote byte ",
                       watch.extent.begin + (changed - before), ", which lies beside its output"));
    }
    copies.watches.clear();
  }
}

bool Guards::make_buffer(Copies& copies) const {
  auto info = structure<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = kCopyBytes;
  info.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  VkBuffer buffer = VK_NULL_HANDLE;
  if (vk_.vkCreateBuffer(device_, &info, nullptr, &buffer) != VK_SUCCESS) return false;
  copies.buffer = {device_, buffer, vk_.vkDestroyBuffer};

  VkMemoryRequirements needs{};
  vk_.vkGetBufferMemoryRequirements(device_, buffer, &needs);
  auto allocation = structure<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
  allocation.allocationSize = needs.size;
  // Vulkan promises every buffer such a type.
  const auto serves = [&](std::uint32_t type) {
    return ((needs.memoryTypeBits >> type) & 1U) != 0 &&
           (memory_.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
  };
  while (!serves(allocation.memoryTypeIndex)) ++allocation.memoryTypeIndex;
  VkDeviceMemory memory = VK_NULL_HANDLE;
  if (vk_.vkAllocateMemory(device_, &allocation, nullptr, &memory) != VK_SUCCESS) return false;
  copies.memory = {device_, memory, vk_.vkFreeMemory};

  void* mapped = nullptr;
  if (vk_.vkBindBufferMemory(device_, buffer, memory, 0) != VK_SUCCESS ||
      vk_.vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS) {
    return false;
  }
  copies.mapped = static_cast<const std::byte*>(mapped);
  return true;
}

void Guards::copy(std::span<const Watch> watches, std::int64_t shift) const {
  barrier();
  for (const auto& [extent, serial, slot] : watches) {
    const VkBufferCopy region = {static_cast<VkDeviceSize>(extent.begin),
                                 static_cast<VkDeviceSize>(slot + shift),
                                 static_cast<VkDeviceSize>(extent.end - extent.begin)};
    vk_.vkCmdCopyBuffer(commands_, extent.buffer, current_->buffer.get(), 1, &region);
  }
  barrier();
}

void Guards::barrier() const {
  auto barrier = structure<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  constexpr VkPipelineStageFlags kStages =
      VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
  vk_.vkCmdPipelineBarrier(commands_, kStages, kStages | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                           nullptr, 0, nullptr);
}

}  // namespace vkfuse::test
