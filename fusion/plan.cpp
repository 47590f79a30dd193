// The optimizer's table of contents.

#include <utility>

#include "fusion/assign_memory.hpp"
#include "fusion/execution_plan.hpp"
#include "fusion/lower.hpp"
#include "fusion/partition.hpp"
#include "fusion/schedule.hpp"
#include "ir/text.hpp"

namespace vkfuse::detail {
namespace {

template <class... Product>
void show(const PlanOptions& options, const char* stage, const Product&... product) {
  if (options.stages == nullptr) return;
  const std::string text = describe(product...);
  append(*options.stages, stage_heading(stage, fingerprint(text)), text);
}

}  // namespace

ExecutionPlan plan(const Trace& trace, const DeviceLimits& limits, const PlanOptions& options) {
  verify(trace);
  show(options, "trace", trace);

  Graph graph = expand_layers(simplify(trace), limits);
  graph = prepare_updates(split_reductions(shape_contractions(std::move(graph), limits), limits));
  verify(graph);
  show(options, "graph", graph);

  const std::vector<Result> results = locate_results(graph, options.fusion);
  Tasks tasks = choose_tasks(graph, results, limits, options.fusion);
  verify(tasks, graph);
  show(options, "tasks", tasks);

  Partition groups = partition(graph, tasks, limits, options.fusion);
  verify(groups, tasks);
  show(options, "partition", groups, tasks);

  std::vector<Kernel> kernels = lower(graph, tasks, groups);
  ExecutionPlan planned = assign_memory(graph, results, std::move(kernels), std::move(groups.cuts));
  for (Kernel& kernel : planned.kernels) {
    kernel.schedule = choose_schedule(kernel, limits);
    kernel.work = scheduled_work(kernel);
  }
  verify(planned, trace, limits);
  show(options, "plan", planned);
  if (options.only_kernel >= 0) planned.kernels = {planned.kernels.at(options.only_kernel)};
  return planned;
}

}  // namespace vkfuse::detail
