#include "fusion/launch.hpp"

#include <algorithm>

#include "fusion/cost.hpp"
#include "ir/custom.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

Role role_of(const Node& argument) { return static_cast<Role>(argument.attributes[0]); }

// Adds the instruction that stands for `id`'s buffer, and returns its binding.
int bind(Kernel& kernel, const Graph& graph, int id, Instruction::Kind kind) {
  const Node& node = graph.nodes[id];
  const int source = graph.source(id);
  auto binding = std::ranges::find(kernel.bindings, source, &Binding::buffer);
  if (binding == kernel.bindings.end()) {
    const bool input = node.kind == Node::Kind::Input;
    const bool read = kind == Instruction::Kind::Load;
    binding = kernel.bindings.insert(
        binding, {.buffer = source,
                  .bytes = input ? graph.storages[source].bytes : storage_bytes(node.dtype, node.size()),
                  .read = read,
                  .written = !read});
  }
  const auto number = static_cast<int>(binding - kernel.bindings.begin());
  Instruction& instruction = kernel.instructions.emplace_back();
  instruction.kind = kind;
  instruction.dtype = node.dtype;
  instruction.source = number;
  instruction.index = kernel.row;
  instruction.bound = node.size();
  kernel.bytes_moved += node.size() * info(node.dtype).bytes;
  return number;
}

void add_constant(Kernel& kernel, const Graph& graph, const Node& argument) {
  const Node* scalar = &graph.nodes[argument.operands[0]];
  if (scalar->op == Op::Broadcast) scalar = &graph.nodes[scalar->operands[0]];
  ensure(scalar->kind == Node::Kind::Scalar, "a push constant is known to the host");
  Instruction& instruction = kernel.instructions.emplace_back();
  instruction.kind = Instruction::Kind::Scalar;
  instruction.dtype = scalar->dtype;
  instruction.source = scalar->slot;
}

// An output that nobody wants still needs a buffer, which its argument's node then names.
void add_output(Kernel& kernel, const Graph& graph, int argument, std::optional<int> output) {
  Store store{.value = static_cast<int>(kernel.instructions.size()), .index = kernel.row};
  store.binding = bind(kernel, graph, output.value_or(argument), Instruction::Kind::Zero);
  if (output) store.operation = graph.nodes[*output].slot;
  const Node& node = graph.nodes[argument];
  if (role_of(node) == Role::Update) {
    store.base = graph.source(base_of(graph.nodes, node));
    kernel.bytes_moved += node.size() * info(node.dtype).bytes;
  }
  kernel.stores.push_back(store);
}

}  // namespace

bool binds_its_operand(const Node& node) {
  return node.op == Op::Argument && (role_of(node) == Role::Read || role_of(node) == Role::Update);
}

std::vector<int> needed_whole(const Graph& graph, const Node& node) {
  if (node.op == Op::Output) return {node.operands[0]};
  std::vector<int> needed;
  for (const int argument : node.operands) {
    if (binds_its_operand(graph.nodes[argument]))
      needed.push_back(base_of(graph.nodes, graph.nodes[argument]));
  }
  return needed;
}

Kernel lower_launch(const Graph& graph, const Tasks& tasks, const Group& group) {
  const Node& launch = graph.nodes[tasks.tasks[group.tasks[0]].node];
  std::vector<std::optional<int>> outputs(launch.operands.size());
  for (const int task : std::span(group.tasks).subspan(1)) {
    const int id = tasks.tasks[task].node;
    outputs[static_cast<std::size_t>(graph.nodes[id].attributes[0])] = id;
  }

  Kernel kernel{.skeleton = Skeleton::Custom,
                .shape = Shape(std::span(launch.attributes).last(3)),
                .programs = {launch.program->shared_from_this()},
                .schedule = {.group_size = launch.program->group_size},
                .origin = {Op::Launch}};
  kernel.first_column = kernel.column = kernel.row = kernel.indices.constant(0);
  for (const int id : launch.operands) {
    const Node& argument = graph.nodes[id];
    if (role_of(argument) == Role::Constant) {
      add_constant(kernel, graph, argument);
    } else if (role_of(argument) == Role::Read) {
      bind(kernel, graph, base_of(graph.nodes, argument), Instruction::Kind::Load);
    } else {
      add_output(kernel, graph, id, outputs[kernel.stores.size()]);
    }
  }
  // Its loops are unknown. This only decides how much else shares its submission.
  kernel.work = kernel.bytes_moved * kLoadCost;
  return kernel;
}

}  // namespace vkfuse::detail
