#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "backends/vulkan/logical_device.hpp"
#include "tests/support/strict/hazards.hpp"

namespace vkfuse::test {

/// NaN in every float type, and far out of range as an index.
inline constexpr std::uint32_t kPoison = 0x7FFF7FFF;

/// Bytes that are watched on each side of an output.
inline constexpr std::int64_t kGuardBytes = 64;

/// Encodes commands of its own around the backend's, to poison memory and to see stray writes. It moves no
/// storage: it copies the bytes beside each output before and after the dispatch, whoever owns them.
class Guards {
 public:
  /// Keeps `device.vk` as it is now.
  explicit Guards(const detail::vulkan::LogicalDevice& device);

  /// Starts on a command buffer, whose earlier commands have finished or were never submitted.
  void begin(VkCommandBuffer commands);
  void poison(const Extent& extent);
  /// Calls `encode`, whose command `serial` must leave `watched` unchanged.
  void watch(std::span<const Extent> watched, Serial serial, absl::FunctionRef<void()> encode);
  void submitted() { current_->submitted = true; }

  /// Stops watching what the host writes: it may do that while a neighbour's kernel runs.
  void excuse(const Extent& extent);
  /// Reports the stray writes of the commands up to `serial`.
  void finished(Serial serial);

 private:
  struct Watch {
    Extent extent;
    Serial serial;
    std::int64_t slot;  ///< Where the first copy lies. The second follows it.
  };
  /// What belongs to one command buffer.
  struct Copies {
    detail::vulkan::Owned<VkDeviceMemory> memory;
    detail::vulkan::Owned<VkBuffer> buffer;
    const std::byte* mapped = nullptr;
    std::int64_t used = 0;
    std::vector<Watch> watches;
    bool submitted = false;
  };

  bool make_buffer(Copies& copies) const;
  void copy(std::span<const Watch> watches, std::int64_t shift) const;
  void barrier() const;

  VkDevice device_;
  detail::vulkan::DeviceFunctions vk_;
  VkPhysicalDeviceMemoryProperties memory_;
  std::map<VkCommandBuffer, Copies> copies_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  Copies* current_ = nullptr;
};

}  // namespace vkfuse::test
