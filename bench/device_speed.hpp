#pragma once

#include "bench/report.hpp"

namespace vkfuse::bench {

struct SpeedOptions {
  int rounds = 31;
  bool driver_math = false;  ///< The hand-written kernels use GLSL's built-ins.
  bool explain = false;      ///< Print each workload's plan and GLSL.
};

/// One benchmark for each workload: fused, unfused and hand-written, checked and then timed in turns.
void register_device_benchmarks(const SpeedOptions& options, Report& report);

}  // namespace vkfuse::bench
