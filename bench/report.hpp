#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "benchmark/benchmark.h"

namespace vkfuse::bench {

/// What the benchmarks leave for the end of the run.
struct Report {
  std::string device_table;
  std::string host_table;
  std::string cache_line;
  nlohmann::json json = nlohmann::json::object();  ///< What --json writes, and bench/compare.py reads.
  /// Wrong results and broken counts. A time never fails a run: it depends on what else the machine does.
  std::vector<std::string> failures;

  /// Runs a benchmark's body, and turns an exception into a failure.
  void guard(const std::string& name, benchmark::State& state, const std::function<void()>& body) {
    try {
      body();
    } catch (const std::exception& error) {
      failures.push_back(name + ": " + error.what());
      state.SkipWithError(error.what());
    }
  }
};

}  // namespace vkfuse::bench
