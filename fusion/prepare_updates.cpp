#include <utility>

#include "absl/container/flat_hash_set.h"
#include "fusion/launch.hpp"

namespace vkfuse::detail {
namespace {

bool is_input(const Node& node) { return node.kind == Node::Kind::Input; }

// Whether a kernel that computes `root` might load from the memory of `base`.
bool may_read(std::span<const Node> nodes, int root, int base) {
  std::vector<int> stack = {root};
  absl::flat_hash_set<int> seen;
  while (!stack.empty()) {
    const int id = stack.back();
    stack.pop_back();
    const Node& node = nodes[id];
    if (id == base || (is_input(node) && is_input(nodes[base]) && node.storage == nodes[base].storage))
      return true;
    if (node.stored || node.has_own_loops() || !seen.insert(id).second) continue;
    stack.insert(stack.end(), node.operands.begin(), node.operands.end());
  }
  return false;
}

// Puts an operand in memory of its own.
void store(std::vector<Node>& nodes, const Node& update, int& operand) {
  if (nodes[operand].kind != Node::Kind::Operation || nodes[operand].op == Op::Reshape) {
    operand = add_helper(nodes, update, Op::Copy, Shape(nodes[operand].shape), {operand});
  }
  nodes[operand].stored = true;
}

}  // namespace

Graph prepare_updates(Graph graph) {
  const auto takes_memory = [](const Node& node) {
    return node.is(OpClass::Update) || binds_its_operand(node);
  };
  return rewrite(std::move(graph), takes_memory, [](Node& node, std::vector<Node>& nodes) {
    Node& first = nodes[base_of(nodes, node)];
    if (first.kind == Node::Kind::Operation) {
      first.stored = true;
    } else if (!is_input(first) || first.layout.offset != 0 || !is_contiguous(first.shape, first.layout)) {
      store(nodes, node, node.operands[0]);
    }
    // A kernel that read the base could not write into it. Storing the values costs less than copying that.
    const int base = base_of(nodes, node);
    for (int& operand : std::span(node.operands).subspan(1)) {
      if (operand != base && may_read(nodes, operand, base)) store(nodes, node, operand);
    }
  });
}

}  // namespace vkfuse::detail
