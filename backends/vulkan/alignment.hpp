#pragma once

#include <cstdint>

#include "ir/shape.hpp"

namespace vkfuse::detail::vulkan {

/// Of every offset and size in device memory. It is the most that Vulkan lets a device ask for, whether for a
/// storage binding, a uniform binding or a flush, so one layout suits them all.
inline constexpr std::int64_t kAlignment = 256;

/// The least that a kernel or a fill can touch.
inline constexpr std::int64_t kWordBytes = 4;

constexpr std::int64_t round_down(std::int64_t value, std::int64_t unit) { return value / unit * unit; }

}  // namespace vkfuse::detail::vulkan
