#include "backends/vulkan/logical_device.hpp"

#include <utility>
#include <vector>

#include "backends/vulkan/layer.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

VkDevice create_device(const Instance& instance, const PhysicalDevice& physical) {
  const Capabilities& wanted = physical.capabilities;
  // Not robustBufferAccess: it slows every access, and kernels are verified to stay inside their buffers.
  auto features = structure<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  features.features.shaderInt64 = static_cast<VkBool32>(wanted.limits.int64);
  features.features.shaderFloat64 = static_cast<VkBool32>(wanted.limits.float64);
  auto features12 =
      structure<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  features12.timelineSemaphore = VK_TRUE;
  features12.bufferDeviceAddress = static_cast<VkBool32>(wanted.limits.device_addresses);

  std::vector<const char*> extensions;
  if (physical.portability_subset) extensions.push_back(kPortabilitySubset);

  const float priority = 0.5F;
  auto queue = structure<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queue.queueFamilyIndex = physical.queue_family;
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;

  auto info = structure<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  chain(info, features12);
  chain(info, features);
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue;
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();

  VkDevice device = VK_NULL_HANDLE;
  const VkResult result = instance.vk.vkCreateDevice(physical.handle, &info, nullptr, &device);
  if (result == VK_ERROR_INITIALIZATION_FAILED) {
    fail(ErrorCode::NoDevice, "the driver cannot open ", physical.info.name, " (vkCreateDevice gave ",
         describe(result), "); choose another device with VKFUSE_DEVICE");
  }
  if (result != VK_SUCCESS) fail_call(result, "vkCreateDevice");
  return device;
}

DeviceFunctions load_functions_or_destroy(const Instance& instance, VkDevice device) {
  try {
    return load_functions(instance.vk.vkGetDeviceProcAddr, device);
  } catch (...) {
    if (const PFN_vkVoidFunction destroy = instance.vk.vkGetDeviceProcAddr(device, "vkDestroyDevice")) {
      reinterpret_cast<PFN_vkDestroyDevice>(destroy)(device, nullptr);
    }
    throw;
  }
}

}  // namespace

LogicalDevice::LogicalDevice(const Instance& instance, PhysicalDevice chosen)
    : physical(std::move(chosen)),
      handle(create_device(instance, physical)),
      vk(load_functions_or_destroy(instance, handle)) {
  vk.vkGetDeviceQueue(handle, physical.queue_family, 0, &queue);
  if (Layer::installed != nullptr) Layer::installed->opened(*this);
}

LogicalDevice::~LogicalDevice() {
  if (const DriverPass pass(std::nothrow); pass.granted()) vk.vkDestroyDevice(handle, nullptr);
}

}  // namespace vkfuse::detail::vulkan
