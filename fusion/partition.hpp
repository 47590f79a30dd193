#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fusion/tasks.hpp"

namespace vkfuse::detail {

/// Tasks that share one kernel.
struct Group {
  std::vector<int> tasks;  ///< In order.
  /// The positions it loops over. In a Row, a task with fewer is computed once for each row.
  std::int64_t extent = 0;
  std::optional<RowGeometry> geometry;  ///< Of a Row.
  /// The task that the loops belong to, if it is a contraction, a routine, or an update of a whole tensor.
  std::optional<int> owner;
};

struct Partition {
  std::vector<Group> groups;  ///< In an order they can run in.
  std::vector<int> group_of;  ///< For each task.
  std::vector<bool> stored;   ///< For each task: it is held, or another group reads it.
  std::vector<Cut> cuts;
};

/// Joins tasks that read each other, or the same memory, wherever one loop nest can serve both.
Partition partition(const Graph& graph, Tasks& tasks, const DeviceLimits& limits, bool fusion);

void verify(const Partition& groups, const Tasks& tasks);

std::string describe(const Partition& groups, const Tasks& tasks);

}  // namespace vkfuse::detail
