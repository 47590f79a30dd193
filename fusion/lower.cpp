#include "fusion/lower.hpp"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "fusion/access.hpp"
#include "fusion/cost.hpp"
#include "fusion/launch.hpp"
#include "ir/custom.hpp"
#include "ir/passes.hpp"

namespace vkfuse::detail {
namespace {

// The nodes that passes add for an operation come just before its own.
bool is_helper(const Graph& graph, int id) {
  const auto next = static_cast<std::size_t>(id) + 1;
  return next < graph.nodes.size() && graph.nodes[next].kind == Node::Kind::Operation &&
         graph.nodes[next].slot == graph.nodes[id].slot;
}

// Coordinates stay in the tasks' own terms, so that they simplify exactly as they did when the tasks were
// chosen. Only the indices that end up in instructions are carried into the kernel's rows and columns.
class KernelBuilder {
 public:
  KernelBuilder(const Graph& graph, Tasks& tasks, const Group& group)
      : graph_(&graph), tasks_(&tasks), group_(&group) {
    kernel_.rows = group.extent;
    kernel_.instructions.reserve(16);
    pool().reserve(28);
    values_.reserve(14);
    emitted_.reserve(14);
    origin_.reserve(32);
    const Node* owner = group.owner ? &graph.nodes[tasks.tasks[*group.owner].node] : nullptr;
    if (group.geometry) {
      enter_rows(*group.geometry);
    } else if (owner != nullptr && owner->is(OpClass::Contraction)) {
      enter_product(*owner);
    } else {
      if (owner != nullptr && owner->is(OpClass::Routine)) {
        kernel_.skeleton = owner->op == Op::Sort ? Skeleton::Sort : Skeleton::Scan;
        kernel_.shape = owner->shape;
        kernel_.attributes.assign(owner->attributes.begin(), owner->attributes.end());
      }
      kernel_.row = position_ = pool().variable(kRowVariable, group.extent);
      kernel_.first_column = kernel_.column = pool().constant(0);
    }
  }

  void add(const Task& task, bool stored) {
    const Node& node = graph_->nodes[task.node];
    const bool per_element = !task.reduces && task.extent == group_->extent;
    const std::int64_t count = element_count(loop_shape(*graph_, node));
    Index position = per_element ? position_ : kernel_.row;
    if (task.repeat != 0) position = pool().remainder(pool().quotient(position, task.repeat), count);
    to_kernel_.emplace(tasks_->indices, pool(),
                       Coordinates{task.reduces ? position_ : position, kernel_.column, kernel_.along});
    values_.clear();

    Store store{.index = position, .per_column = per_element && group_->geometry.has_value()};
    if (node.is(OpClass::Update)) {
      update(task.node, store);
    } else {
      store.value =
          task.reduces || node.has_own_loops() ? reduce(task.node) : compute(own_element(task.node), false);
      members_[task.node] = store.value;
    }
    if (!stored) return;

    store.binding = bind(task.node);
    if (!is_helper(*graph_, task.node)) store.operation = node.slot;
    kernel_.bindings[store.binding].written = true;
    kernel_.stores.push_back(store);
    kernel_.bytes_moved += std::min(count, node.size()) * info(node.dtype).bytes;
    kernel_.work += count * kLoadCost;
  }

  Kernel finish() {
    std::ranges::sort(origin_);
    origin_.erase(std::ranges::unique(origin_).begin(), origin_.end());
    kernel_.origin.reserve(origin_.size());
    for (const int id : origin_) kernel_.origin.push_back(graph_->nodes[id].op);
    count_reads_and_work();
    // Thousands of plans are stored, and new memory is much of what a plan miss costs.
    kernel_.indices = pool().sealed();
    kernel_.instructions.shrink_to_fit();
    return std::move(kernel_);
  }

 private:
  IndexPool& pool() { return kernel_.indices; }

  Element own_element(int id) {
    const Node& node = graph_->nodes[id];
    return {id, tasks_->indices.unflatten(tasks_->indices.variable(0, node.size()), node.shape)};
  }

  // An index is computed before what it looks up, so `value` only finds it.
  Index carry(Index index) {
    return (*to_kernel_)(index, [&](const IndexPool::Lookup& from, std::int64_t extent) {
      return pool().lookup({value({from.source, from.at}, true), {}}, extent);
    });
  }

  Index address(const Element& element, const Layout& layout) {
    return carry(tasks_->indices.address(element.coordinates, layout));
  }

  // The parts of a split product are further batches.
  void enter_product(const Node& node) {
    const Shape& a = graph_->nodes[node.operands[0]].shape;
    const Shape& b = graph_->nodes[node.operands[node.op == Op::Attention ? 2 : 1]].shape;
    const std::int64_t width = b[b.size() - 1];
    kernel_.skeleton = Skeleton::Contract;
    kernel_.rows = a[a.size() - 2];
    kernel_.columns = b[b.size() - 2];
    kernel_.span = node.geometry.span;
    kernel_.attributes.assign(node.attributes.begin(), node.attributes.end());
    if (node.op == Op::Attention) {
      kernel_.skeleton = Skeleton::Attention;
      kernel_.span = kernel_.columns;
      kernel_.depth = a[a.size() - 1];
      kernel_.along = pool().variable(kDepthVariable, std::max<std::int64_t>(kernel_.depth, 2));
    }
    kernel_.shape = {node.size() / kernel_.rows / width, kernel_.rows, width};
    kernel_.row = pool().variable(kRowVariable, kernel_.rows);
    kernel_.column = pool().variable(kColumnVariable, std::max<std::int64_t>(kernel_.columns, 2));
    const Index batch = pool().variable(kBatchVariable, kernel_.shape[0]);
    kernel_.first_column =
        pool().affine(pool().quotient(batch, kernel_.shape[0] / node.geometry.parts()), kernel_.span);
    kernel_.across = pool().variable(kWidthVariable, std::max<std::int64_t>(width, 2));
    position_ = pool().flatten({batch, kernel_.row, kernel_.across}, kernel_.shape);
  }

  void enter_rows(const RowGeometry& geometry) {
    kernel_.skeleton = Skeleton::Row;
    kernel_.schedule = geometry.schedule();
    kernel_.rows = geometry.rows * geometry.parts();
    kernel_.columns = geometry.columns;
    kernel_.span = geometry.span;

    // Parts are numbered as `split_reductions` lays their results out.
    kernel_.row = pool().variable(kRowVariable, kernel_.rows);
    const bool across = geometry.across;
    const Coordinates split = pool().unflatten(kernel_.row, across ? Shape{geometry.parts(), geometry.rows}
                                                                   : Shape{geometry.rows, geometry.parts()});
    kernel_.first_column = pool().affine(split[across ? 0 : 1], geometry.span);
    // Never a constant, even with one column: spare lanes are told from it by their column.
    kernel_.column = pool().variable(kColumnVariable, std::max<std::int64_t>(geometry.columns, 2));
    position_ = geometry.position(pool(), split[across ? 1 : 0], kernel_.column);
  }

  int emit(Instruction instruction) {
    if (instruction.has_index()) pool().lookup_sources(instruction.index, instruction.operands);
    const auto [found, is_new] = emitted_.try_emplace(instruction, kernel_.instructions.size());
    if (is_new) kernel_.instructions.push_back(instruction);
    return found->second;
  }

  int apply(Op op, DType dtype, const absl::InlinedVector<int, 3>& operands) {
    return emit({.kind = Instruction::Kind::Apply, .dtype = dtype, .op = op, .operands = operands});
  }

  int call(const Node& function, std::span<const int> arguments) {
    auto& programs = kernel_.programs;
    auto found = std::ranges::find(programs, function.program->shared_from_this());
    if (found == programs.end()) found = programs.insert(found, function.program->shared_from_this());
    return emit({.dtype = function.dtype,
                 .op = Op::Function,
                 .operands = {arguments.begin(), arguments.end()},
                 .source = static_cast<int>(found - programs.begin())});
  }

  int bind(int id) {
    const int source = graph_->source(id);
    const auto found = std::ranges::find(kernel_.bindings, source, &Binding::buffer);
    if (found != kernel_.bindings.end()) return static_cast<int>(found - kernel_.bindings.begin());
    const Node& node = graph_->nodes[id];
    const bool input = node.kind == Node::Kind::Input;
    kernel_.bindings.push_back(
        {.buffer = source,
         .bytes = input ? graph_->storages[source].bytes : storage_bytes(node.dtype, node.size())});
    return static_cast<int>(kernel_.bindings.size()) - 1;
  }

  int load(const Element& element, bool speculative) {
    const Node& node = graph_->nodes[element.node];
    const int binding = bind(element.node);
    kernel_.bindings[binding].read = true;
    const Layout layout = node.kind == Node::Kind::Input ? node.layout : dense_layout(node.shape);
    const int id = emit({.kind = Instruction::Kind::Load,
                         .dtype = node.dtype,
                         .speculative = speculative,
                         .source = binding,
                         .index = address(element, layout)});
    loaded_elements_[id] = node.size();
    return id;
  }

  // `speculative` says that the coordinates may lie outside the node, where the value is then not used. An
  // element that is also wanted for certain has valid coordinates everywhere, so one instruction serves both.
  int value(const Element& element, bool speculative) {
    // The partition has checked that a task of this group is read only where it is computed.
    if (const auto member = members_.find(element.node); member != members_.end()) return member->second;
    if (const auto known = values_.find(element); known != values_.end()) return known->second;
    const bool in_memory =
        graph_->nodes[element.node].kind == Node::Kind::Input || tasks_->task_of[element.node] >= 0;
    const int id = in_memory ? load(element, speculative) : compute(element, speculative);
    values_.emplace(element, id);
    return id;
  }

  int compute(const Element& element, bool speculative) {
    const Node& node = graph_->nodes[element.node];
    if (node.kind == Node::Kind::Scalar)
      return emit({.kind = Instruction::Kind::Scalar, .dtype = node.dtype, .source = node.slot});
    origin_.push_back(element.node);
    if (node.op == Op::Iota) {
      return emit({.kind = Instruction::Kind::Position,
                   .dtype = int32,
                   .index = address(element, dense_layout(node.shape))});
    }

    if (node.is(OpClass::View)) return value(under_views(element), speculative);

    const Accesses needed = accesses(*graph_, element, tasks_->indices);
    absl::InlinedVector<int, kMaxUnrolledColumns> operands;
    for (const Element& operand : needed.elements) {
      operands.push_back(value(operand, speculative || !needed.conditions.empty()));
    }
    if (node.is(OpClass::Reduction)) return unroll(node, operands);
    if (!needed.conditions.empty())
      return apply(Op::Where, node.dtype, {all(needed), operands[0], operands[1]});
    if (node.op == Op::Function) return call(node, operands);
    if (node.is(OpClass::Gather)) return operands[1];
    if (node.is(OpClass::Join) || node.op == Op::Copy) return operands[0];
    return apply(node.op, node.dtype, {operands.begin(), operands.end()});
  }

  // In a loop: strides do not count towards a kernel's size, so a chain of them can be as long as a window.
  Element under_views(Element element) {
    do {
      origin_.push_back(element.node);
      element = accesses(*graph_, element, tasks_->indices).elements[0];
    } while (graph_->nodes[element.node].is(OpClass::View) && tasks_->task_of[element.node] < 0);
    return element;
  }

  int all(const Accesses& needed) {
    int result = -1;
    for (const auto& [index, bound] : needed.conditions) {
      const int inside =
          emit({.kind = Instruction::Kind::Inside, .dtype = bool_, .index = carry(index), .bound = bound});
      result = result < 0 ? inside : apply(Op::BitwiseAnd, bool_, {result, inside});
    }
    return result;
  }

  // In the order that a Row kernel would take, down to the zero that turns a sum of -0 into +0.
  int unroll(const Node& node, std::span<const int> row) {
    int result = node.op == Op::Sum ? emit({.kind = Instruction::Kind::Zero, .dtype = node.dtype}) : -1;
    for (const int element : row) {
      result = result < 0 ? element : apply(combiner(node.op), node.dtype, {result, element});
    }
    return result;
  }

  int reduce(int id) {
    const Node& node = graph_->nodes[id];
    origin_.push_back(id);
    Instruction instruction{.kind = Instruction::Kind::Reduce, .dtype = node.dtype, .op = node.op};
    for (const Element& operand : turn_of(*graph_, node, tasks_->indices).elements) {
      instruction.operands.push_back(value(operand, false));
    }
    if (is_arg_reduction(node.op) && node.operands.size() == 1) {
      instruction.operands.push_back(
          emit({.kind = Instruction::Kind::Position, .dtype = int32, .index = kernel_.column}));
    }
    return emit(instruction);
  }

  void update(int id, Store& store) {
    const Node& node = graph_->nodes[id];
    origin_.push_back(id);
    const Turn turn = turn_of(*graph_, node, tasks_->indices);
    if (node.op == Op::Scatter) {
      const int zero = emit({.kind = Instruction::Kind::Zero, .dtype = int32});
      store.condition = apply(Op::LessEqual, bool_, {zero, value(turn.elements[0], false)});
    }
    store.value = value(turn.elements.back(), false);
    store.index = address({id, turn.target}, dense_layout(node.shape));
    store.base = graph_->source(base_of(graph_->nodes, node));
    store.maximum = node.op == Op::Witness;
  }

  void count_reads_and_work() {
    // A contraction uses each operand that it has loaded for several results.
    const bool product = has_matrices(kernel_.skeleton);
    const std::int64_t rows = product ? group_->extent : kernel_.rows;
    const std::int64_t elements =
        product ? rows * kernel_.span * ceil_div(kernel_.depth, kernel_.shape[2]) : group_->extent;
    const std::int64_t reuse = product ? 32 : 1;
    const std::vector<Placement> placements = place(kernel_).instructions;
    std::vector<std::int64_t> bytes_read(kernel_.bindings.size());
    std::vector<std::int64_t> bytes_reached(kernel_.bindings.size());
    for (int id = 0; id < std::ssize(placements); ++id) {
      const Instruction& instruction = kernel_.instructions[id];
      const bool per_column = placements[id].per_column || instruction.kind == Instruction::Kind::Reduce;
      const std::int64_t times = per_column ? elements : rows;
      kernel_.work += ceil_div(times, placements[id].per_column ? reuse : 1) *
                      (instruction.kind == Instruction::Kind::Load ? kLoadCost : info(instruction.op).cost);
      if (instruction.kind != Instruction::Kind::Load) continue;

      const Range range = pool().range(instruction.index);
      const std::int64_t bytes = info(instruction.dtype).bytes;
      const std::int64_t size = loaded_elements_[id];
      bytes_read[instruction.source] += bytes * std::min({times, size, range.max - range.min + 1});
      std::int64_t& reached = bytes_reached[instruction.source];
      reached = std::max(reached, bytes * std::max(size, range.max + 1));
    }
    for (std::size_t binding = 0; binding < bytes_read.size(); ++binding) {
      kernel_.bytes_moved +=
          std::min({bytes_read[binding], bytes_reached[binding], kernel_.bindings[binding].bytes});
    }
  }

  const Graph* graph_;
  Tasks* tasks_;
  const Group* group_;
  Kernel kernel_;
  Index position_{};  // row-major, among the group's `extent`

  std::optional<Substitution> to_kernel_;  // from the position of the task being added
  absl::flat_hash_map<int, int> members_;  // the instruction for each task's node
  absl::flat_hash_map<Element, int> values_;
  absl::flat_hash_map<Instruction, int> emitted_;
  absl::flat_hash_map<int, std::int64_t> loaded_elements_;  // for each load, the size of what it reads from
  std::vector<int> origin_;
};

}  // namespace

std::vector<Kernel> lower(const Graph& graph, Tasks& tasks, const Partition& groups) {
  std::vector<Kernel> kernels;
  kernels.reserve(groups.groups.size());
  for (const Group& group : groups.groups) {
    if (graph.nodes[tasks.tasks[group.tasks[0]].node].op == Op::Launch) {
      kernels.push_back(lower_launch(graph, tasks, group));
      continue;
    }
    KernelBuilder builder(graph, tasks, group);
    for (const int id : group.tasks) builder.add(tasks.tasks[id], groups.stored[id]);
    kernels.push_back(builder.finish());
  }
  return kernels;
}

}  // namespace vkfuse::detail
