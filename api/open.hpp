#pragma once

#include <memory>

#include "api/settings.hpp"
#include "backends/vulkan/backend.hpp"

namespace vkfuse::detail {

/// The part of the settings that the Vulkan backend takes.
vulkan::Options vulkan_options(const Settings& settings);

/// The second half of `Device::open`.
Device make_device(std::unique_ptr<Backend> backend, const Settings& settings);

}  // namespace vkfuse::detail
