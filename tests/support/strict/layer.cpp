// Routes each device's Vulkan calls through its `Inspector`.

#include "tests/support/strict/layer.hpp"

#include <atomic>
#include <cstring>
#include <memory>
#include <mutex>

#include "backends/vulkan/buffer.hpp"
#include "backends/vulkan/layer.hpp"
#include "tests/support/strict/inspector.hpp"

namespace vkfuse::test {
namespace {

using detail::vulkan::DeviceFunctions;
using detail::vulkan::LogicalDevice;
using detail::vulkan::Region;
using Callbacks = const VkAllocationCallbacks*;

struct Checked {
  Checked(const LogicalDevice& device, Checks checks) : real(device.vk), inspector(device, checks) {}

  const DeviceFunctions real;
  std::mutex mutex;
  Inspector inspector;
};

class StrictLayer final : public detail::vulkan::Layer {
 public:
  void opened(LogicalDevice& device) override;
  void closing(LogicalDevice& device) noexcept override {
    const std::scoped_lock lock(mutex_);
    devices_.erase(key_of(device.handle));
  }
  void borrowed(LogicalDevice& device, const Region& range) override;
  void skipped(LogicalDevice& device) override;
  void allocated(LogicalDevice& device, const Region& storage, Serial serial) override;
  void mapped(LogicalDevice& device, const Region& storage) override;
  void write(LogicalDevice& device, const Region& mapped, std::span<const std::byte> bytes) override;
  void read(LogicalDevice& device, const Region& mapped, std::span<std::byte> bytes) override;

  /// Null for a device without checks.
  Checked* find(const void* handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = devices_.find(key_of(handle));
    return found == devices_.end() ? nullptr : found->second.get();
  }

  std::atomic<Checks> checks = Checks::None;

 private:
  // The loader starts a device, its queues and its command buffers with the same pointer.
  static const void* key_of(const void* handle) { return *static_cast<const void* const*>(handle); }

  std::mutex mutex_;
  std::map<const void*, std::unique_ptr<Checked>> devices_;
};

StrictLayer& layer() {
  static auto* const only = new StrictLayer;  // devices outlive static destructors
  return *only;
}

const DeviceFunctions& real(const void* handle) { return layer().find(handle)->real; }

/// A device's inspector, locked for as long as this lives.
class Locked {
 public:
  explicit Locked(const void* handle) : checked_(layer().find(handle)), lock_(checked_->mutex) {}
  Inspector* operator->() const { return &checked_->inspector; }

 private:
  Checked* checked_;
  std::scoped_lock<std::mutex> lock_;
};

Extent extent_of(const Region& region) {
  return {region.buffer->handle.get(), region.offset, region.offset + region.size};
}

void follow_memory(DeviceFunctions& vk) {
  vk.vkCreateBuffer = [](VkDevice device, const VkBufferCreateInfo* info, Callbacks callbacks,
                         VkBuffer* made) {
    const VkResult result = real(device).vkCreateBuffer(device, info, callbacks, made);
    if (result == VK_SUCCESS) Locked(device)->add_buffer(*made, static_cast<std::int64_t>(info->size));
    return result;
  };
  vk.vkDestroyBuffer = [](VkDevice device, VkBuffer buffer, Callbacks callbacks) {
    Locked(device)->remove_buffer(buffer);
    real(device).vkDestroyBuffer(device, buffer, callbacks);
  };
  vk.vkBindBufferMemory = [](VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    Locked(device)->bind_memory(buffer, memory);
    return real(device).vkBindBufferMemory(device, buffer, memory, offset);
  };
  vk.vkGetBufferDeviceAddress = [](VkDevice device, const VkBufferDeviceAddressInfo* info) {
    const VkDeviceAddress address = real(device).vkGetBufferDeviceAddress(device, info);
    Locked(device)->set_address(info->buffer, address);
    return address;
  };
  vk.vkMapMemory = [](VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                      VkMemoryMapFlags flags, void** mapped) {
    const VkResult result = real(device).vkMapMemory(device, memory, offset, size, flags, mapped);
    if (result == VK_SUCCESS) *mapped = Locked(device)->map(memory, *mapped);
    return result;
  };
  vk.vkFlushMappedMemoryRanges = [](VkDevice device, std::uint32_t count, const VkMappedMemoryRange* ranges) {
    for (const VkMappedMemoryRange& range : std::span(ranges, count)) Locked(device)->flush(range);
    return real(device).vkFlushMappedMemoryRanges(device, count, ranges);
  };
  vk.vkInvalidateMappedMemoryRanges = [](VkDevice device, std::uint32_t count,
                                         const VkMappedMemoryRange* ranges) {
    const VkResult result = real(device).vkInvalidateMappedMemoryRanges(device, count, ranges);
    for (const VkMappedMemoryRange& range : std::span(ranges, count)) Locked(device)->invalidate(range);
    return result;
  };
}

void follow_pipelines(DeviceFunctions& vk) {
  vk.vkCreateShaderModule = [](VkDevice device, const VkShaderModuleCreateInfo* info, Callbacks callbacks,
                               VkShaderModule* made) {
    const VkResult result = real(device).vkCreateShaderModule(device, info, callbacks, made);
    const ShaderFacts facts = examine_shader({info->pCode, info->codeSize / sizeof(std::uint32_t)});
    if (result == VK_SUCCESS) Locked(device)->add_module(*made, facts);
    return result;
  };
  vk.vkDestroyShaderModule = [](VkDevice device, VkShaderModule module, Callbacks callbacks) {
    Locked(device)->remove_module(module);
    real(device).vkDestroyShaderModule(device, module, callbacks);
  };
  vk.vkCreateComputePipelines = [](VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                   const VkComputePipelineCreateInfo* infos, Callbacks callbacks,
                                   VkPipeline* made) {
    const VkResult result =
        real(device).vkCreateComputePipelines(device, cache, count, infos, callbacks, made);
    for (std::uint32_t k = 0; k < count && result == VK_SUCCESS; ++k) {
      Locked(device)->add_pipeline(made[k], infos[k].stage.module);
    }
    return result;
  };
  vk.vkDestroyPipeline = [](VkDevice device, VkPipeline pipeline, Callbacks callbacks) {
    Locked(device)->remove_pipeline(pipeline);
    real(device).vkDestroyPipeline(device, pipeline, callbacks);
  };
}

void follow_arguments(DeviceFunctions& vk) {
  vk.vkUpdateDescriptorSets = [](VkDevice device, std::uint32_t count, const VkWriteDescriptorSet* writes,
                                 std::uint32_t /*copy_count*/, const VkCopyDescriptorSet* /*copies*/) {
    for (VkWriteDescriptorSet write : std::span(writes, count)) {
      const VkDescriptorBufferInfo info = Locked(device)->describe(write);
      write.pBufferInfo = &info;
      real(device).vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
    }
  };
  vk.vkCmdBindDescriptorSets = [](VkCommandBuffer commands, VkPipelineBindPoint point,
                                  VkPipelineLayout layout, std::uint32_t first, std::uint32_t count,
                                  const VkDescriptorSet* sets, auto... offsets) {
    Locked(commands)->bind(sets[0]);
    real(commands).vkCmdBindDescriptorSets(commands, point, layout, first, count, sets, offsets...);
  };
  vk.vkCmdBindPipeline = [](VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    Locked(commands)->bind(pipeline);
    real(commands).vkCmdBindPipeline(commands, point, pipeline);
  };
  vk.vkCmdPushConstants = [](VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages,
                             std::uint32_t offset, std::uint32_t size, const void* values) {
    Locked(commands)->push(offset, {static_cast<const std::byte*>(values), size});
    real(commands).vkCmdPushConstants(commands, layout, stages, offset, size, values);
  };
}

void follow_commands(DeviceFunctions& vk) {
  vk.vkBeginCommandBuffer = [](VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
    Locked(commands)->begin(commands);
    return real(commands).vkBeginCommandBuffer(commands, info);
  };
  vk.vkCmdDispatch = [](VkCommandBuffer commands, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    const PFN_vkCmdDispatch dispatch = real(commands).vkCmdDispatch;
    Locked(commands)->dispatch([&] { dispatch(commands, x, y, z); });
  };
  vk.vkCmdCopyBuffer = [](VkCommandBuffer commands, VkBuffer source, VkBuffer target, std::uint32_t count,
                          const VkBufferCopy* regions) {
    for (const VkBufferCopy& region : std::span(regions, count))
      Locked(commands)->copy(source, target, region);
    real(commands).vkCmdCopyBuffer(commands, source, target, count, regions);
  };
  vk.vkCmdFillBuffer = [](VkCommandBuffer commands, VkBuffer target, VkDeviceSize offset, VkDeviceSize size,
                          std::uint32_t word) {
    Locked(commands)->fill(target, offset, size);
    real(commands).vkCmdFillBuffer(commands, target, offset, size, word);
  };
  // Only barriers over all memory count.
  vk.vkCmdPipelineBarrier = [](VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                               VkDependencyFlags flags, std::uint32_t count, const VkMemoryBarrier* barriers,
                               auto... others) {
    for (const VkMemoryBarrier& barrier : std::span(barriers, count)) {
      Locked(commands)->barrier({from, barrier.srcAccessMask, to, barrier.dstAccessMask});
    }
    real(commands).vkCmdPipelineBarrier(commands, from, to, flags, count, barriers, others...);
  };
}

void follow_queue(DeviceFunctions& vk) {
  vk.vkQueueSubmit = [](VkQueue queue, std::uint32_t count, const VkSubmitInfo* info, VkFence fence) {
    const PFN_vkQueueSubmit submit = real(queue).vkQueueSubmit;
    const Locked inspector(queue);  // or another thread might see the work finish before it is noted
    const VkResult result = submit(queue, count, info, fence);
    if (result != VK_SUCCESS) return result;
    const auto* const values = static_cast<const VkTimelineSemaphoreSubmitInfo*>(info->pNext);
    // Only waits that hold back every stage count.
    for (std::uint32_t k = 0; k < info->waitSemaphoreCount; ++k) {
      if ((info->pWaitDstStageMask[k] & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT) == 0) continue;
      inspector->awaited(*info->pSignalSemaphores, info->pWaitSemaphores[k], values->pWaitSemaphoreValues[k]);
    }
    inspector->submitted(*info->pSignalSemaphores, *values->pSignalSemaphoreValues);
    return result;
  };
  vk.vkWaitSemaphores = [](VkDevice device, const VkSemaphoreWaitInfo* info, std::uint64_t timeout) {
    const VkResult result = real(device).vkWaitSemaphores(device, info, timeout);
    if (result == VK_SUCCESS) Locked(device)->reached(*info->pSemaphores, *info->pValues);
    return result;
  };
  vk.vkGetSemaphoreCounterValue = [](VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
    const VkResult result = real(device).vkGetSemaphoreCounterValue(device, semaphore, value);
    if (result == VK_SUCCESS) Locked(device)->reached(semaphore, *value);
    return result;
  };
}

void StrictLayer::opened(LogicalDevice& device) {
  if (checks == Checks::None) return;
  device.queues.resize(1);  // as guards and threads need; a test that does without them may add more
  {
    const std::scoped_lock lock(mutex_);
    devices_[key_of(device.handle)] = std::make_unique<Checked>(device, checks);
  }
  for (const auto follow :
       {follow_memory, follow_pipelines, follow_arguments, follow_commands, follow_queue}) {
    follow(device.vk);
  }
}

void StrictLayer::allocated(LogicalDevice& device, const Region& storage, Serial serial) {
  if (find(device.handle) != nullptr) Locked(device.handle)->add_storage(extent_of(storage), serial);
}

void StrictLayer::borrowed(LogicalDevice& device, const Region& range) {
  if (find(device.handle) != nullptr) Locked(device.handle)->borrow(extent_of(range));
}

void StrictLayer::skipped(LogicalDevice& device) {
  if (find(device.handle) != nullptr) Locked(device.handle)->skip();
}

void StrictLayer::mapped(LogicalDevice& device, const Region& storage) {
  if (find(device.handle) != nullptr) Locked(device.handle)->host_maps(extent_of(storage));
}

void StrictLayer::write(LogicalDevice& device, const Region& mapped, std::span<const std::byte> bytes) {
  std::optional<Locked> inspector;  // no neighbour's guard may start in the middle of the copy
  if (find(device.handle) != nullptr) {
    inspector.emplace(device.handle)->host_writes(extent_of(mapped), mapped.buffer->mapped);
  }
  std::memcpy(mapped.buffer->mapped + mapped.offset, bytes.data(), bytes.size());
}

void StrictLayer::read(LogicalDevice& device, const Region& mapped, std::span<std::byte> bytes) {
  if (find(device.handle) != nullptr) Locked(device.handle)->host_reads(extent_of(mapped));
  std::memcpy(bytes.data(), mapped.buffer->mapped + mapped.offset, bytes.size());
}

}  // namespace

Checks set_checks(Checks checks) {
  if (checks != Checks::None && detail::vulkan::Layer::installed == nullptr) {
    detail::vulkan::Layer::installed = &layer();
  }
  return layer().checks.exchange(checks);
}

}  // namespace vkfuse::test
