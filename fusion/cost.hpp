#pragma once

// What pays, in units of one addition. What may fuse is decided elsewhere, and never looks at these.

namespace vkfuse::detail {

inline constexpr int kLoadCost = 8;
/// Writing a value and bringing it back into the cache for a later kernel.
inline constexpr int kStoreCost = 48;

/// The most instructions in one kernel: drivers compile in more than linear time, and run out of registers.
inline constexpr int kMaxKernelSize = 160;

}  // namespace vkfuse::detail
