#include <nanobind/stl/tuple.h>

#include "bindings/python/core/exchange.hpp"
#include "vkfuse/distributed.hpp"

namespace vkfuse::python {
namespace {

// What both ways of running take.
struct Job {
  ChunkFunction function;
  std::vector<JoinRule> joins;
  ChunkOptions options;
};

auto numbers(const Progress& p) { return std::tuple(p.joined, p.taken, p.total, p.chunks); }

JoinRule join_rule(nb::handle join) {
  if (nb::isinstance<nb::int_>(join)) return static_cast<Join>(nb::cast<int>(join));
  return [function = tensor_function(nb::borrow(join))](const Tensor& total, const Tensor& next) {
    return function(Tensors{total, next}).at(0);
  };
}

void make_job(Job* job, nb::object callable, const nb::list& joins, OptionalDevice device,
              std::uint64_t budget, std::optional<std::int64_t> samples, nb::object report) {
  std::vector<JoinRule> rules;
  for (const nb::handle join : joins) rules.push_back(join_rule(join));
  const auto on_progress = [held = hold(std::move(report))](const Progress& progress) {
    const Callback callback;
    nb::handle(held.get())(numbers(progress));
  };
  const auto function = [listed = tensor_function(std::move(callable))](const Chunk& chunk) {
    return listed(chunk.inputs);
  };
  new (job) Job{function, std::move(rules), {device_or_default(device), budget, samples, on_progress}};
}

std::vector<HostArray> arrays_of(const nb::tuple& inputs) {
  std::vector<HostArray> arrays;
  for (const nb::handle input : inputs) arrays.push_back(host_array(input));
  return arrays;
}

}  // namespace

void bind_chunked(nb::module_& module) {
  nb::class_<Job>(module, "Job").def("__init__", make_job);
  nb::class_<ChunkedRunner> runner(module, "ChunkedRunner");
  runner.def("__init__", [](ChunkedRunner* self, const Job& job) {
    new (self) ChunkedRunner(job.function, job.joins, job.options);
  });
  runner.def("append", [](ChunkedRunner& self, const nb::tuple& inputs, bool one) {
    const std::vector<HostArray> arrays = arrays_of(inputs);
    const Call call;
    one ? self.append_sample(arrays) : self.append(arrays);
  });
  define(runner, "finish", &ChunkedRunner::finish);
  define(runner, "partial", &ChunkedRunner::partial);
  runner.def("cancel", &ChunkedRunner::cancel);
  runner.def("progress", [](const ChunkedRunner& self) { return numbers(self.progress()); });
#ifdef VKFUSE_DISTRIBUTED
  module.def("run_chunked", [](const Job& job, const nb::tuple& inputs) {
    const std::vector<HostArray> arrays = arrays_of(inputs);
    const Call call;
    return distributed::run_chunked(job.function, job.joins, arrays, job.options);
  });
#endif
}

}  // namespace vkfuse::python
