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
  /// the first where all `conditions` hold, and the second elsewhere. For a gather, the index and then the
  /// element that it picks.
  absl::InlinedVector<Element, 3> elements;
  absl::InlinedVector<Condition, 2> conditions;
};

/// Pushes coordinates back through one operation. This is all that the planner knows of views.
Accesses accesses(const Graph& graph, const Element& element, IndexPool& pool);

/// The positions that a node's task loops over, but for a reduction's: its own, or those that an update
/// writes.
Shape loop_shape(const Graph& graph, const Node& node);

/// What an operation with loops of its own does at one position of them.
struct Turn {
  absl::InlinedVector<Element, 3> elements;  ///< One for each operand, but an update's first.
  Coordinates target;                        ///< Of an update: the element that it writes.
};

/// That position is variable 0 of `pool`, a contraction's column is variable 1, and the place in a query is
/// variable 2.
Turn turn_of(const Graph& graph, const Node& node, IndexPool& pool);

}  // namespace vkfuse::detail
