#include "bench/warm_start.hpp"

#include <unistd.h>

#include <chrono>
#include <iostream>
#include <stdexcept>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_format.h"
#include "bench/process.hpp"
#include "bench/workloads.hpp"

namespace vkfuse::bench {
namespace {

namespace fs = std::filesystem;

void measure(benchmark::State& state, Report& report) {
  const fs::path folder = fs::temp_directory_path() / absl::StrFormat("vkfuse-bench-%d", getpid());
  if (!fs::create_directory(folder)) throw std::runtime_error(folder.string() + " is in the way; remove it");
  const absl::Cleanup remove_folder = [&] {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  };

  const auto run = [&] { return run_command({this_program(), "--child_cache=" + folder.string()}).value(); };
  const std::string cold = run();
  std::string warm;
  while (state.KeepRunning()) warm = run();

  const double cold_compiles = number_after("compiles:", cold);
  const double warm_compiles = number_after("compiles:", warm);
  report.cache_line = absl::StrFormat(
      "A new process's first gelu: %.0f ms and %.0f compiles with an empty disk cache, then %.0f ms and "
      "%.0f\n",
      number_after("ms:", cold), cold_compiles, number_after("ms:", warm), warm_compiles);
  if (cold_compiles == 0) report.failures.emplace_back("warm_start: the first process compiles nothing");
  if (warm_compiles != 0) report.failures.emplace_back("warm_start: the second process compiles");
}

}  // namespace

void register_warm_start_benchmark(Report& report) {
  const auto body = [&report](benchmark::State& state) {
    report.guard("warm_start", state, [&] { measure(state, report); });
  };
  benchmark::RegisterBenchmark("warm_start", body)->Iterations(1)->Unit(benchmark::kMillisecond);
}

void print_first_result_cost(const fs::path& cache_dir) {
  const Workload& workload = find_workload("gelu");
  const Device device = Device::open({.fusion = true, .cache_dir = cache_dir});
  std::vector<Tensor> inputs = upload_inputs(workload, draw_inputs(workload), device);

  const auto start = std::chrono::steady_clock::now();
  eval(workload.run(inputs));
  device.synchronize();
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
  std::cout << "compiles: " << device.stats().compiles << "\nms: " << elapsed.count() << '\n';
}

}  // namespace vkfuse::bench
