#pragma once

#include "fusion/execution_plan.hpp"
#include "runtime/runtime.hpp"
#include "tests/support/devices.hpp"

namespace vkfuse::test {

/// The trace that evaluating a pending tensor would run.
inline detail::Trace trace_of(const Tensor& tensor) {
  return detail::Access::value("test", tensor).home->peek();
}

/// The plan that it would get.
inline detail::ExecutionPlan plan_of(const Tensor& tensor) {
  const Device device = tensor.device();
  return detail::plan(trace_of(tensor), limits_of(device),
                      {.fusion = detail::Access::runtime(device).fusion()});
}

}  // namespace vkfuse::test
