#pragma once

#include <functional>

#include "backends/vulkan/physical_device.hpp"
#include "vkfuse/device.hpp"

namespace vkfuse::test {

/// Opens the device under test anew, with whatever `lower` leaves of its capabilities. What depends on a
/// lowered one is lowered with it.
Device lowered_device(const std::function<void(detail::vulkan::Capabilities&)>& lower,
                      const DeviceOptions& options = {});

}  // namespace vkfuse::test
