#pragma once

#ifndef VK_NO_PROTOTYPES
#define VK_NO_PROTOTYPES
#endif
#include <vulkan/vulkan_core.h>

#include <string>
#include <utility>

#include "backends/vulkan/exit_guard.hpp"

// Vulkan is reached only through these tables, so nothing links against it and tests can replace any call.

#define VKFUSE_INSTANCE_FUNCTIONS(X)      \
  X(vkCreateDevice)                       \
  X(vkEnumerateDeviceExtensionProperties) \
  X(vkEnumeratePhysicalDevices)           \
  X(vkGetDeviceProcAddr)                  \
  X(vkGetPhysicalDeviceFeatures2)         \
  X(vkGetPhysicalDeviceMemoryProperties)  \
  X(vkGetPhysicalDeviceProperties)        \
  X(vkGetPhysicalDeviceProperties2)       \
  X(vkGetPhysicalDeviceQueueFamilyProperties)

#define VKFUSE_DEVICE_FUNCTIONS(X)  \
  X(vkAllocateCommandBuffers)       \
  X(vkAllocateDescriptorSets)       \
  X(vkAllocateMemory)               \
  X(vkBeginCommandBuffer)           \
  X(vkBindBufferMemory)             \
  X(vkCmdBindDescriptorSets)        \
  X(vkCmdBindPipeline)              \
  X(vkCmdCopyBuffer)                \
  X(vkCmdDispatch)                  \
  X(vkCmdFillBuffer)                \
  X(vkCmdPipelineBarrier)           \
  X(vkCmdPushConstants)             \
  X(vkCmdResetQueryPool)            \
  X(vkCmdWriteTimestamp)            \
  X(vkCreateBuffer)                 \
  X(vkCreateCommandPool)            \
  X(vkCreateComputePipelines)       \
  X(vkCreateDescriptorPool)         \
  X(vkCreateDescriptorSetLayout)    \
  X(vkCreatePipelineLayout)         \
  X(vkCreateQueryPool)              \
  X(vkCreateSemaphore)              \
  X(vkCreateShaderModule)           \
  X(vkDestroyBuffer)                \
  X(vkDestroyCommandPool)           \
  X(vkDestroyDescriptorPool)        \
  X(vkDestroyDescriptorSetLayout)   \
  X(vkDestroyDevice)                \
  X(vkDestroyPipeline)              \
  X(vkDestroyPipelineLayout)        \
  X(vkDestroyQueryPool)             \
  X(vkDestroySemaphore)             \
  X(vkDestroyShaderModule)          \
  X(vkEndCommandBuffer)             \
  X(vkFlushMappedMemoryRanges)      \
  X(vkFreeMemory)                   \
  X(vkGetBufferMemoryRequirements)  \
  X(vkGetDeviceQueue)               \
  X(vkGetQueryPoolResults)          \
  X(vkGetSemaphoreCounterValue)     \
  X(vkInvalidateMappedMemoryRanges) \
  X(vkMapMemory)                    \
  X(vkQueueSubmit)                  \
  X(vkResetCommandPool)             \
  X(vkResetDescriptorPool)          \
  X(vkUpdateDescriptorSets)         \
  X(vkWaitSemaphores)

// Null unless their feature is enabled.
#define VKFUSE_OPTIONAL_DEVICE_FUNCTIONS(X) \
  X(vkCmdBeginDebugUtilsLabelEXT)           \
  X(vkCmdEndDebugUtilsLabelEXT)             \
  X(vkGetBufferDeviceAddress)

namespace vkfuse::detail::vulkan {

// NOLINTBEGIN(readability-identifier-naming): Vulkan's own names
#define VKFUSE_DECLARE(name) PFN_##name name = nullptr;
struct InstanceFunctions {
  VKFUSE_INSTANCE_FUNCTIONS(VKFUSE_DECLARE)
};
struct DeviceFunctions {
  VKFUSE_DEVICE_FUNCTIONS(VKFUSE_DECLARE)
  VKFUSE_OPTIONAL_DEVICE_FUNCTIONS(VKFUSE_DECLARE)
};
#undef VKFUSE_DECLARE
// NOLINTEND(readability-identifier-naming)

InstanceFunctions load_functions(PFN_vkGetInstanceProcAddr find, VkInstance owner);
DeviceFunctions load_functions(PFN_vkGetDeviceProcAddr find, VkDevice owner);

/// Such as "VK_ERROR_DEVICE_LOST".
std::string describe(VkResult result);

bool is_out_of_memory(VkResult result);

/// Throws the `Error` that stands for the failure of `call`.
[[noreturn]] void fail_call(VkResult result, const char* call);

/// A zeroed Vulkan structure with its `sType` set.
template <class Structure>
Structure structure(VkStructureType type) {
  Structure result{};
  result.sType = type;
  return result;
}

/// Puts `link` into the `pNext` chain of `head`.
template <class Head, class Link>
void chain(Head& head, Link& link) {
  link.pNext = const_cast<void*>(static_cast<const void*>(head.pNext));
  head.pNext = &link;
}

/// The sole owner of an object of a device.
template <class Handle>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, Handle handle, Destroy destroy)
      : device_(device), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { swap(other); }
  Owned& operator=(Owned&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Owned() {
    if (destroy_ == nullptr) return;
    if (const DriverPass pass(std::nothrow); pass.granted()) destroy_(device_, handle_, nullptr);
  }

  [[nodiscard]] Handle get() const { return handle_; }

 private:
  void swap(Owned& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
  }

  VkDevice device_ = VK_NULL_HANDLE;
  Handle handle_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

}  // namespace vkfuse::detail::vulkan
