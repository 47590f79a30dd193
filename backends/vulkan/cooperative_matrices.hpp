#pragma once

// VK_KHR_cooperative_matrix. With headers or a compiler from before it, no device has it.

#include <cstdint>
#include <memory>
#include <vector>

#include "backends/vulkan/instance.hpp"
#include "ir/device_limits.hpp"

namespace vkfuse::detail::vulkan {

/// The largest of the shapes that the device reports which our schedule can use.
DeviceLimits::CooperativeMatrix find_cooperative_matrix(const Instance& instance, VkPhysicalDevice device,
                                                        const std::vector<VkExtensionProperties>& extensions,
                                                        std::uint32_t subgroup_size);

/// Asks for all that the schedule needs. The result must live until the device has been created.
std::shared_ptr<void> enable_cooperative_matrices(VkPhysicalDeviceVulkan12Features& features,
                                                  std::vector<const char*>& extensions);

}  // namespace vkfuse::detail::vulkan
