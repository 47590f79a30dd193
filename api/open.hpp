#pragma once

#include <memory>

#include "absl/functional/function_ref.h"
#include "api/settings.hpp"
#include "backends/vulkan/backend.hpp"

namespace vkfuse::detail {

/// Opens, or adopts, one Vulkan device. It may be called several times.
using OpenVulkan = absl::FunctionRef<std::unique_ptr<Backend>(const vulkan::Options&)>;

/// The second half of `Device::open`.
Device open_vulkan(OpenVulkan open, const Settings& settings);

/// The candidate schedules that are fastest on the device, from the cache or else by timing them.
DeviceLimits::Tuning autotune(OpenVulkan open, vulkan::Options options);

}  // namespace vkfuse::detail
