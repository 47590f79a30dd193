#include <utility>

#include "fusion/graph.hpp"

namespace vkfuse::detail {
namespace {

// Appends the partial results of `node`, and turns it into their reduction.
void split(Node& node, std::vector<Node>& nodes) {
  const RowGeometry& geometry = node.geometry;
  const auto append_partial = [&](Node partial) {
    // The innermost axis stays innermost, so that both halves read and write whole vectors.
    partial.shape =
        geometry.across ? Shape{geometry.parts(), geometry.rows} : Shape{geometry.rows, geometry.parts()};
    nodes.push_back(std::move(partial));
    return static_cast<int>(nodes.size()) - 1;
  };

  if (is_arg_reduction(node.op)) {
    // The second half compares the parts' best values, and answers with their positions.
    Node best = node;
    best.op = node.op == Op::ArgMax ? Op::Max : Op::Min;
    best.operands.resize(1);
    best.dtype = nodes[node.operands[0]].dtype;
    node.operands = {append_partial(best), append_partial(node)};
  } else {
    node.operands = {append_partial(node)};
  }
  node.attributes = {geometry.across ? 0b01 : 0b10};
}

}  // namespace

Graph split_reductions(Graph graph, const DeviceLimits& limits) {
  const auto reduces = [](const Node& node) { return node.is(OpClass::Reduction); };
  return rewrite(std::move(graph), reduces, [&](Node& node, std::vector<Node>& nodes) {
    while (node.is(OpClass::Reduction)) {
      node.geometry = row_geometry(nodes[node.operands[0]].shape, node.attributes[0], limits);
      // The products of a matrix and a vector are never stored, and runs of single elements load fastest.
      if (nodes[node.operands[0]].transient && node.geometry.together < kLanes) node.geometry.together = 1;
      if (node.geometry.parts() == 1) break;
      split(node, nodes);
    }
  });
}

}  // namespace vkfuse::detail
