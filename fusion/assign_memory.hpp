#pragma once

#include <span>
#include <vector>

#include "fusion/execution_plan.hpp"
#include "fusion/results.hpp"

namespace vkfuse::detail {

/// Gives each stored value a buffer: one that dies in the same kernel, one that died earlier, or a new one.
/// An update takes its base's buffer, or where that is still needed, gets a kernel before it that copies the
/// base.
ExecutionPlan assign_memory(const Graph& graph, std::span<const Result> results, std::vector<Kernel> kernels,
                            std::vector<Cut> cuts);

}  // namespace vkfuse::detail
