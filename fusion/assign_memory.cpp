#include "fusion/assign_memory.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

#include "fusion/cost.hpp"

namespace vkfuse::detail {
namespace {

constexpr int kForever = std::numeric_limits<int>::max();

// Whether each element of binding `read` is loaded only by the invocation that then makes `store` to it.
bool may_overwrite(const Kernel& kernel, int read, const Store& store) {
  const int bytes = info(kernel.instructions[store.value].dtype).bytes;
  if (kernel.skeleton == Skeleton::Scan || kernel.skeleton == Skeleton::Sort) return false;
  if (kernel.skeleton == Skeleton::Custom) return false;
  // In a Row, a whole team reads what one of them stores for the row, and rows share words of narrow types.
  if (kernel.skeleton == Skeleton::Row && !store.per_column) return false;
  if (kernel.skeleton != Skeleton::Map && bytes < 4) return false;
  return std::ranges::all_of(kernel.instructions, [&](const Instruction& load) {
    if (load.kind != Instruction::Kind::Load || load.source != read) return true;
    return load.index == store.index && info(load.dtype).bytes == bytes;
  });
}

// Joins the bindings that have been given one buffer.
void merge_bindings(Kernel& kernel) {
  std::vector<Binding> merged;
  std::vector<int> moved;
  for (const Binding& binding : kernel.bindings) {
    auto same = std::ranges::find(merged, binding.buffer, &Binding::buffer);
    if (same == merged.end()) same = merged.insert(same, binding);
    same->read |= binding.read;
    same->written |= binding.written;
    moved.push_back(static_cast<int>(same - merged.begin()));
  }
  for (Instruction& instruction : kernel.instructions) {
    if (instruction.kind == Instruction::Kind::Load) instruction.source = moved[instruction.source];
  }
  for (Store& store : kernel.stores) store.binding = moved[store.binding];
  kernel.bindings = std::move(merged);
}

Kernel copy_kernel(const Node& node, int from, int to) {
  Kernel kernel{.rows = node.size(), .origin = {Op::Copy}};
  kernel.row = kernel.indices.variable(kRowVariable, kernel.rows);
  kernel.first_column = kernel.column = kernel.indices.constant(0);
  kernel.bindings = {{.buffer = from, .read = true}, {.buffer = to, .written = true}};
  kernel.instructions = {{.kind = Instruction::Kind::Load, .dtype = node.dtype, .index = kernel.row}};
  kernel.stores = {{.binding = 1, .index = kernel.row}};
  kernel.bytes_moved = 2 * kernel.rows * info(node.dtype).bytes;
  kernel.work = 2 * kernel.rows * kLoadCost;
  return kernel;
}

class Assigner {
 public:
  Assigner(const Graph& graph, std::span<const Result> results, std::span<const Kernel> kernels)
      : graph_(&graph),
        storages_(static_cast<int>(graph.storages.size())),
        last_use_(graph.storages.size() + graph.nodes.size(), -1),
        buffer_of_(last_use_.size(), -1) {
    for (int step = 0; step < std::ssize(kernels); ++step) {
      for (const Binding& binding : kernels[step].bindings) last_use_[binding.buffer] = step;
      for (const Store& store : kernels[step].stores) {
        if (store.updates()) last_use_[store.base] = step;
      }
    }
    for (int storage = 0; storage < storages_; ++storage) {
      if (graph.storages[storage].overwritable == 0) last_use_[storage] = kForever;
      buffer_of_[storage] = storage;
      bytes_.push_back(graph.storages[storage].bytes);
    }
    for (const Result& result : results) last_use_[graph.source(result.node)] = kForever;
    for (const int use : last_use_) outlives_plan_.push_back(use == kForever);
    for (const Kernel& kernel : std::views::reverse(kernels)) {
      for (const Store& store : kernel.stores) {
        if (store.updates() && outlives_plan_[kernel.bindings[store.binding].buffer])
          outlives_plan_[store.base] = true;
      }
    }
  }

  // Appends the kernel to `steps`, after the copies that it needs.
  void assign(Kernel kernel, int step, std::vector<Kernel>& steps) {
    for (const Store& store : kernel.stores) {
      if (store.updates()) inherit(kernel, store, step, steps);
    }
    std::vector<int> dying;  // bindings
    for (int id = 0; id < std::ssize(kernel.bindings); ++id) {
      if (last_use_[kernel.bindings[id].buffer] == step) dying.push_back(id);
    }
    for (const Store& store : kernel.stores) {
      if (store.updates()) continue;
      const Binding& output = kernel.bindings[store.binding];
      const bool result = outlives_plan_[output.buffer];
      const auto overwritten = std::ranges::find_if(dying, [&](int read) {
        return may_overwrite(kernel, read, store) &&
               serves(buffer_of_[kernel.bindings[read].buffer], output.bytes, result);
      });
      if (overwritten == dying.end()) {
        buffer_of_[output.buffer] = take(output.bytes, result);
      } else {
        buffer_of_[output.buffer] = buffer_of_[kernel.bindings[*overwritten].buffer];
        dying.erase(overwritten);
      }
    }
    for (Binding& binding : kernel.bindings) binding.buffer = buffer_of_[binding.buffer];
    for (const int id : dying) free_.push_back(kernel.bindings[id].buffer);
    merge_bindings(kernel);
    steps.push_back(std::move(kernel));
  }

  [[nodiscard]] int buffer_of(int source) const { return buffer_of_[source]; }
  [[nodiscard]] std::span<const std::int64_t> bytes() const { return bytes_; }

 private:
  void inherit(const Kernel& kernel, const Store& store, int step, std::vector<Kernel>& steps) {
    const Binding& output = kernel.bindings[store.binding];
    const int base = buffer_of_[store.base];
    const bool shared = std::ranges::count(kernel.bindings, store.base, &Binding::buffer) > 0 ||
                        std::ranges::count(kernel.stores, store.base, &Store::base) > 1;
    if (last_use_[store.base] == step && !shared) {
      buffer_of_[output.buffer] = base;
      return;
    }
    buffer_of_[output.buffer] = take(output.bytes, outlives_plan_[output.buffer]);
    steps.push_back(copy_kernel(graph_->nodes[output.buffer - storages_], base, buffer_of_[output.buffer]));
  }

  // A result outlives the plan, so it must not tie up more than it needs.
  [[nodiscard]] bool serves(int buffer, std::int64_t bytes, bool result) const {
    return result ? bytes_[buffer] == bytes : bytes_[buffer] >= bytes;
  }

  // The tightest free buffer. Failing that, one of the plan's own is made larger, so that a loop whose values
  // grow needs its largest few and not their sum.
  int take(std::int64_t bytes, bool result) {
    const auto waste = [&](int buffer) {
      if (serves(buffer, bytes, result)) return std::pair(0, bytes_[buffer] - bytes);
      return std::pair(buffer >= storages_ && bytes_[buffer] < bytes ? 1 : 2, bytes - bytes_[buffer]);
    };
    const auto best = std::ranges::min_element(free_, {}, waste);
    if (best == free_.end() || waste(*best).first == 2) {
      bytes_.push_back(bytes);
      return static_cast<int>(bytes_.size()) - 1;
    }
    const int buffer = *best;
    free_.erase(best);
    bytes_[buffer] = std::max(bytes_[buffer], bytes);
    return buffer;
  }

  const Graph* graph_;
  int storages_;
  std::vector<int> last_use_;        // for each source, the last kernel that binds it
  std::vector<int> buffer_of_;       // for each source
  std::vector<bool> outlives_plan_;  // for each source: it is a result, or hands its buffer on to one
  std::vector<std::int64_t> bytes_;  // for each buffer
  std::vector<int> free_;
};

}  // namespace

ExecutionPlan assign_memory(const Graph& graph, std::span<const Result> results, std::vector<Kernel> kernels,
                            std::vector<Cut> cuts) {
  Assigner assigner(graph, results, kernels);
  ExecutionPlan planned{.cuts = std::move(cuts)};
  std::vector<int> moved;
  for (int step = 0; step < std::ssize(kernels); ++step) {
    assigner.assign(std::move(kernels[step]), step, planned.kernels);
    moved.push_back(static_cast<int>(planned.kernels.size()) - 1);
  }
  for (Cut& cut : planned.cuts) {
    cut.producer = moved[cut.producer];
    cut.consumer = moved[cut.consumer];
  }

  const std::span<const std::int64_t> bytes = assigner.bytes();
  planned.allocations.assign(bytes.begin() + std::ssize(graph.storages), bytes.end());
  for (Kernel& kernel : planned.kernels) {
    for (Binding& binding : kernel.bindings) binding.bytes = bytes[binding.buffer];
    planned.bytes_moved += kernel.bytes_moved;
  }
  for (const Result& result : results) {
    planned.results.push_back(
        {result.operation, assigner.buffer_of(graph.source(result.node)), result.layout});
  }
  return planned;
}

}  // namespace vkfuse::detail
