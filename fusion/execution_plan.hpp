#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fusion/cut.hpp"
#include "ir/device_limits.hpp"
#include "ir/kernel.hpp"
#include "ir/trace.hpp"

namespace vkfuse::detail {

/// Where a held result lies once the plan has run.
struct PlannedResult {
  int operation = 0;  ///< In the trace.
  int buffer = 0;
  Layout layout;
};

/// How to run a trace. Buffers are numbered: first the trace's storages, then `allocations`.
struct ExecutionPlan {
  std::vector<std::int64_t> allocations;  ///< Bytes; multiples of `kStorageGranule`.
  std::vector<Kernel> kernels;            ///< In the order they run.
  std::vector<PlannedResult> results;     ///< One for each held operation.
  std::vector<Cut> cuts;
  std::int64_t bytes_moved = 0;
};

struct PlanOptions {
  bool fusion = true;
  /// If set, receives each stage's product and fingerprint.
  std::string* stages = nullptr;
  /// If not negative, the plan keeps only this kernel, on the buffers of the whole. `verify` steps so.
  int only_kernel = -1;
};

/// The optimizer: a pure function, which verifies the product of each of its stages.
ExecutionPlan plan(const Trace& trace, const DeviceLimits& limits, const PlanOptions& options = {});

/// Throws `ErrorCode::Internal` unless the plan fits the device and computes what the trace holds.
void verify(const ExecutionPlan& plan, const Trace& trace, const DeviceLimits& limits);

/// Everything in the plan, instructions included.
std::string describe(const ExecutionPlan& plan);

}  // namespace vkfuse::detail
