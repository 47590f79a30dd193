#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "fusion/row_geometry.hpp"
#include "ir/trace.hpp"

namespace vkfuse::detail {

/// A value of the program being planned.
struct Node {
  enum class Kind : std::uint8_t { Input, Scalar, Operation };

  Kind kind = Kind::Operation;
  Op op = Op::Copy;
  DType dtype = DType::Bool;
  Shape shape;
  absl::InlinedVector<int, 3> operands;
  absl::InlinedVector<std::int64_t, 4> attributes;
  int slot = 0;  ///< In the trace, among those of its kind.

  int storage = 0;  ///< Of an input.
  Layout layout;
  RowGeometry geometry;  ///< Of a reduction. If it has several parts, the node holds one result for each.

  [[nodiscard]] bool is(OpClass op_class) const {
    return kind == Kind::Operation && info(op).op_class == op_class;
  }
  [[nodiscard]] std::int64_t size() const { return element_count(shape); }
  /// Whether it is a reduction that can become a few elementwise instructions.
  [[nodiscard]] bool unrolls() const {
    return is(OpClass::Reduction) && !is_arg_reduction(op) && geometry.columns <= kMaxUnrolledColumns;
  }
};

/// The live part of a trace. Operands come before the nodes that use them.
struct Graph {
  struct Held {
    int operation;  ///< In the trace.
    int node;
  };

  std::vector<Node> nodes;
  std::vector<Held> held;
  std::vector<StorageDescription> storages;

  /// Names the memory that a node is read from: an input's storage, or a number of its own after those.
  [[nodiscard]] int source(int node) const {
    return nodes[node].kind == Node::Kind::Input ? nodes[node].storage
                                                 : static_cast<int>(storages.size()) + node;
  }
};

/// Drops the operations that no held result needs, and merges those that compute the same value.
Graph simplify(const Trace& trace);

/// Gives each reduction its geometry, and splits a long one into partial results and their reduction.
Graph split_reductions(Graph graph, const DeviceLimits& limits);

void verify(const Graph& graph);

/// Such as "%3 = sum float32[4, 1]".
std::string describe(const Node& node);
std::string describe(const Graph& graph);

}  // namespace vkfuse::detail
