#pragma once

#include <vector>

#include "ir/kernel.hpp"

namespace vkfuse::detail {

/// When an instruction is computed.
struct Placement {
  int phase = 0;            ///< The reductions on its longest path: it can be computed from this pass on.
  bool per_column = false;  ///< It varies along a row.
  int first_pass = -1;      ///< Of one that does: the first pass that needs it.
  bool reused = false;      ///< A later pass needs it too, and so keeps it or computes it again.
};

/// A Row kernel as passes over its row. Pass `k` feeds the reductions of phase `k` + 1.
struct Passes {
  std::vector<Placement> instructions;
  int count = 0;
  /// The pass that makes every store for each column, or -1. It is the last, so that no load follows a store.
  int storing = -1;
};

Passes place(const Kernel& kernel);

}  // namespace vkfuse::detail
