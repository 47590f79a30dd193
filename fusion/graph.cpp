#include "fusion/graph.hpp"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

Graph rewrite(Graph graph, absl::FunctionRef<bool(const Node&)> wanted,
              absl::FunctionRef<void(Node& node, std::vector<Node>& nodes)> change) {
  const auto changes = static_cast<std::size_t>(std::ranges::count_if(graph.nodes, wanted));
  if (changes == 0) return graph;
  std::vector<Node> nodes;
  std::vector<int> moved;
  nodes.reserve(graph.nodes.size() + (3 * changes));
  moved.reserve(graph.nodes.size());
  for (Node& node : graph.nodes) {
    for (int& operand : node.operands) operand = moved[operand];
    if (wanted(node)) change(node, nodes);
    moved.push_back(static_cast<int>(nodes.size()));
    nodes.push_back(std::move(node));
  }
  for (Graph::Held& held : graph.held) held.node = moved[held.node];
  graph.nodes = std::move(nodes);
  return graph;
}

int add_helper(std::vector<Node>& nodes, const Node& owner, Op op, const Shape& shape,
               const absl::InlinedVector<int, 3>& operands,
               const absl::InlinedVector<std::int64_t, 4>& attributes) {
  nodes.push_back({.op = op,
                   .dtype = nodes[operands[0]].dtype,
                   .shape = shape,
                   .operands = operands,
                   .attributes = attributes,
                   .slot = owner.slot});
  return static_cast<int>(nodes.size()) - 1;
}

int base_of(std::span<const Node> nodes, const Node& update) {
  int id = update.operands[0];
  while (nodes[id].op == Op::Reshape) id = nodes[id].operands[0];
  return id;
}

std::vector<bool> find_epilogues(const Graph& graph) {
  std::vector<bool> epilogues;
  epilogues.reserve(graph.nodes.size());
  for (const Node& node : graph.nodes) {
    const bool in_step =
        node.is(OpClass::Elementwise) || node.is(OpClass::Comparison) || node.op == Op::Reshape;
    const auto follows = [&](int id) { return epilogues[id] && graph.nodes[id].size() == node.size(); };
    epilogues.push_back(node.is(OpClass::Contraction) ||
                        (in_step && std::ranges::any_of(node.operands, follows)));
  }
  return epilogues;
}

void verify(const Graph& graph) {
  std::vector<bool> needed(graph.nodes.size());
  for (const Graph::Held& held : graph.held) needed[held.node] = true;
  for (int id = static_cast<int>(graph.nodes.size()) - 1; id >= 0; --id) {
    const Node& node = graph.nodes[id];
    ensure(needed[id], "no node is dead");
    for (const int operand : node.operands) {
      ensure(operand >= 0 && operand < id, "operands precede their use");
      needed[operand] = true;
    }
    if (!node.is(OpClass::Reduction)) continue;
    const RowGeometry& geometry = node.geometry;
    ensure(geometry.elements() == graph.nodes[node.operands[0]].size() &&
               geometry.rows * geometry.parts() == node.size(),
           "a reduction's geometry matches its shapes");
  }
}

std::string describe(const Node& node) {
  if (node.kind == Node::Kind::Input) return cat("input", node.slot, " ", node.dtype, node.shape);
  if (node.kind == Node::Kind::Scalar) return cat("scalar", node.slot, " ", node.dtype);
  const char* partial = node.geometry.parts() > 1 ? "partial " : "";
  return cat("%", node.slot, " = ", partial, info(node.op).name, " ", node.dtype, node.shape);
}

std::string describe(const Graph& graph) {
  std::string text;
  for (std::size_t id = 0; id < graph.nodes.size(); ++id) {
    const Node& node = graph.nodes[id];
    append(text, "  n", id, ": ", describe(node));
    for (const int operand : node.operands) append(text, " n", operand);
    if (!node.attributes.empty()) append(text, " {", absl::StrJoin(node.attributes, ", "), "}");
    text += "\n";
  }
  for (const Graph::Held& held : graph.held) append(text, "  %", held.operation, " is n", held.node, "\n");
  return text;
}

}  // namespace vkfuse::detail
