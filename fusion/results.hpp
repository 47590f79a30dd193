#pragma once

#include <vector>

#include "fusion/graph.hpp"

namespace vkfuse::detail {

/// A held result, as strides over an input's storage or over a node that is stored densely.
struct Result {
  int operation;
  int node;
  Layout layout;
};

/// Decides what to store for the held results. A held view of something that is in memory anyway is free.
std::vector<Result> locate_results(const Graph& graph, bool fusion);

}  // namespace vkfuse::detail
