#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "backends/vulkan/functions.hpp"
#include "backends/vulkan/physical_device.hpp"
#include "runtime/timeline.hpp"

namespace vkfuse::detail::vulkan {

/// The terms on which an application lends its device. `vkfuse::vulkan::Context` explains them.
struct Loan {
  VkDevice device = VK_NULL_HANDLE;
  std::vector<VkQueue> queues;
  std::function<void(VkQueue)> lock_queue;
  std::function<void(VkQueue)> unlock_queue;
  VkBufferUsageFlags tensor_usage = 0;
  std::shared_ptr<const void> owner;
};

/// An open Vulkan device, of which we use just the features in `physical.capabilities`.
class LogicalDevice {
 public:
  LogicalDevice(const Instance& instance, PhysicalDevice chosen);
  /// The application's device, which is left open.
  LogicalDevice(const Instance& instance, PhysicalDevice chosen, Loan terms);
  LogicalDevice(const LogicalDevice&) = delete;
  LogicalDevice& operator=(const LogicalDevice&) = delete;
  ~LogicalDevice();

  [[nodiscard]] const Capabilities& capabilities() const { return physical.capabilities; }

  /// Throws unless `call` succeeded, and remembers a lost device.
  void check(VkResult result, const char* call) {
    if (result == VK_SUCCESS) [[likely]]
      return;
    if (result == VK_ERROR_DEVICE_LOST) lost_ = true;
    fail_call(result, call);
  }

  /// Throws if any call has found the device lost. Drivers need not say so twice.
  void check_not_lost() const {
    if (lost_) [[unlikely]]
      fail_call(VK_ERROR_DEVICE_LOST, "an earlier call");
  }

  /// Calls one of Vulkan's `vkCreate...` functions, named `call`.
  template <class Info, class Handle>
  Owned<Handle> create(VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*,
                                                 Handle*),
                       typename Owned<Handle>::Destroy destroy, const Info& info, const char* call) {
    Handle object = VK_NULL_HANDLE;
    check(make(handle, &info, nullptr, &object), call);
    return {handle, object, destroy};
  }

  /// Submits under the application's lock, if it has one.
  [[nodiscard]] VkResult submit(VkQueue queue, const VkSubmitInfo& info) const;
  [[nodiscard]] VkDeviceAddress address_of(VkBuffer buffer) const;

  const std::optional<Loan> loan;
  const PhysicalDevice physical;
  std::vector<VkQueue> queues;  ///< Of `physical.queue_family`: from one to `kMaxQueues`.
  VkDevice handle = VK_NULL_HANDLE;
  DeviceFunctions vk;
  const bool labels = false;  ///< Whether dispatches carry debug labels.
  TimelineSlot timeline;
  std::atomic<std::uint64_t> allocations = 0;  ///< Blocks of memory taken from the driver so far.

 private:
  std::atomic<bool> lost_ = false;
};

}  // namespace vkfuse::detail::vulkan
