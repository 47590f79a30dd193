#pragma once

#include <vector>

#include "fusion/partition.hpp"

namespace vkfuse::detail {

/// Turns each group into a kernel. Its bindings name `Graph::source`s until memory is assigned.
std::vector<Kernel> lower(const Graph& graph, Tasks& tasks, const Partition& groups);

}  // namespace vkfuse::detail
