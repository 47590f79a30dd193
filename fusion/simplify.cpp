#include <array>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "fusion/graph.hpp"
#include "ir/custom.hpp"

namespace vkfuse::detail {
namespace {

using Source = Operand::Source;

std::vector<bool> find_live(const Trace& trace) {
  std::vector<bool> live(trace.held.begin(), trace.held.end());
  for (std::size_t slot = live.size(); slot-- > 0;) {
    if (!live[slot]) continue;
    for (const Operand operand : trace.operations[slot].operands) {
      if (operand.source() == Source::Result) live[operand.slot()] = true;
    }
  }
  return live;
}

// Everything that decides an operation's value. Scalars are each a node of their own: their values are not
// part of the trace, so no two are known to be equal.
using Identity = absl::InlinedVector<std::int64_t, 16>;

Identity identity_of(const Node& node) {
  Identity identity = {static_cast<std::int64_t>(node.op), static_cast<std::int64_t>(node.dtype),
                       std::ssize(node.shape)};
  identity.insert(identity.end(), node.operands.begin(), node.operands.end());
  identity.insert(identity.end(), node.shape.begin(), node.shape.end());
  identity.insert(identity.end(), node.attributes.begin(), node.attributes.end());
  return identity;
}

class GraphBuilder {
 public:
  explicit GraphBuilder(const Trace& trace)
      : trace_(&trace), results_(trace.operations.size()), inputs_(trace.inputs.size(), -1) {
    graph_.storages = trace.storages;
    graph_.nodes.reserve(trace.operations.size() + trace.inputs.size() + trace.scalars.size());
    known_.reserve(trace.operations.size());
  }

  void add_operation(int slot) {
    const OperationDescription& operation = trace_->operations[slot];
    Node node;
    node.op = operation.op;
    node.dtype = operation.dtype;
    node.shape = trace_->shape(operation);
    node.slot = slot;
    if (operation.op == Op::Function || operation.op == Op::Launch) {
      add_arguments(node, operation);
    } else {
      for (int k = operation.op == Op::Argument ? 1 : 0; k < info(operation.op).arity; ++k)
        node.operands.push_back(node_of(operation.operands[k]));
    }
    const auto attributes = trace_->attributes(operation);
    node.attributes.assign(attributes.begin(), attributes.end());

    // Two outputs that start alike are still two buffers.
    int id = static_cast<int>(graph_.nodes.size());
    if (operation.op != Op::Argument) id = known_.try_emplace(identity_of(node), id).first->second;
    if (id == std::ssize(graph_.nodes)) graph_.nodes.push_back(std::move(node));
    results_[slot] = id;
    if (trace_->held[slot] != 0) graph_.held.push_back({slot, id});
  }

  Graph finish() { return std::move(graph_); }

 private:
  void add_arguments(Node& call, const OperationDescription& operation) {
    call.program = &program_of(*trace_, operation);
    for (const std::size_t slot : arguments_of(*trace_, operation)) {
      if (call.op == Op::Launch) add_operation(static_cast<int>(slot));
      call.operands.push_back(call.op == Op::Launch ? results_[slot]
                                                    : node_of(trace_->operations[slot].operands[1]));
    }
  }

  int node_of(Operand operand) {
    const std::size_t slot = operand.slot();
    if (operand.source() == Source::Result) return results_[slot];
    const bool input = operand.source() == Source::Input;
    if (input && inputs_[slot] >= 0) return inputs_[slot];

    const int id = static_cast<int>(graph_.nodes.size());
    Node& node = graph_.nodes.emplace_back();
    node.kind = input ? Node::Kind::Input : Node::Kind::Scalar;
    node.dtype = trace_->dtype(operand);
    node.shape = trace_->shape(operand);
    node.slot = static_cast<int>(slot);
    if (input) {
      node.storage = trace_->inputs[slot].storage;
      node.layout = trace_->layout(trace_->inputs[slot]);
      inputs_[slot] = id;
    }
    return id;
  }

  const Trace* trace_;
  Graph graph_;
  std::vector<int> results_;
  std::vector<int> inputs_;
  absl::flat_hash_map<Identity, int> known_;
};

}  // namespace

Graph simplify(const Trace& trace) {
  const std::vector<bool> live = find_live(trace);
  GraphBuilder builder(trace);
  for (int slot = 0; slot < std::ssize(live); ++slot) {
    if (live[slot] && trace.operations[slot].op != Op::Argument) builder.add_operation(slot);
  }
  return builder.finish();
}

}  // namespace vkfuse::detail
