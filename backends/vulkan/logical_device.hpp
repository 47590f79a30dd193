#pragma once

#include <atomic>
#include <cstdint>

#include "backends/vulkan/functions.hpp"
#include "backends/vulkan/physical_device.hpp"

namespace vkfuse::detail::vulkan {

/// An open Vulkan device with one queue, and just the features in `physical.capabilities`.
class LogicalDevice {
 public:
  LogicalDevice(const Instance& instance, PhysicalDevice chosen);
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

  const PhysicalDevice physical;
  VkDevice handle = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  DeviceFunctions vk;
  std::atomic<std::uint64_t> allocations = 0;  ///< Blocks of memory taken from the driver so far.

 private:
  std::atomic<bool> lost_ = false;
};

}  // namespace vkfuse::detail::vulkan
