#pragma once

// What pays, in units of one addition. What may fuse is decided elsewhere, and never looks at these.

#include <vector>

#include "fusion/graph.hpp"

namespace vkfuse::detail {

inline constexpr int kLoadCost = 8;
/// Writing a value and bringing it back into the cache for a later kernel.
inline constexpr int kStoreCost = 48;

/// The most instructions in one kernel: drivers compile in more than linear time, and run out of registers.
inline constexpr int kMaxKernelSize = 160;
/// The most in a contraction's two prologues, which its inner loop has many copies of.
inline constexpr int kMaxPrologueSize = 12;

/// For each node, the cost of one element, if all that is not `in_memory` under it is recomputed.
std::vector<double> estimate_costs(const Graph& graph, const std::vector<bool>& in_memory);

/// Whether an operation itself is cheap enough to repeat for each tile of a contraction.
bool suits_prologue(const Graph& graph, const Node& node);

}  // namespace vkfuse::detail
