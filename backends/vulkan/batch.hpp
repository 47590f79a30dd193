#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "backends/vulkan/buffer.hpp"
#include "backends/vulkan/command_list.hpp"
#include "backends/vulkan/stopwatch.hpp"

namespace vkfuse::detail::vulkan {

/// A command buffer, with all that its commands need until they finish. It is sized for the fullest
/// submission, and used again and again.
class Batch {
 public:
  /// `parameters` is its share of a mapped uniform buffer. Given only a size, it makes one when it has to.
  Batch(LogicalDevice& device, std::size_t max_commands, Region parameters);

  /// Replaces the earlier commands, which must have finished or never have been submitted.
  VkCommandBuffer encode(const CommandSpan& span);

  Stopwatch stopwatch;
  Serial last = 0;     ///< The last command that it was submitted with.
  bool gated = false;  ///< It starts with a wait that only the application can end.

 private:
  void begin();
  void encode(const Command& command, std::span<const VkDescriptorBufferInfo> regions,
              std::span<const std::uint32_t> words);
  void encode_dispatch(const Command& command, std::span<const VkDescriptorBufferInfo> regions,
                       std::span<const std::uint32_t> words);
  void bind_descriptors(const Pipeline& pipeline);
  void encode_barrier(VkPipelineStageFlags stages, VkAccessFlags accesses);

  LogicalDevice& device_;
  Owned<VkCommandPool> command_pool_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  Owned<VkDescriptorPool> descriptor_pool_;
  Buffer own_parameters_;
  Region parameters_;
  std::int64_t parameters_used_ = 0;
  std::vector<std::shared_ptr<const Pipeline>> pipelines_;  // in the order they were bound
  std::vector<VkWriteDescriptorSet> writes_;                // scratch
};

}  // namespace vkfuse::detail::vulkan
