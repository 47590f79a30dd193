#include "backends/vulkan/logical_device.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "backends/vulkan/cooperative_matrices.hpp"
#include "backends/vulkan/layer.hpp"
#include "backends/vulkan/serial.hpp"
#include "ir/diagnostics.hpp"
#include "vkfuse/vulkan.hpp"

namespace vkfuse::detail::vulkan {
namespace {

// All of one family, so that no buffer ever has to change hands.
std::uint32_t queue_count(const PhysicalDevice& physical) {
  return std::min<std::uint32_t>(physical.families[physical.queue_family].queueCount, kMaxQueues);
}

VkDevice create_device(const Instance& instance, const PhysicalDevice& physical) {
  vkfuse::vulkan::Features wanted = features_for(physical);
  const std::shared_ptr<void> more = physical.capabilities.limits.cooperative.share() != 0
                                         ? enable_cooperative_matrices(wanted.vulkan12, wanted.extensions)
                                         : nullptr;

  std::array<float, kMaxQueues> priorities{};
  priorities.fill(0.5F);
  auto queue = structure<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queue.queueFamilyIndex = physical.queue_family;
  queue.queueCount = queue_count(physical);
  queue.pQueuePriorities = priorities.data();

  auto info = structure<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.pNext = &wanted.vulkan12;
  info.pEnabledFeatures = &wanted.core;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue;
  info.enabledExtensionCount = static_cast<std::uint32_t>(wanted.extensions.size());
  info.ppEnabledExtensionNames = wanted.extensions.data();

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
      queues(queue_count(physical)),
      handle(create_device(instance, physical)),
      vk(load_functions_or_destroy(instance, handle)),
      labels(instance.debug_utils && vk.vkCmdBeginDebugUtilsLabelEXT != nullptr &&
             vk.vkCmdEndDebugUtilsLabelEXT != nullptr) {
  for (std::uint32_t index = 0; index < queues.size(); ++index) {
    vk.vkGetDeviceQueue(handle, physical.queue_family, index, &queues[index]);
  }
  if (Layer::installed != nullptr) Layer::installed->opened(*this);
}

LogicalDevice::LogicalDevice(const Instance& instance, PhysicalDevice chosen, Loan terms)
    : loan(terms),
      physical(std::move(chosen)),
      queues(std::move(terms.queues)),
      handle(terms.device),
      vk(load_functions(instance.vk.vkGetDeviceProcAddr, handle)) {
  queues.resize(std::min(queues.size(), kMaxQueues));
  if (Layer::installed != nullptr) Layer::installed->opened(*this);
}

LogicalDevice::~LogicalDevice() {
  const DriverPass pass(std::nothrow);
  if (!pass.granted()) return;
  if (Layer::installed != nullptr) Layer::installed->closing(*this);
  if (!loan) vk.vkDestroyDevice(handle, nullptr);
}

VkResult LogicalDevice::submit(VkQueue queue, const VkSubmitInfo& info) const {
  if (!loan || !loan->lock_queue) return vk.vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE);
  loan->lock_queue(queue);
  const absl::Cleanup unlock = [&] { loan->unlock_queue(queue); };
  return vk.vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE);
}

VkDeviceAddress LogicalDevice::address_of(VkBuffer buffer) const {
  auto info = structure<VkBufferDeviceAddressInfo>(VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO);
  info.buffer = buffer;
  return vk.vkGetBufferDeviceAddress(handle, &info);
}

}  // namespace vkfuse::detail::vulkan
