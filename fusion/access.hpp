#pragma once

#include "fusion/graph.hpp"
#include "ir/index.hpp"

namespace vkfuse::detail {

/// One element of one node.
struct Element {
  int node;
  Coordinates coordinates;

  friend bool operator==(const Element&, const Element&) = default;
  template <class H>
  friend H AbslHashValue(H h, const Element& element) {  // NOLINT(readability-identifier-naming)
    return H::combine(std::move(h), element.node, element.coordinates);
  }
};

/// The elements that one element of an operation is made from.
struct Accesses {
  /// True when 0 <= `index` < `bound`.
  struct Condition {
    Index index;
    std::int64_t bound;
  };

  /// For an unrolled reduction, its whole row. For a join, one if it is always that one, and otherwise two:
  /// the first where all `conditions` hold, and the second elsewhere.
  absl::InlinedVector<Element, 3> elements;
  absl::InlinedVector<Condition, 2> conditions;
};

/// Pushes coordinates back through one operation. This is all that the planner knows of views.
Accesses accesses(const Graph& graph, const Element& element, IndexPool& pool);

}  // namespace vkfuse::detail
