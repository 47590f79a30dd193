#include "fusion/tasks.hpp"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "fusion/access.hpp"
#include "fusion/cost.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

// Past this, a broadcast is just "many times", so that plans do not change with every size.
constexpr double kManyTimes = 64;

// A reshape can nest divisions. Counting it bounds their depth.
int instruction_count(const Node& node) {
  if (node.is(OpClass::View)) return node.op == Op::Reshape ? 1 : 0;
  if (node.unrolls()) return static_cast<int>(node.geometry.columns);
  return node.kind == Node::Kind::Operation ? 1 : 0;
}

// Walks the graph from the results to the inputs. By the time it reaches a node, it knows every element of it
// that is wanted, and by which task.
class TaskChooser {
 public:
  TaskChooser(const Graph& graph, const DeviceLimits& limits, bool fusion)
      : graph_(&graph), limits_(&limits), fusion_(fusion), states_(graph.nodes.size()) {}

  Tasks choose(std::span<const Result> results) {
    for (const Result& result : results) states_[result.node].held = true;
    for (int id = 0; id < std::ssize(states_); ++id) estimate(id);
    for (int id = static_cast<int>(states_.size()) - 1; id >= 0; --id) visit(id);

    std::ranges::reverse(result_.tasks);
    result_.task_of.assign(states_.size(), -1);
    for (int task = 0; task < std::ssize(result_.tasks); ++task)
      result_.task_of[result_.tasks[task].node] = task;
    return std::move(result_);
  }

 private:
  struct Demand {
    int task;
    Coordinates coordinates;
    friend bool operator==(const Demand&, const Demand&) = default;
  };
  struct State {
    bool held = false;
    double cost = 0;  // of one element, if everything under it that can be recomputed is
    int source = -1;  // the memory that it would be read from, looking through strides; -1 for none
    std::vector<Demand> demands;
  };
  // For each source that a task may have to bind, the wanted elements that lead to it.
  using Sources = absl::flat_hash_map<int, int>;

  [[nodiscard]] const Node& node(int id) const { return graph_->nodes[id]; }

  [[nodiscard]] bool must_be_task(int id) const {
    const Node& each = node(id);
    if (each.kind == Node::Kind::Input) return false;
    if (states_[id].held || (each.is(OpClass::Reduction) && !each.unrolls())) return true;
    return !fusion_ && each.kind == Node::Kind::Operation && !each.is(OpClass::View) &&
           !each.is(OpClass::Join);
  }

  void estimate(int id) {
    const Node& each = node(id);
    State& state = states_[id];
    if (each.kind == Node::Kind::Input || must_be_task(id)) {
      state.cost = kLoadCost;
      state.source = graph_->source(id);
    } else if (each.is(OpClass::View)) {
      state.cost = states_[each.operands[0]].cost;
      state.source = each.op == Op::Reshape ? graph_->source(id) : states_[each.operands[0]].source;
    } else if (each.kind == Node::Kind::Operation) {
      state.cost = info(each.op).cost;
      for (const int* operand = each.operands.begin(); operand != each.operands.end(); ++operand) {
        if (std::find(each.operands.begin(), operand, *operand) == operand)
          state.cost += states_[*operand].cost;
      }
      if (each.unrolls()) state.cost *= static_cast<double>(each.geometry.columns);
      state.cost = std::min(state.cost, 1e9);
      state.source = graph_->source(id);
    }
  }

  void visit(int id) {
    const Node& each = node(id);
    if (states_[id].demands.empty() && !states_[id].held) return;  // a free view, or outside every slice
    if (must_be_task(id)) {
      add_task(id, std::nullopt);
    } else if (each.kind == Node::Kind::Scalar) {
      return;
    } else if (each.kind == Node::Kind::Operation) {
      const std::optional<CutReason> limit = limit_reached(id);
      if (!limit && recomputing_pays(id)) {
        recompute(id);
        return;
      }
      add_task(id, limit);
    }
    for (const Demand& demand : states_[id].demands) {
      Task& reader = result_.tasks[demand.task];
      reader.reads.push_back({id, result_.indices.flatten(demand.coordinates, each.shape)});
    }
  }

  // How often each element is computed if the node is recomputed.
  [[nodiscard]] double repeats(int id, const Demand& demand) const {
    const auto extent = static_cast<double>(result_.tasks[demand.task].extent);
    return std::min(extent / static_cast<double>(node(id).size()), kManyTimes);
  }

  [[nodiscard]] bool recomputing_pays(int id) const {
    if (node(id).is(OpClass::View)) return true;  // what lies under it decides for itself
    double total = 0;
    double broadcast = 0;
    for (const Demand& demand : states_[id].demands) {
      total += repeats(id, demand);
      broadcast += std::max(repeats(id, demand) - 1, 0.0);
    }
    // Storing a broadcast value also costs a dispatch of its own, which is worth about another load for each.
    const double cost = states_[id].cost;
    return total * cost <= cost + kStoreCost + ((total + broadcast) * kLoadCost);
  }

  // Under a join, coordinates run past the operand, and slices of nested joins multiply that without end.
  [[nodiscard]] bool is_far_outside(const Demand& demand) const {
    return std::ranges::any_of(demand.coordinates, [&](Index coordinate) {
      const Range range = result_.indices.range(coordinate);
      return range.min < -kMaxElements || range.max > kMaxElements;
    });
  }

  // The limit that a task would pass if it recomputed this node. One binding is left for the task's result.
  [[nodiscard]] std::optional<CutReason> limit_reached(int id) const {
    const Node& each = node(id);
    // Strides cost nothing, and a view may be larger than any buffer.
    if (instruction_count(each) == 0 || storage_bytes(each.dtype, each.size()) > limits_->max_tensor_bytes) {
      return std::nullopt;
    }
    const std::vector<Demand>& demands = states_[id].demands;
    for (const Demand& demand : demands) {
      const int copies = static_cast<int>(std::ranges::count(demands, demand.task, &Demand::task));
      const Sources& sources = sources_[demand.task];
      const int size = result_.tasks[demand.task].size + (copies * instruction_count(each));
      if (size > kMaxKernelSize || (each.is(OpClass::Join) && is_far_outside(demand)))
        return CutReason::KernelTooLarge;

      absl::InlinedVector<int, 3> added;
      for (const int operand : each.operands) {
        const int source = states_[operand].source;
        if (source >= 0 && !sources.contains(source) && std::ranges::count(added, source) == 0)
          added.push_back(source);
      }
      if (std::cmp_greater(sources.size() + added.size(), limits_->max_bindings)) {
        return CutReason::TooManyBindings;
      }
    }
    return std::nullopt;
  }

  void want(int task, Element element) {
    State& state = states_[element.node];
    Demand demand{task, std::move(element.coordinates)};
    if (std::ranges::find(state.demands, demand) != state.demands.end()) return;
    state.demands.push_back(std::move(demand));
    if (state.source >= 0) ++sources_[task][state.source];
  }

  void want_operands(int task, const Element& element) {
    result_.tasks[task].size += instruction_count(node(element.node));
    if (node(element.node).kind != Node::Kind::Operation) return;
    for (Element& operand : accesses(*graph_, element, result_.indices).elements)
      want(task, std::move(operand));
  }

  void recompute(int id) {
    const int source = states_[id].source;
    for (const Demand& demand : states_[id].demands) {
      if (source >= 0 && --sources_[demand.task][source] == 0) sources_[demand.task].erase(source);
      want_operands(demand.task, {id, demand.coordinates});
    }
  }

  void add_task(int id, std::optional<CutReason> limit) {
    const Node& each = node(id);
    // A tiny reduction that is spread back over its rows stays a Row, which its readers can then join.
    const bool spread = std::ranges::any_of(states_[id].demands, [&](const Demand& demand) {
      return result_.tasks[demand.task].extent == each.geometry.elements();
    });
    const bool reduces = each.is(OpClass::Reduction) && (!each.unrolls() || (spread && fusion_));

    const int task = static_cast<int>(result_.tasks.size());
    const std::int64_t extent = reduces ? each.geometry.elements() : each.size();
    result_.tasks.push_back({id, reduces, extent, states_[id].held, reduces ? 1 : 0, {}, limit});
    sources_.emplace_back();

    IndexPool& pool = result_.indices;
    const Index position = pool.variable(0, extent);
    if (!reduces) {
      want_operands(task, {id, pool.unflatten(position, each.shape)});
      return;
    }
    for (const int operand : each.operands)
      want(task, {operand, pool.unflatten(position, node(operand).shape)});
  }

  const Graph* graph_;
  const DeviceLimits* limits_;
  bool fusion_;
  std::vector<State> states_;
  std::vector<Sources> sources_;
  Tasks result_;
};

}  // namespace

Tasks choose_tasks(const Graph& graph, std::span<const Result> results, const DeviceLimits& limits,
                   bool fusion) {
  return TaskChooser(graph, limits, fusion).choose(results);
}

void verify(const Tasks& tasks, const Graph& graph) {
  for (int id = 0; id < std::ssize(tasks.tasks); ++id) {
    ensure(tasks.task_of[tasks.tasks[id].node] == id, "a node has one task at most");
    for (const Task::Read& read : tasks.tasks[id].reads) {
      const int from = tasks.task_of[read.node];
      ensure(from < 0 ? graph.nodes[read.node].kind == Node::Kind::Input : from < id,
             "a task reads inputs and earlier tasks");
    }
  }
}

std::string describe(const Tasks& tasks) {
  std::string text = tasks.indices.describe_atoms();
  for (const Task& task : tasks.tasks) {
    append(text, "  n", task.node, task.reduces ? " reduces " : " maps ", task.extent,
           task.held ? ", held" : "");
    for (const Task::Read& read : task.reads) {
      append(text, ", reads n", read.node, "[", tasks.indices.describe(read.position), "]");
    }
    text += "\n";
  }
  return text;
}

}  // namespace vkfuse::detail
