#pragma once

#include <filesystem>

#include "bench/report.hpp"

namespace vkfuse::bench {

/// Runs one program in two processes that share a new disk cache. The second must compile nothing.
void register_warm_start_benchmark(Report& report);

/// Those child processes: prints the compiles and the time that a first result takes.
void print_first_result_cost(const std::filesystem::path& cache_dir);

}  // namespace vkfuse::bench
