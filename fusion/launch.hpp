#pragma once

// A user's kernel in a plan. Its `Launch` and its live `Output`s are tasks of one group, which nothing joins.

#include <vector>

#include "fusion/partition.hpp"
#include "ir/kernel.hpp"

namespace vkfuse::detail {

/// Whether a node is an `Argument` whose value must lie densely in memory.
bool binds_its_operand(const Node& node);

/// The nodes that must be complete before a `Launch` or an `Output` is.
std::vector<int> needed_whole(const Graph& graph, const Node& node);

/// As `lower`, for the group of a `Launch`.
Kernel lower_launch(const Graph& graph, const Tasks& tasks, const Group& group);

}  // namespace vkfuse::detail
