#include "fusion/cost.hpp"

#include <algorithm>

namespace vkfuse::detail {

std::vector<double> estimate_costs(const Graph& graph, const std::vector<bool>& in_memory) {
  constexpr int kNone = -1;
  std::vector<double> costs(graph.nodes.size());
  // The node whose element all of a node's loads are of. Operands that have the same one share that load.
  std::vector<int> loaded(graph.nodes.size(), kNone);
  for (int id = 0; id < std::ssize(costs); ++id) {
    const Node& node = graph.nodes[id];
    if (in_memory[id]) {
      costs[id] = kLoadCost;
      loaded[id] = id;
    } else if (node.kind == Node::Kind::Operation) {
      const bool in_step = node.is(OpClass::Elementwise) || node.is(OpClass::Comparison);
      double cost = info(node.op).cost;
      for (const int* operand = node.operands.begin(); operand != node.operands.end(); ++operand) {
        if (std::find(node.operands.begin(), operand, *operand) != operand) continue;
        cost += costs[*operand];
        if (loaded[*operand] == kNone) continue;
        if (loaded[*operand] == loaded[id]) cost -= kLoadCost;
        loaded[id] =
            in_step && (loaded[id] == kNone || loaded[id] == loaded[*operand]) ? loaded[*operand] : id;
      }
      if (node.unrolls()) cost *= static_cast<double>(node.geometry.columns);
      costs[id] = std::min(cost, 1e9);
    }
  }
  return costs;
}

bool suits_prologue(const Graph& graph, const Node& node) {
  const auto any_operand = [&](auto test) {
    return std::ranges::any_of(node.operands, [&](int id) { return test(graph.nodes[id]); });
  };
  const auto is_single = [](const Node& operand) { return operand.size() == 1; };
  switch (node.op) {
    case Op::Copy:
    case Op::Cast:
    case Op::Bitcast:
    case Op::Negative:
    case Op::Iota: return true;
    case Op::Add:
    case Op::Subtract: return any_operand(is_single);
    case Op::Divide: return is_single(graph.nodes[node.operands[1]]);
    // Quantized weights are a cast with a scale for each row or block.
    case Op::Multiply: return any_operand([&](const Node& x) { return is_single(x) || x.op == Op::Cast; });
    default: return node.is(OpClass::View) || node.is(OpClass::Join);
  }
}

}  // namespace vkfuse::detail
