#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>

#include "absl/strings/numbers.h"
#include "bench/device_speed.hpp"
#include "bench/host_overhead.hpp"
#include "bench/serve.hpp"
#include "bench/warm_start.hpp"

namespace vkfuse::bench {
namespace {

constexpr int kLeastRounds = 20;

void print_usage() {
  std::cout << "vkfuse_bench [OPTION...]\n"
               "  --rounds=N      time each variant N times, at least 20 (default 31)\n"
               "  --scale=X       make each workload's leading size X times as large\n"
               "  --device=NAME   as VKFUSE_DEVICE\n"
               "  --json=FILE     write every round's time, and the counts\n"
               "  --profile       print each workload's time by kernel\n"
               "  --explain       print each workload's plan and GLSL\n"
               "  --driver_math   the hand-written kernels use GLSL's built-ins, not the math library\n"
               "and the options of Google Benchmark:\n";
  benchmark::PrintDefaultHelp();
}

struct Arguments {
  SpeedOptions speed;
  std::string json;
  // For the processes that the benchmarks start.
  bool serve = false;
  std::string child_repeat;
  std::string child_cache;
};

Arguments parse(int argc, char** argv) {
  Arguments arguments;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument == "--explain") {
      arguments.speed.explain = true;
    } else if (argument == "--profile") {
      arguments.speed.profile = true;
    } else if (argument == "--serve") {
      arguments.serve = true;
    } else if (argument.starts_with("--device=")) {
      arguments.speed.device = value;
    } else if (argument.starts_with("--json=")) {
      arguments.json = value;
    } else if (argument.starts_with("--scale=")) {
      if (!absl::SimpleAtod(value, &arguments.speed.scale) ||
          !(arguments.speed.scale > 0 && arguments.speed.scale <= 1024)) {
        throw std::invalid_argument("--scale needs a number above 0 and up to 1024, not '" + value + "'");
      }
    } else if (argument == "--driver_math") {
      arguments.speed.driver_math = true;
    } else if (argument.starts_with("--rounds=")) {
      if (!absl::SimpleAtoi(value, &arguments.speed.rounds) || arguments.speed.rounds < kLeastRounds) {
        throw std::invalid_argument("--rounds needs a number from 20 up, not '" + value + "'");
      }
    } else if (argument.starts_with("--child_repeat=")) {
      arguments.child_repeat = value;
    } else if (argument.starts_with("--child_cache=")) {
      arguments.child_cache = value;
    } else {
      throw std::invalid_argument("unknown option '" + argument + "'; --help lists them");
    }
  }
  return arguments;
}

int run_benchmarks(const SpeedOptions& options, const std::string& json) {
  std::ofstream file(json);
  if (!json.empty() && !file) throw std::runtime_error("cannot write " + json);
  Report report;
  register_device_benchmarks(options, report);
  register_host_benchmarks(report);
  register_warm_start_benchmark(report);
  if (benchmark::RunSpecifiedBenchmarks() == 0)
    report.failures.emplace_back("no benchmark matches the filter");
  benchmark::Shutdown();
  if (!json.empty() && !(file << report.json << '\n' << std::flush))
    report.failures.push_back("cannot write " + json);

  // Not on the standard output, which --benchmark_format may have made JSON.
  for (const std::string& part : {report.device_table, report.host_table, report.cache_line}) {
    if (!part.empty()) std::cerr << '\n' << part;
  }
  for (const std::string& failure : report.failures) std::cerr << "FAILED " << failure << '\n';
  return report.failures.empty() ? 0 : 1;
}

int run(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, print_usage);
  const Arguments arguments = parse(argc, argv);
  if (arguments.serve) {
    serve(arguments.speed);
  } else if (!arguments.child_repeat.empty()) {
    repeat_on_null_device(arguments.child_repeat, arguments.speed.rounds);
  } else if (!arguments.child_cache.empty()) {
    print_first_result_cost(arguments.child_cache);
  } else {
    return run_benchmarks(arguments.speed, arguments.json);
  }
  return 0;
}

}  // namespace
}  // namespace vkfuse::bench

int main(int argc, char** argv) {
  try {
    return vkfuse::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "vkfuse_bench: " << error.what() << '\n';
    return 2;
  }
}
