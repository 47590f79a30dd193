#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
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
  /// Of a call of the user's code. A function's operands are its arguments; a kernel's are `Argument` nodes,
  /// each with its value as its only operand.
  const CustomProgram* program = nullptr;

  int storage = 0;  ///< Of an input.
  Layout layout;
  /// Of a reduction or a contraction. If it has several parts, the node holds one result for each.
  RowGeometry geometry;
  bool stored = false;     ///< An update needs it in memory.
  bool transient = false;  ///< It is part of one operation, so it stays out of memory even with fusion off.

  [[nodiscard]] bool is(OpClass op_class) const {
    return kind == Kind::Operation && info(op).op_class == op_class;
  }
  [[nodiscard]] std::int64_t size() const { return element_count(shape); }
  /// Whether it is a reduction that can become a few elementwise instructions.
  [[nodiscard]] bool unrolls() const {
    return is(OpClass::Reduction) && !is_arg_reduction(op) && geometry.columns <= kMaxUnrolledColumns;
  }
  /// Whether it cannot be computed element by element inside another operation's loops.
  [[nodiscard]] bool has_own_loops() const {
    return (is(OpClass::Reduction) && !unrolls()) || is(OpClass::Update) || is(OpClass::Contraction) ||
           is(OpClass::Routine) || is(OpClass::Custom);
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

/// Calls `change` on each node that is `wanted`, in order. It may append to `nodes`, which holds the new
/// graph so far.
Graph rewrite(Graph graph, absl::FunctionRef<bool(const Node&)> wanted,
              absl::FunctionRef<void(Node& node, std::vector<Node>& nodes)> change);

/// Appends an operation that serves the same operation of the trace as `owner`, and returns its number.
int add_helper(std::vector<Node>& nodes, const Node& owner, Op op, const Shape& shape,
               const absl::InlinedVector<int, 3>& operands,
               const absl::InlinedVector<std::int64_t, 4>& attributes = {});

/// The node whose memory an update writes into, or that an `Argument` binds: its first operand, under any
/// reshapes.
int base_of(std::span<const Node> nodes, const Node& update);

/// For each node, whether it is a contraction or could be part of one's epilogue.
std::vector<bool> find_epilogues(const Graph& graph);

/// Drops the operations that no held result needs, and merges those that compute the same value.
Graph simplify(const Trace& trace);

/// Turns a convolution into a product with a windowed operand, and fits attention to the device's bindings.
Graph expand_layers(Graph graph, const DeviceLimits& limits);

/// Turns a product with a vector into a reduction, and splits a long contraction into parts and their sum.
Graph shape_contractions(Graph graph, const DeviceLimits& limits);

/// Gives each update a dense base, and values that do not read it; and a user's kernel dense buffers.
Graph prepare_updates(Graph graph);

/// Gives each reduction its geometry, and splits a long one into partial results and their reduction.
Graph split_reductions(Graph graph, const DeviceLimits& limits);

void verify(const Graph& graph);

/// Such as "%3 = sum float32[4, 1]".
std::string describe(const Node& node);
std::string describe(const Graph& graph);

}  // namespace vkfuse::detail
