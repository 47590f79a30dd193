#pragma once

// A stand-in for your application: plain Vulkan, which knows nothing of vkfuse.

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

namespace tone_map {

/// A point on a timeline semaphore.
struct Moment {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  std::uint64_t value = 0;
};

/// A buffer that stays mapped.
struct HostBuffer {
  static constexpr VkBufferUsageFlags kUsage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                               VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                               VK_BUFFER_USAGE_TRANSFER_DST_BIT;

  VkBuffer handle = VK_NULL_HANDLE;
  VkDeviceSize size = 0;
  void* data = nullptr;
};

/// Owns an instance, a device with one queue, and all that it makes on them.
class Renderer {
 public:
  /// Makes the instance, and chooses the first physical device.
  Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  void create_device(const VkPhysicalDeviceFeatures& core, const VkPhysicalDeviceVulkan12Features& vulkan12,
                     const std::vector<const char*>& extensions);

  HostBuffer make_buffer(VkDeviceSize size);
  VkSemaphore make_timeline();

  /// Once `after` is reached, fills `target` with `word`, and then reaches `done`.
  void fill(Moment after, const HostBuffer& target, std::uint32_t word, Moment done);
  /// Likewise for a copy, which the host may then read.
  void copy(Moment after, VkBuffer from, VkBuffer to, const VkBufferCopy& region, Moment done);

  /// These two are the host's.
  void wait(Moment moment) const;
  void signal(Moment moment) const;

  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  VkDeviceCreateInfo create_info{};
  std::uint32_t queue_family = 0;
  VkQueue queue = VK_NULL_HANDLE;
  std::mutex queue_mutex;

 private:
  void submit(Moment after, const std::function<void(VkCommandBuffer)>& record, Moment done);

  // What `create_info` points to.
  VkPhysicalDeviceFeatures core_{};
  VkPhysicalDeviceVulkan12Features vulkan12_{};
  std::vector<const char*> extensions_;
  VkDeviceQueueCreateInfo queue_info_{};

  VkCommandPool pool_ = VK_NULL_HANDLE;
  std::vector<std::function<void()>> cleanups_;
};

}  // namespace tone_map
