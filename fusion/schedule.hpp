#pragma once

#include "ir/device_limits.hpp"
#include "ir/kernel.hpp"

namespace vkfuse::detail {

/// Completes a kernel's schedule. A Row's geometry has already fixed whatever decides the order of its sums.
Schedule choose_schedule(const Kernel& kernel, const DeviceLimits& limits);

/// A scheduled kernel's work, with that on the parts of a contraction's tiles that lie outside its result.
std::int64_t scheduled_work(const Kernel& kernel);

}  // namespace vkfuse::detail
