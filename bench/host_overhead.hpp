#pragma once

#include <string>

#include "bench/report.hpp"

namespace vkfuse::bench {

/// What an operation costs the host on a plan hit, drain and drop included, on the null backend.
void register_host_benchmarks(Report& report);

/// Repeats a workload on the null backend: the child process whose instructions callgrind counts.
void repeat_on_null_device(const std::string& workload, int rounds);

}  // namespace vkfuse::bench
