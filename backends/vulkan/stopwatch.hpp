#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "backends/vulkan/command_list.hpp"

namespace vkfuse::detail::vulkan {

/// Times the commands of one batch on the device, while a profiler runs.
class Stopwatch {
 public:
  Stopwatch(LogicalDevice& device, std::size_t max_commands)
      : device_(device), capacity_(static_cast<std::uint32_t>(2 * max_commands)) {}

  /// Call at the start of the command buffer. Returns whether it is to be timed.
  bool begin(VkCommandBuffer commands);
  /// Call before and after each command.
  void start(VkCommandBuffer commands, const Command& command);
  void stop(VkCommandBuffer commands);
  /// The driver has accepted the batch.
  void note_submitted() noexcept { submitted_ = !events_.empty(); }

  /// Hands the times over. A batch that was submitted must have finished.
  void collect();

 private:
  LogicalDevice& device_;
  std::uint32_t capacity_;
  Owned<VkQueryPool> pool_;  // made on first use
  std::shared_ptr<Timeline> timeline_;
  Timeline::Time begun_;
  std::vector<ProfileEvent> events_;
  bool submitted_ = false;
};

}  // namespace vkfuse::detail::vulkan
