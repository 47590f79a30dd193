#include "backends/vulkan/adoption.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "backends/vulkan/logical_device.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

using vkfuse::vulkan::Context;

void require(const char* name, bool given, const char* what) {
  if (!given) fail(ErrorCode::InvalidArgument, name, ": ", what, " is null");
}

Instance borrow_instance(const char* name, PFN_vkGetInstanceProcAddr find, VkInstance instance,
                         VkPhysicalDevice device) {
  require(name, find != nullptr, "get_instance_proc_addr");
  require(name, instance != VK_NULL_HANDLE, "instance");
  require(name, device != VK_NULL_HANDLE, "physical_device");
  return {instance, load_functions(find, instance)};
}

template <class Structure>
const Structure* find_in_chain(const VkDeviceCreateInfo& info, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(info.pNext);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const Structure*>(link);
}

// Vulkan has two ways to enable each.
FeatureSet enabled_features(const VkDeviceCreateInfo& info) {
  const auto* const features2 =
      find_in_chain<VkPhysicalDeviceFeatures2>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  const auto* const core = features2 != nullptr ? &features2->features : info.pEnabledFeatures;
  const auto* const v12 = find_in_chain<VkPhysicalDeviceVulkan12Features>(
      info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  const auto* const timeline = find_in_chain<VkPhysicalDeviceTimelineSemaphoreFeatures>(
      info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES);
  const auto* const addresses = find_in_chain<VkPhysicalDeviceBufferDeviceAddressFeatures>(
      info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES);
  return {.timeline_semaphores = (v12 != nullptr && v12->timelineSemaphore == VK_TRUE) ||
                                 (timeline != nullptr && timeline->timelineSemaphore == VK_TRUE),
          .int64 = core != nullptr && core->shaderInt64 == VK_TRUE,
          .float64 = core != nullptr && core->shaderFloat64 == VK_TRUE,
          .device_addresses = (v12 != nullptr && v12->bufferDeviceAddress == VK_TRUE) ||
                              (addresses != nullptr && addresses->bufferDeviceAddress == VK_TRUE)};
}

void check_queues(const Context& context, const PhysicalDevice& physical) {
  const std::uint32_t family = context.queue_family;
  if (family >= physical.families.size() ||
      (physical.families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) {
    fail(ErrorCode::InvalidArgument, "adopt: ", physical.info.name, " has no queue family ", family,
         " that can compute; family ", physical.queue_family, " can");
  }
  const std::span created(context.create_info->pQueueCreateInfos, context.create_info->queueCreateInfoCount);
  if (!created.empty() &&
      std::ranges::count(created, family, &VkDeviceQueueCreateInfo::queueFamilyIndex) == 0) {
    fail(ErrorCode::InvalidArgument, "adopt: the device was created with no queue of family ", family);
  }
  if (context.queues.empty()) fail(ErrorCode::InvalidArgument, "adopt: queues is empty; give at least one");
  for (VkQueue queue : context.queues) {
    require("adopt", queue != VK_NULL_HANDLE, "one of the queues");
    if (std::ranges::count(context.queues, queue) > 1) {
      fail(ErrorCode::InvalidArgument, "adopt: one queue is given twice");
    }
  }
  if (static_cast<bool>(context.lock_queue) != static_cast<bool>(context.unlock_queue)) {
    fail(ErrorCode::InvalidArgument, "adopt: give both lock_queue and unlock_queue, or neither");
  }
}

}  // namespace

std::unique_ptr<Backend> adopt(const Context& context, const Options& options) {
  const DriverPass pass;
  const Instance instance =
      borrow_instance("adopt", context.get_instance_proc_addr, context.instance, context.physical_device);
  require("adopt", context.device != VK_NULL_HANDLE, "device");
  require("adopt", context.create_info != nullptr, "create_info");
  const FeatureSet enabled = enabled_features(*context.create_info);
  if (!enabled.timeline_semaphores) {
    fail(ErrorCode::Unsupported,
         "adopt: the device was created without timelineSemaphore; see vulkan::wanted_features");
  }
  if ((context.tensor_usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0 && !enabled.device_addresses) {
    fail(ErrorCode::InvalidArgument,
         "adopt: tensor_usage asks for device addresses, but bufferDeviceAddress is not enabled");
  }
  PhysicalDevice physical = examine_device(instance, context.physical_device, enabled);
  check_queues(context, physical);
  physical.queue_family = context.queue_family;
  physical.capabilities = emulated(physical.capabilities, options.emulate);
  physical.capabilities.limits.tuning = options.tuning;
  log(LogLevel::Info, cat("adopting ", physical.info.name, ", driver ", physical.info.driver));
  Loan loan{.device = context.device,
            .queues = context.queues,
            .lock_queue = context.lock_queue,
            .unlock_queue = context.unlock_queue,
            .tensor_usage = context.tensor_usage,
            .owner = context.owner};
  return make_backend(std::make_unique<LogicalDevice>(instance, std::move(physical), std::move(loan)),
                      options);
}

vkfuse::vulkan::Features wanted_features(PFN_vkGetInstanceProcAddr find, VkInstance instance,
                                         VkPhysicalDevice device) {
  const DriverPass pass;
  return features_for(examine_device(borrow_instance("wanted_features", find, instance, device), device));
}

}  // namespace vkfuse::detail::vulkan
