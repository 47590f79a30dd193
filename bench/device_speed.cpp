#include "bench/device_speed.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <optional>
#include <stdexcept>

#include "absl/strings/str_format.h"
#include "bench/baseline.hpp"
#include "bench/workloads.hpp"
#include "runtime/runtime.hpp"
#include "runtime/value.hpp"

namespace vkfuse::bench {
namespace {

/// As a share of the result's largest magnitude: some results are differences, with no relative accuracy.
constexpr double kTolerance = 4e-6;

/// A workload on one device, through the public interface.
class Program {
 public:
  Program(const Workload& workload, const HostArrays& inputs, const Device& device)
      : workload_(&workload), device_(device), inputs_(upload_inputs(workload, inputs, device)) {}

  /// Records it, and waits until the device is idle.
  Results run() {
    Results results = workload_->run(inputs_);
    device_.synchronize();
    return results;
  }

  HostArrays run_and_read() {
    HostArrays arrays;
    for (const Tensor& result : run()) arrays.push_back(result.to_vector<float>());
    return arrays;
  }

 private:
  const Workload* workload_;
  Device device_;
  std::vector<Tensor> inputs_;
};

void check(const char* variant, const HostArrays& actual, const HostArrays& expected) {
  for (std::size_t k = 0; k < expected.size(); ++k) {
    float largest = 0;
    for (const float value : expected[k]) largest = std::max(largest, std::abs(value));
    for (std::size_t i = 0; i < expected[k].size(); ++i) {
      if (std::abs(actual.at(k).at(i) - expected[k][i]) <= kTolerance * largest) continue;
      throw std::runtime_error(absl::StrFormat("%s result %d is %.9g at %d, where the reference has %.9g",
                                               variant, k, actual[k][i], i, expected[k][i]));
    }
  }
}

class Timings {
 public:
  /// Returns the seconds that `action` took.
  template <class Action>
  double measure(Action action) {
    const auto start = std::chrono::steady_clock::now();
    action();
    return seconds_.emplace_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

  double median_ms() {
    std::ranges::sort(seconds_);
    return 1e3 * seconds_[seconds_.size() / 2];
  }

 private:
  std::vector<double> seconds_;
};

/// The three variants of one workload. Once constructed, each has given the right result, and so is warm.
class Contest {
 public:
  Contest(const Workload& workload, const HostArrays& inputs, bool driver_math)
      : device_(Device::open({.fusion = true})),
        fused_(workload, inputs, device_),
        unfused_(workload, inputs, Device::open({.fusion = false})) {
    const HostArrays expected = Program(workload, inputs, Device::open({.name = "reference"})).run_and_read();
    check("the fused", fused_.run_and_read(), expected);
    check("the unfused", unfused_.run_and_read(), expected);
    if (Baseline::suits(device_)) {
      baseline_.emplace(workload, inputs, device_, driver_math).run();
      check("the hand-written", baseline_->read(), expected);
    }
  }

  /// Returns the fused variant's seconds. The two close rivals take turns to follow the unfused one, which
  /// empties the caches.
  double run_round() {
    unfused_times_.measure([&] { unfused_.run(); });
    baseline_first_ = !baseline_first_;
    if (baseline_ && baseline_first_) baseline_times_.measure([&] { baseline_->run(); });
    before_ = device_.stats();
    const double seconds = fused_times_.measure([&] { fused_.run(); });
    after_ = device_.stats();
    if (baseline_ && !baseline_first_) baseline_times_.measure([&] { baseline_->run(); });
    return seconds;
  }

  void summarize(const Workload& workload, benchmark::State& state, Report& report) {
    const double fused = state.counters["fused_ms"] = fused_times_.median_ms();
    const double unfused = state.counters["unfused_ms"] = unfused_times_.median_ms();
    std::string by_hand = absl::StrFormat("%8s %10s", "-", "-");
    if (baseline_) {
      const double baseline = state.counters["hand_ms"] = baseline_times_.median_ms();
      by_hand = absl::StrFormat("%8.2f %10.2f", baseline, fused / baseline);
    }
    const std::uint64_t dispatches = after_.dispatches - before_.dispatches;
    const std::uint64_t buffers = after_.buffer_allocations - before_.buffer_allocations;

    if (report.device_table.empty()) {
      report.device_table = absl::StrFormat(
          "%s; %s\nMedians of %d interleaved rounds, in ms\n%-14s %8s %8s %10s %8s %13s %10s %7s\n",
          device_.info().name, device_.info().driver, state.iterations(), "workload", "fused", "hand",
          "fused/hand", "unfused", "unfused/fused", "dispatches", "buffers");
    }
    absl::StrAppendFormat(&report.device_table, "%-14s %8.2f %s %8.2f %13.2f %5d of %d %7d\n", workload.name,
                          fused, by_hand, unfused, unfused / fused, dispatches, workload.max_dispatches,
                          buffers);

    // The GPU schedules may split more reductions.
    if (detail::Access::runtime(device_).limits().cpu && dispatches > workload.max_dispatches) {
      report.failures.push_back(workload.name + ": too many dispatches");
    }
    if (workload.in_place && buffers != 0) report.failures.push_back(workload.name + ": allocates a buffer");
  }

 private:
  Device device_;
  Program fused_;
  Program unfused_;
  std::optional<Baseline> baseline_;
  Timings fused_times_;
  Timings unfused_times_;
  Timings baseline_times_;
  bool baseline_first_ = false;
  Stats before_;  // the latest fused run
  Stats after_;
};

void print_plan(const Workload& workload, const HostArrays& arrays) {
  std::vector<Tensor> inputs = upload_inputs(workload, arrays, Device::open({.fusion = true}));
  std::cout << explain(workload.run(inputs), {.glsl = true}) << '\n';
}

}  // namespace

void register_device_benchmarks(const SpeedOptions& options, Report& report) {
  for (const Workload& workload : workloads()) {
    const auto body = [&workload, options, &report](benchmark::State& state) {
      report.guard(workload.name, state, [&] {
        const HostArrays inputs = draw_inputs(workload);
        if (options.explain) print_plan(workload, inputs);
        Contest contest(workload, inputs, options.driver_math);
        while (state.KeepRunning()) state.SetIterationTime(contest.run_round());
        contest.summarize(workload, state, report);
      });
    };
    // NOLINTNEXTLINE(readability-redundant-string-cstr): Google Benchmark 1.7 takes no std::string
    benchmark::RegisterBenchmark(("device/" + workload.name).c_str(), body)
        ->Iterations(options.rounds)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace vkfuse::bench
