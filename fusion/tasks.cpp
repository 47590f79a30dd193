#include "fusion/tasks.hpp"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "fusion/access.hpp"
#include "fusion/cost.hpp"
#include "fusion/launch.hpp"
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
      : graph_(&graph),
        limits_(&limits),
        fusion_(fusion),
        states_(graph.nodes.size()),
        epilogues_(find_epilogues(graph)) {
    result_.indices.reserve(112);
  }

  Tasks choose(std::span<const Result> results) {
    for (const Result& result : results) {
      states_[result.node].held = true;
      // A drain can fall inside a composite. This leaves its intermediate pending, like any result without
      // room.
      if (node(result.node).kind == Node::Kind::Operation && stays_out_of_memory(result.node)) {
        fail(ErrorCode::OutOfMemory, "out of memory: an operation that is still being recorded holds ",
             describe(node(result.node)), ", which is larger than any buffer; try again");
      }
    }
    std::vector<bool> in_memory;
    for (int id = 0; id < std::ssize(states_); ++id) {
      in_memory.push_back(node(id).kind == Node::Kind::Input || must_be_task(id));
      states_[id].sources = find_sources(id, in_memory.back());
    }
    costs_ = estimate_costs(*graph_, in_memory);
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
  using SourceList = absl::InlinedVector<int, 2>;
  struct State {
    bool held = false;
    bool updated = false;     // an update or a user's kernel needs its memory
    std::int64_t spread = 0;  // of a task: the extent of its readers, looking through those of its own extent
    SourceList sources;       // the memory that it would be read from, looking through what is never stored
    std::vector<Demand> demands;
  };
  // For each source that a task may have to bind, the wanted elements that lead to it.
  using Sources = absl::flat_hash_map<int, int>;

  [[nodiscard]] const Node& node(int id) const { return graph_->nodes[id]; }

  [[nodiscard]] bool stays_out_of_memory(int id) const {
    return node(id).transient || !limits_->fits(node(id).dtype, node(id).size());
  }

  [[nodiscard]] bool must_be_task(int id) const {
    const Node& each = node(id);
    if (each.kind == Node::Kind::Input) return false;
    if (states_[id].held || each.has_own_loops()) return true;
    if (stays_out_of_memory(id)) return false;
    if (each.stored) return true;
    return !fusion_ && each.kind == Node::Kind::Operation && !each.is(OpClass::View) &&
           !each.is(OpClass::Join);
  }

  [[nodiscard]] SourceList find_sources(int id, bool in_memory) const {
    const Node& each = node(id);
    const bool strides = each.is(OpClass::View) && each.op != Op::Reshape;
    const bool never_stored = each.kind == Node::Kind::Scalar || strides || stays_out_of_memory(id);
    return !in_memory && never_stored ? sources_of_operands(each) : SourceList{graph_->source(id)};
  }

  [[nodiscard]] SourceList sources_of_operands(const Node& each) const {
    SourceList all;
    for (const int operand : each.operands) {
      for (const int source : states_[operand].sources) {
        if (std::ranges::count(all, source) == 0) all.push_back(source);
      }
    }
    return all;
  }

  void visit(int id) {
    const Node& each = node(id);
    if (states_[id].demands.empty() && !states_[id].held && !states_[id].updated)
      return;  // a free view, or outside every slice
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

  // Whether a reduction's results are spread back over its rows.
  [[nodiscard]] bool is_spread(int id) const {
    return std::ranges::any_of(states_[id].demands, [&](const Demand& demand) {
      return result_.tasks[demand.task].extent == node(id).geometry.elements();
    });
  }

  // Whether that happens to a task that it feeds, which has one value for each row.
  [[nodiscard]] bool is_spread_later(int id) const {
    const std::int64_t elements = node(id).geometry.elements();
    return std::ranges::any_of(states_[id].demands, [&](const Demand& demand) {
      const Task& reader = result_.tasks[demand.task];
      return reader.extent < elements && states_[reader.node].spread == elements;
    });
  }

  [[nodiscard]] bool is_prologue(const Demand& demand) const {
    return node(result_.tasks[demand.task].node).is(OpClass::Contraction);
  }

  [[nodiscard]] bool recomputing_pays(int id) const {
    if (node(id).is(OpClass::View) || stays_out_of_memory(id))
      return true;  // what lies under it decides for itself
    // Unrolled, it would keep its operand's task, or its reader, out of the kernel that a Row can share with
    // them.
    if (node(id).unrolls() && ((must_be_task(node(id).operands[0]) && is_spread(id)) || is_spread_later(id)))
      return false;
    double total = 0;
    double broadcast = 0;
    for (const Demand& demand : states_[id].demands) {
      if (is_prologue(demand)) {
        if (epilogues_[id] || !suits_prologue(*graph_, node(id))) return false;
        continue;
      }
      total += repeats(id, demand);
      broadcast += std::max(repeats(id, demand) - 1, 0.0);
    }
    // Storing a broadcast value also costs a dispatch of its own, which is worth about another load for each.
    const double cost = costs_[id];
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
    if (instruction_count(each) == 0 || stays_out_of_memory(id)) return std::nullopt;  // strides cost nothing
    const std::vector<Demand>& demands = states_[id].demands;
    for (const Demand& demand : demands) {
      const int copies = static_cast<int>(std::ranges::count(demands, demand.task, &Demand::task));
      const Sources& sources = sources_[demand.task];
      const int size = result_.tasks[demand.task].size + (copies * instruction_count(each));
      if (size > (is_prologue(demand) ? kMaxPrologueSize : kMaxKernelSize) ||
          (each.is(OpClass::Join) && is_far_outside(demand)))
        return CutReason::KernelTooLarge;

      const auto is_new = [&](int source) { return !sources.contains(source); };
      if (std::ssize(sources) + std::ranges::count_if(sources_of_operands(each), is_new) >
          limits_->max_bindings) {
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
    for (const int source : state.sources) ++sources_[task][source];
  }

  void want_operands(int task, const Element& element) {
    result_.tasks[task].size += instruction_count(node(element.node));
    if (node(element.node).kind != Node::Kind::Operation) return;
    for (Element& operand : accesses(*graph_, element, result_.indices).elements)
      want(task, std::move(operand));
  }

  void recompute(int id) {
    for (const Demand& demand : states_[id].demands) {
      for (const int source : states_[id].sources) {
        if (--sources_[demand.task][source] == 0) sources_[demand.task].erase(source);
      }
      want_operands(demand.task, {id, demand.coordinates});
    }
  }

  void add_task(int id, std::optional<CutReason> limit) {
    const Node& each = node(id);
    // A tiny reduction that is spread stays a Row, which its readers can then join.
    const bool reduces = each.is(OpClass::Reduction) &&
                         (!each.unrolls() || (fusion_ && (is_spread(id) || is_spread_later(id))));

    const int task = static_cast<int>(result_.tasks.size());
    const std::int64_t extent = reduces ? each.geometry.elements() : element_count(loop_shape(*graph_, each));
    const bool own_loops = reduces || each.has_own_loops();
    result_.tasks.push_back({.node = id,
                             .reduces = reduces,
                             .extent = extent,
                             .held = states_[id].held,
                             .size = own_loops ? 1 : 0,
                             .limit = limit});
    sources_.emplace_back();
    for (const Demand& demand : states_[id].demands) {
      const Task& reader = result_.tasks[demand.task];
      states_[id].spread =
          std::max(states_[id].spread, reader.extent == extent ? states_[reader.node].spread : reader.extent);
    }

    IndexPool& pool = result_.indices;
    if (!own_loops) {
      want_operands(task, {id, pool.unflatten(pool.variable(0, extent), each.shape)});
      return;
    }
    const auto take_whole = [&](int base) {
      states_[base].updated = true;
      result_.tasks[task].reads.push_back({base, pool.constant(0), true});
    };
    if (each.is(OpClass::Custom)) {
      std::ranges::for_each(needed_whole(*graph_, each), take_whole);
      return;
    }
    for (Element& operand : turn_of(*graph_, each, pool).elements) want(task, std::move(operand));
    if (each.is(OpClass::Update)) take_whole(base_of(graph_->nodes, each));
  }

  const Graph* graph_;
  const DeviceLimits* limits_;
  bool fusion_;
  std::vector<State> states_;
  std::vector<bool> epilogues_;
  std::vector<double> costs_;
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
      append(text, read.base ? ", updates n" : ", reads n", read.node, "[",
             tasks.indices.describe(read.position), "]");
    }
    text += "\n";
  }
  return text;
}

}  // namespace vkfuse::detail
