#include "fusion/execution_plan.hpp"

#include <algorithm>
#include <utility>

#include "fusion/row_geometry.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

void verify(const ExecutionPlan& plan, const Trace& trace, const DeviceLimits& limits) {
  std::vector<bool> defined(trace.storages.size(), true);
  defined.resize(trace.storages.size() + plan.allocations.size(), false);
  for (const std::int64_t bytes : plan.allocations) {
    ensure(bytes > 0 && bytes <= limits.max_tensor_bytes && bytes % kStorageGranule == 0,
           "a buffer fits the device");
  }

  for (const Kernel& kernel : plan.kernels) {
    verify(kernel);
    ensure(std::ssize(kernel.bindings) <= limits.max_bindings &&
               kernel.schedule.group_size <= std::max(limits.max_group_size, limits.custom.max_invocations),
           "a kernel fits the device");
    ensure(vectors_per_invocation(kernel.span, kernel.schedule) <= kMaxVectorsPerInvocation,
           "an invocation's loops are short");
    for (const Binding& binding : kernel.bindings) {
      ensure(!binding.read || defined[binding.buffer], "a buffer is written before it is read");
      ensure(!binding.written || std::cmp_greater_equal(binding.buffer, trace.storages.size()) ||
                 trace.storages[binding.buffer].overwritable != 0,
             "an input that others can see is never written");
      defined[binding.buffer] = true;
    }
  }

  ensure(std::ssize(plan.results) == std::ranges::count(trace.held, 1), "each held operation has a result");
  for (const PlannedResult& result : plan.results) {
    ensure(trace.held[result.operation] != 0 && defined[result.buffer], "a result is held and computed");
  }
}

std::string describe(const ExecutionPlan& plan) {
  std::string text;
  for (const std::int64_t bytes : plan.allocations) append(text, " allocate ", bytes, " bytes\n");
  for (std::size_t number = 0; number < plan.kernels.size(); ++number) {
    append(text, " step ", number, "\n", describe(plan.kernels[number]));
  }
  for (const PlannedResult& result : plan.results) {
    append(text, " %", result.operation, " is in buffer ", result.buffer, " at ", result.layout.offset,
           ", strides ", Shape(result.layout.strides), "\n");
  }
  return text;
}

}  // namespace vkfuse::detail
