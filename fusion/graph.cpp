#include "fusion/graph.hpp"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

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
