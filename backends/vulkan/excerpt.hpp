#pragma once

#include <cstdint>
#include <memory>

#include "backends/vulkan/range_allocator.hpp"
#include "codegen/shader.hpp"

namespace vkfuse::detail::vulkan {

/// Whole words in the middle of a buffer, with no padding around them: a range that the application lends, or
/// a part of another range. Kernels keep strictly inside.
struct Excerpt : Range {
  Buffer borrowed;  ///< Its `block`, if the application lent it.
};

/// The caller has checked the range.
std::unique_ptr<Excerpt> borrow(LogicalDevice& device, VkBuffer buffer, VkBufferUsageFlags usage,
                                std::int64_t offset, std::int64_t size);

/// Null if kernels could not reach exactly these bytes of `whole`.
std::unique_ptr<Excerpt> part_of(Range& whole, std::int64_t offset, std::int64_t size);

/// As far as can be known: two of the application's buffers that are bound to the same memory look apart.
bool share_memory(const Range& a, const Range& b);

/// Whether one descriptor can cover `size` bytes from `offset` on.
bool fits_descriptor(const Capabilities& device, std::int64_t offset, std::int64_t size);

/// How generated kernels get at an excerpt.
Reach reach_of(const Range& range, const Capabilities& device);

/// Whether a descriptor can start where the range does, and cover its padding.
bool is_like_pooled(const Range& range, const Capabilities& device);

}  // namespace vkfuse::detail::vulkan
