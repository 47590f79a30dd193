#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "tests/support/strict/guards.hpp"
#include "tests/support/strict/hazards.hpp"
#include "tests/support/strict/layer.hpp"
#include "tests/support/strict/shader_facts.hpp"
#include "tests/support/strict/storages.hpp"

namespace vkfuse::test {

/// Follows one device's calls, works out what each command touches, and feeds the checks. It takes no lock,
/// and expects one command buffer to be recorded and submitted at a time. With several queues it cannot tell
/// which storage lay where, and so can neither guard outputs nor follow device addresses.
class Inspector {
 public:
  Inspector(const detail::vulkan::LogicalDevice& device, Checks checks);

  // Objects.
  void add_buffer(VkBuffer buffer, std::int64_t size) { buffers_[buffer] = {.size = size}; }
  void borrow(const Extent& extent);
  void bind_memory(VkBuffer buffer, VkDeviceMemory memory) { buffer_of_[memory] = buffer; }
  void set_address(VkBuffer buffer, VkDeviceAddress address) { buffers_[buffer].address = address; }
  void remove_buffer(VkBuffer buffer);
  void add_module(VkShaderModule module, ShaderFacts facts);
  void remove_module(VkShaderModule module) { modules_.erase(module); }
  void add_pipeline(VkPipeline pipeline, VkShaderModule module) {
    pipelines_[pipeline] = modules_.at(module);
  }
  void remove_pipeline(VkPipeline pipeline) { pipelines_.erase(pipeline); }
  void add_storage(const Extent& extent, Serial serial) { storages_.add(extent, serial, submitted_); }

  // The host. On a device that must flush, `map` gives it a cache that only the next two keep in step.
  void* map(VkDeviceMemory memory, void* mapped);
  void flush(const VkMappedMemoryRange& range);
  void invalidate(const VkMappedMemoryRange& range);
  void host_writes(const Extent& extent, std::byte* mapped);
  void host_maps(const Extent& extent);
  void host_reads(const Extent& extent) const { host_touches({.extent = extent}); }

  // Recording. `encode` passes the command on to the driver.
  void begin(VkCommandBuffer commands);
  /// Returns what to give the driver in its place.
  VkDescriptorBufferInfo describe(const VkWriteDescriptorSet& write);
  void bind(VkDescriptorSet set) { set_ = set; }
  void bind(VkPipeline pipeline) { pipeline_ = pipeline; }
  void push(std::size_t offset, std::span<const std::byte> bytes);
  void dispatch(absl::FunctionRef<void()> encode);
  void copy(VkBuffer source, VkBuffer target, const VkBufferCopy& region);
  void fill(VkBuffer target, VkDeviceSize offset, VkDeviceSize size);
  void skip() { transfer({}); }
  void barrier(const MemoryBarrier& barrier) { recorded_.emplace_back(barrier); }

  // The queues, each of which is known by the timeline semaphore that it signals.
  /// The submission that `timeline`'s queue is about to be told of starts with this wait.
  void awaited(VkSemaphore timeline, VkSemaphore semaphore, Serial value);
  void submitted(VkSemaphore timeline, Serial signal);
  void reached(VkSemaphore semaphore, Serial value);

 private:
  struct Buffer {
    std::int64_t size = 0;
    VkDeviceAddress address = 0;
    bool borrowed =
        false;  ///< It gets neither poison nor guards: its owner checks what surrounds its ranges.
    std::byte* memory = nullptr;         ///< What the device sees, if it is mapped.
    std::vector<std::uint32_t> cache{};  ///< What the host sees, if that differs.
  };
  struct Descriptors {
    std::map<std::uint32_t, Extent> storage;
    std::optional<Extent> uniform;
  };

  struct Queue {
    HazardChecker hazards;
    Serial submitted = 0;
    std::map<VkSemaphore, Serial> awaited;  ///< How far it has waited for each other queue.
  };

  void host_touches(const Touch& touch) const;
  [[nodiscard]] Extent extent_of(const VkMappedMemoryRange& range) const;
  std::optional<Extent> locate(const BufferUse& use, const Descriptors& descriptors);
  void transfer(std::vector<Touch> touches);
  void poison_if_new(const Extent& extent);
  [[nodiscard]] std::vector<Extent> beside_outputs(std::span<const Touch> touches);

  detail::vulkan::Capabilities capabilities_;
  std::map<VkSemaphore, Queue> queues_;
  StorageHistory storages_;
  std::optional<Guards> guards_;

  std::map<VkBuffer, Buffer> buffers_;
  std::map<VkDeviceMemory, VkBuffer> buffer_of_;
  std::map<VkShaderModule, ShaderFacts> modules_;
  std::map<VkPipeline, ShaderFacts> pipelines_;
  Serial submitted_ = 0;  // on all queues together
  bool any_mapped_ = false;
  bool exact_ranges_ = false;  // a shader would notice a wider descriptor

  std::vector<std::variant<std::vector<Touch>, MemoryBarrier>> recorded_;
  Serial serial_ = 0;  // of the last command recorded
  std::map<VkDescriptorSet, Descriptors> sets_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
  std::array<std::byte, 256> pushed_{};
};

}  // namespace vkfuse::test
