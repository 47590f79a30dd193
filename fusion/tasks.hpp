#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fusion/cut.hpp"
#include "fusion/results.hpp"

namespace vkfuse::detail {

/// A node that is computed exactly once for each element, with all that is recomputed inside it. Every other
/// node is recomputed wherever it is needed, and never reaches memory.
struct Task {
  /// An element of an input or of another task. `position` is row-major, in terms of the task's own position.
  struct Read {
    int node;
    Index position;
    bool base = false;  ///< It is no element, but the memory that an update or a user's kernel takes.
  };

  int node = 0;
  bool reduces = false;     ///< It is a Row reduction, so it loops over its operand and not its result.
  std::int64_t extent = 0;  ///< The positions it loops over.
  bool held = false;        ///< A result lies in it.
  int size = 0;             ///< Instructions, roughly.
  std::vector<Read> reads;
  /// If nonzero, it is a witness that has joined longer loops, and moves on after this many of their
  /// positions.
  std::int64_t repeat = 0;
  std::optional<CutReason> limit;  ///< The limit that kept it out of its readers, if one did.
};

struct Tasks {
  IndexPool indices;
  std::vector<Task> tasks;   ///< In the order of their nodes.
  std::vector<int> task_of;  ///< For each node; -1 if it has none.
};

/// Pushes indices back from the results, and decides for each node whether it is recomputed or a task.
Tasks choose_tasks(const Graph& graph, std::span<const Result> results, const DeviceLimits& limits,
                   bool fusion);

void verify(const Tasks& tasks, const Graph& graph);

std::string describe(const Tasks& tasks);

}  // namespace vkfuse::detail
