#include "fusion/partition.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "fusion/cost.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

// Starts with a group for each task and, in program order, merges each into the groups it reads from.
class Partitioner {
 public:
  Partitioner(const Graph& graph, Tasks& tasks, const DeviceLimits& limits, bool fusion)
      : graph_(&graph), tasks_(&tasks), limits_(&limits), fusion_(fusion), readers_(tasks.tasks.size()) {
    for (int id = 0; id < std::ssize(tasks.tasks); ++id) {
      Group& group = groups_.emplace_back(Group{{id}, task(id).extent, std::nullopt, std::nullopt});
      if (task(id).reduces) group.geometry = graph.nodes[task(id).node].geometry;
      if (node_of(id).has_own_loops() && !task(id).reduces && !is_witness(id)) group.owner = id;
      group_of_.push_back(id);
      for (const Task::Read& read : task(id).reads) {
        if (producer(read) >= 0) readers_[producer(read)].push_back(id);
      }
      if (node_of(id).op == Op::Output) {
        group_of_[id] = producer(task(id).reads[0]);
        groups_[group_of_[id]].tasks.push_back(id);
        group.tasks.clear();
      }
    }
  }

  void merge_all() {
    // The last task that read each source at each position. Sharing that read saves its bytes.
    absl::flat_hash_map<std::tuple<int, Index, std::int64_t>, int> last_reader;
    for (int id = 0; fusion_ && id < std::ssize(groups_); ++id) {
      newest_ = id;
      if (groups_[id].owner || is_witness(id)) continue;
      // Contractions first: an epilogue that had joined its contraction's operand could not join that too.
      for (const bool contraction : {true, false}) {
        for (const Task::Read& read : task(id).reads) {
          if (producer(read) >= 0 && is_contraction(groups_[group_of_[producer(read)]]) == contraction)
            try_merge(group_of_[producer(read)], group_of_[id]);
        }
      }
      for (const Task::Read& read : task(id).reads) {
        if (graph_->nodes[read.node].size() < task(id).extent)
          continue;  // a broadcast: too few bytes to matter
        int& sibling = last_reader.try_emplace({read.node, read.position, task(id).extent}, id).first->second;
        try_merge(group_of_[std::exchange(sibling, id)], group_of_[id]);
      }
    }
    for (int id = 0; fusion_ && id < std::ssize(groups_); ++id) {
      if (is_witness(id)) place_witness(id);
    }
  }

  Partition finish() {
    Partition result;
    result.group_of.assign(groups_.size(), -1);
    std::vector<int> order;
    for (const int group : group_of_) append_after_producers(group, order, result.group_of);

    for (int id = 0; id < std::ssize(groups_); ++id) {
      result.stored.push_back(task(id).held);
      absl::InlinedVector<int, 4> consumers = {group_of_[id]};
      for (const int reader : readers_[id]) {
        if (std::ranges::count(consumers, group_of_[reader]) > 0) continue;
        consumers.push_back(group_of_[reader]);
        result.stored.back() = true;
        result.cuts.push_back({reason_for_cut(id, reader), describe(graph_->nodes[task(id).node]),
                               result.group_of[id], result.group_of[reader]});
      }
    }
    for (const int group : order) result.groups.push_back(std::move(groups_[group]));
    return result;
  }

 private:
  [[nodiscard]] const Task& task(int id) const { return tasks_->tasks[id]; }
  [[nodiscard]] int producer(const Task::Read& read) const { return tasks_->task_of[read.node]; }

  [[nodiscard]] const Node& node_of(int id) const { return graph_->nodes[task(id).node]; }
  [[nodiscard]] bool is_witness(int id) const { return node_of(id).op == Op::Witness; }
  [[nodiscard]] bool is_contraction(const Group& group) const {
    return group.owner && node_of(*group.owner).is(OpClass::Contraction);
  }

  // Seeing a value twice does a witness no harm, so it can ride in any loops that are a multiple of its own.
  // The gather that it guards comes soon after it.
  void place_witness(int id) {
    constexpr int kReach = 8;
    Task& witness = tasks_->tasks[id];
    const std::int64_t own = witness.extent;
    for (int later = id + 1; later < std::min(id + kReach, newest_) + 1; ++later) {
      const int host = group_of_[later];
      const std::int64_t extent = groups_[host].extent;
      if (is_witness(later) || extent % own != 0) continue;
      if (try_merge(host, id)) return;
      witness.repeat = reads_alike(witness, task(later), extent / own) ? extent / own : 1;
      witness.extent = groups_[id].extent = extent;
      if (try_merge(host, id)) return;
      witness.repeat = 0;
      witness.extent = groups_[id].extent = own;
    }
  }

  // Whether `other` makes one of the witness's reads if that stays on each element for `repeat` positions.
  bool reads_alike(const Task& witness, const Task& other, std::int64_t repeat) {
    IndexPool& pool = tasks_->indices;
    Substitution slower(pool, pool, {pool.quotient(pool.variable(0, witness.extent * repeat), repeat)});
    return std::ranges::any_of(witness.reads, [&](const Task::Read& read) {
      if (pool.has_lookup(read.position)) return false;
      const Index position = slower(read.position);
      return std::ranges::any_of(other.reads, [&](const Task::Read& theirs) {
        return theirs.node == read.node && theirs.position == position;
      });
    });
  }

  [[nodiscard]] Group joined(int a, int b) const {
    const Group& frame = groups_[b].geometry || groups_[b].owner ? groups_[b] : groups_[a];
    Group group{{}, frame.extent, frame.geometry, frame.owner};
    std::ranges::merge(groups_[a].tasks, groups_[b].tasks, std::back_inserter(group.tasks));
    return group;
  }

  bool try_merge(int a, int b) {
    if (a == b) return true;
    Group group = joined(a, b);
    if (obstacle(a, b, group)) return false;
    for (const int member : groups_[b].tasks) group_of_[member] = a;
    groups_[a] = std::move(group);
    groups_[b] = {};
    return true;
  }

  // What keeps groups `a` and `b` from becoming `group`.
  std::optional<CutReason> obstacle(int a, int b, const Group& group) {
    if (!fits_loops(groups_[a], group) || !fits_loops(groups_[b], group)) return CutReason::DifferentLoops;
    for (const int member : group.tasks) {
      const int other = group_of_[member] == a ? b : a;
      for (const Task::Read& read : task(member).reads) {
        if (producer(read) < 0 || group_of_[producer(read)] != other || is_at_hand(read, member, group))
          continue;
        return task(producer(read)).reduces ? CutReason::ReductionUsedElsewhere
                                            : CutReason::CostlyToRecompute;
      }
    }
    if (const auto limit = limit_reached(a, b, group)) return limit;
    if (needs_indirectly(a, b) || needs_indirectly(b, a)) return CutReason::Dependency;
    return std::nullopt;
  }

  [[nodiscard]] bool fits_loops(const Group& part, const Group& whole) const {
    if (part.owner) return part.owner == whole.owner;
    if (whole.owner) {
      const Node& owner = node_of(*whole.owner);
      const auto fits = [&](int id) {
        return is_witness(id) ? owner.is(OpClass::Update)
                              : owner.is(OpClass::Contraction) && owner.geometry.parts() == 1;
      };
      if (!std::ranges::all_of(part.tasks, fits)) return false;
    }
    if (part.geometry) return part.geometry == whole.geometry;
    return part.extent == whole.extent ||
           (whole.geometry && whole.geometry->parts() == 1 && part.extent == whole.geometry->rows);
  }

  // Whether the invocation that needs this element of a task of the same group is the one that computed it.
  bool is_at_hand(const Task::Read& read, int reader, const Group& group) {
    const Task& source = task(producer(read));
    if (read.base || reader == group.owner || task(reader).repeat != 0 ||
        node_of(producer(read)).is(OpClass::Update))
      return false;
    IndexPool& pool = tasks_->indices;
    const Index own = pool.variable(0, task(reader).extent);
    const bool source_per_row = source.reduces || source.extent != group.extent;
    const bool reader_per_row = task(reader).extent != group.extent;
    if (!source_per_row || !group.geometry) return !reader_per_row && read.position == own;
    if (group.geometry->parts() > 1) return false;
    return read.position == (reader_per_row ? own : group.geometry->row_of(pool, own));
  }

  [[nodiscard]] std::optional<CutReason> limit_reached(int a, int b, const Group& group) const {
    const auto outside = [&](int id) { return group_of_[id] != a && group_of_[id] != b; };
    absl::flat_hash_set<int> sources;
    int size = 0;
    int reductions = 0;
    for (const int member : group.tasks) {
      size += task(member).size;
      reductions += task(member).reduces ? 1 : 0;
      if (task(member).held || std::ranges::any_of(readers_[member], outside)) {
        sources.insert(graph_->source(task(member).node));
      }
      for (const Task::Read& read : task(member).reads) {
        if (!read.base && (producer(read) < 0 || outside(producer(read))))
          sources.insert(graph_->source(read.node));
      }
    }
    if (size > kMaxKernelSize || reductions > kMaxReductionsPerKernel) return CutReason::KernelTooLarge;
    if (std::cmp_greater(sources.size(), limits_->max_bindings)) return CutReason::TooManyBindings;
    return std::nullopt;
  }

  // Whether `consumer` needs a third group that needs `wanted`.
  [[nodiscard]] bool needs_indirectly(int consumer, int wanted) const {
    // Forwards from `wanted`: merging goes in program order, so little has been built on it yet.
    std::vector<int> stack = {wanted};
    absl::flat_hash_set<int> seen = {wanted};
    while (!stack.empty()) {
      const int group = stack.back();
      stack.pop_back();
      for (const int member : groups_[group].tasks) {
        for (const int reader : readers_[member]) {
          const int next = group_of_[reader];
          if (next == consumer && group != wanted) return true;
          if (next != consumer && reader <= newest_ && seen.insert(next).second) stack.push_back(next);
        }
      }
    }
    return false;
  }

  CutReason reason_for_cut(int id, int reader) {
    const Node& node = graph_->nodes[task(id).node];
    if (node.op == Op::Output || node_of(reader).op == Op::Launch) return CutReason::CustomKernel;
    if (node.geometry.parts() > 1) return CutReason::SplitReduction;
    if (task(id).limit) return *task(id).limit;
    if (!fusion_) return CutReason::FusionOff;
    if (node.stored) return CutReason::UpdatedInPlace;
    if (node_of(reader).is(OpClass::Contraction)) return CutReason::CostlyPrologue;
    if (groups_[group_of_[id]].owner || is_witness(id)) return CutReason::EndsKernel;
    const int a = group_of_[id];
    const int b = group_of_[reader];
    const std::optional<CutReason> reason = obstacle(a, b, joined(a, b));
    if (reason == CutReason::DifferentLoops && !task(id).reduces && !task(id).held && !groups_[a].geometry) {
      return CutReason::CostlyToRecompute;
    }
    // With no obstacle left, the two were over the bindings when they met, before others joined them.
    return reason.value_or(CutReason::TooManyBindings);
  }

  void append_after_producers(int root, std::vector<int>& order, std::vector<int>& placed) const {
    for (std::vector<int> stack = {root}; !stack.empty();) {
      const int group = stack.back();
      const std::size_t waiting = stack.size();
      const bool done = placed[groups_[group].tasks[0]] >= 0;
      for (const int member : groups_[group].tasks) {
        for (const Task::Read& read : task(member).reads) {
          const int from = producer(read);
          if (!done && from >= 0 && group_of_[from] != group && placed[from] < 0)
            stack.push_back(group_of_[from]);
        }
      }
      if (stack.size() > waiting) continue;
      stack.pop_back();
      if (done) continue;
      for (const int member : groups_[group].tasks) placed[member] = static_cast<int>(order.size());
      order.push_back(group);
    }
  }

  const Graph* graph_;
  Tasks* tasks_;
  const DeviceLimits* limits_;
  bool fusion_;
  std::vector<std::vector<int>> readers_;  // for each task
  std::vector<Group> groups_;              // empty once merged into another
  std::vector<int> group_of_;
  int newest_ = 0;  // later tasks are still alone, and nothing before them reads them
};

}  // namespace

Partition partition(const Graph& graph, Tasks& tasks, const DeviceLimits& limits, bool fusion) {
  Partitioner partitioner(graph, tasks, limits, fusion);
  partitioner.merge_all();
  return partitioner.finish();
}

void verify(const Partition& groups, const Tasks& tasks) {
  for (int id = 0; id < std::ssize(tasks.tasks); ++id) {
    const int group = groups.group_of[id];
    ensure(group >= 0 && std::ranges::binary_search(groups.groups[group].tasks, id),
           "each task is in its group");
    for (const Task::Read& read : tasks.tasks[id].reads) {
      const int from = tasks.task_of[read.node];
      ensure(from < 0 || groups.group_of[from] == group ||
                 (groups.group_of[from] < group && groups.stored[from]),
             "what a group reads from another is stored first");
    }
  }
}

std::string describe(const Partition& groups, const Tasks& tasks) {
  std::string text;
  for (const Group& group : groups.groups) {
    const char* loops = group.geometry ? "Row" : "Map";
    append(text, "  ", group.owner ? cat("n", tasks.tasks[*group.owner].node) : loops, " over ", group.extent,
           ":");
    for (const int id : group.tasks)
      append(text, " n", tasks.tasks[id].node, groups.stored[id] ? " (stored)" : "");
    text += "\n";
  }
  return text;
}

}  // namespace vkfuse::detail
