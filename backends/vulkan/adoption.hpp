#pragma once

#include <memory>

#include "backends/vulkan/backend.hpp"
#include "vkfuse/vulkan.hpp"

namespace vkfuse::detail::vulkan {

/// `open`, on the application's device. Ignores `options.name`.
std::unique_ptr<Backend> adopt(const vkfuse::vulkan::Context& context, const Options& options);

/// `vkfuse::vulkan::wanted_features`.
vkfuse::vulkan::Features wanted_features(PFN_vkGetInstanceProcAddr find, VkInstance instance,
                                         VkPhysicalDevice device);

}  // namespace vkfuse::detail::vulkan
