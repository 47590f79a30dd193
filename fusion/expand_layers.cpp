#include <algorithm>
#include <utility>

#include "fusion/graph.hpp"
#include "ir/sweep.hpp"

namespace vkfuse::detail {
namespace {

using Attributes = absl::InlinedVector<std::int64_t, 4>;

// Views and pads of one operand, which are only ever index arithmetic in the kernel of `owner`.
class Chain {
 public:
  Chain(std::vector<Node>& nodes, const Node& owner, int start)
      : nodes_(&nodes), owner_(&owner), id_(start) {}

  [[nodiscard]] int id() const { return id_; }
  [[nodiscard]] Shape shape() const { return (*nodes_)[id_].shape; }

  Chain& then(Op op, const Shape& shape, const Attributes& attributes = {}) {
    id_ = add_helper(*nodes_, *owner_, op, shape, {id_}, attributes);
    if (op == Op::Pad) nodes_->back().operands.push_back(owner_->operands[2]);
    nodes_->back().transient = true;
    return *this;
  }

 private:
  std::vector<Node>* nodes_;
  const Node* owner_;
  int id_;
};

// For each image and group, the kernels are a matrix's rows, and each result's window is another's column.
void expand_convolution(Node& node, std::vector<Node>& nodes) {
  const Shape x = nodes[node.operands[0]].shape;
  const Shape weight = nodes[node.operands[1]].shape;
  const Shape& y = node.shape;
  const Sweep down = Sweep::of(node.attributes, 0);
  const Sweep across = Sweep::of(node.attributes, 1);

  Chain windows(nodes, node, node.operands[0]);
  if (down.spacing > 1 || across.spacing > 1) {
    windows.then(Op::Reshape, {x[0], x[1], x[2], 1, x[3], 1})
        .then(Op::Pad, {x[0], x[1], x[2], down.spacing, x[3], across.spacing}, Attributes(6, 0))
        .then(Op::Reshape, {x[0], x[1], x[2] * down.spacing, x[3] * across.spacing});
  }
  const auto added = [](const Sweep& sweep) { return std::max<std::int64_t>(sweep.before, 0); };
  const auto skipped = [&](const Sweep& sweep) { return added(sweep) - sweep.before; };
  const auto padded = [&](const Sweep& sweep, std::size_t axis) {
    return std::max(added(sweep) + windows.shape()[axis],
                    skipped(sweep) + reach(y[axis], sweep.stride) + reach(weight[axis], sweep.dilation) - 1);
  };
  const std::int64_t width = padded(across, 3);
  const std::int64_t groups = x[1] / weight[1];
  const std::int64_t depth = weight[1] * weight[2] * weight[3];
  windows.then(Op::Pad, {x[0], x[1], padded(down, 2), width}, {0, 0, added(down), added(across)})
      .then(Op::Window, {x[0], x[1], weight[2], y[2], width}, {2, skipped(down), down.dilation, down.stride})
      .then(Op::Window, {x[0], x[1], weight[2], y[2], weight[3], y[3]},
            {4, skipped(across), across.dilation, across.stride})
      .then(Op::Permute, {x[0], x[1], weight[2], weight[3], y[2], y[3]}, {0, 1, 2, 4, 3, 5})
      .then(Op::Reshape, {x[0], groups, depth, y[2] * y[3]});
  const int kernels =
      Chain(nodes, node, node.operands[1]).then(Op::Reshape, {groups, y[1] / groups, depth}).id();

  const Shape products = {y[0], groups, y[1] / groups, y[2] * y[3]};
  node.operands = {add_helper(nodes, node, Op::MatMul, products, {kernels, windows.id()})};
  node.op = Op::Reshape;
  node.attributes.clear();
}

// Keys and values go into one buffer, which leaves a binding for the mask.
void join_keys_and_values(Node& node, std::vector<Node>& nodes) {
  const auto flat = [&](int id) { return Chain(nodes, node, id).then(Op::Reshape, {nodes[id].size()}).id(); };
  const std::int64_t total = nodes[node.operands[1]].size() + nodes[node.operands[2]].size();
  const int both =
      add_helper(nodes, node, Op::Concat, {total}, {flat(node.operands[1]), flat(node.operands[2])}, {0});
  nodes[both].stored = true;
  std::int64_t first = 0;
  for (int& operand : std::span(node.operands).subspan(1, 2)) {
    const Shape shape = nodes[operand].shape;
    operand = Chain(nodes, node, both)
                  .then(Op::Slice, {element_count(shape)}, {first, 1})
                  .then(Op::Reshape, shape)
                  .id();
    first += element_count(shape);
  }
}

}  // namespace

Graph expand_layers(Graph graph, const DeviceLimits& limits) {
  const auto is_layer = [](const Node& node) { return node.op == Op::Convolve || node.op == Op::Attention; };
  return rewrite(std::move(graph), is_layer, [&](Node& node, std::vector<Node>& nodes) {
    if (node.op == Op::Convolve) expand_convolution(node, nodes);
    if (node.op == Op::Attention && limits.max_bindings <= info(node.op).arity &&
        nodes[node.operands[3]].kind != Node::Kind::Scalar) {
      join_keys_and_values(node, nodes);
    }
  });
}

}  // namespace vkfuse::detail
