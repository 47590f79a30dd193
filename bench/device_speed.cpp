#include "bench/device_speed.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <optional>
#include <stdexcept>

#include "absl/strings/str_format.h"
#include "bench/baseline.hpp"
#include "bench/ceilings.hpp"
#include "bench/program.hpp"
#include "runtime/runtime.hpp"
#include "runtime/value.hpp"

namespace vkfuse::bench {
namespace {

/// As a share of the result's largest magnitude: some results are differences, with no relative accuracy.
constexpr double kTolerance = 4e-6;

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

/// The three variants of one workload. Once constructed, each has given the right result, and so is warm.
class Contest {
 public:
  Contest(const Workload& workload, const HostArrays& inputs, const SpeedOptions& options)
      : device_(options.open(true)),
        fused_(workload, inputs, device_),
        unfused_device_(options.open(false)),
        unfused_(workload, inputs, unfused_device_) {
    Program reference(workload, inputs, Device::open({.name = "reference"}));
    reference.run();
    const HostArrays expected = reference.read();
    cold_ms_ = fused_.run();
    check("the fused", fused_.read(), expected);
    unfused_.run();
    unfused_dispatches_ = unfused_device_.stats().dispatches;
    check("the unfused", unfused_.read(), expected);
    if (options.scale == 1 && Baseline::exists_for(workload) && Baseline::suits(device_)) {
      baseline_.emplace(workload, inputs, device_, options.driver_math).run();
      check("the hand-written", baseline_->read(), expected);
    }
  }

  /// Returns the fused variant's seconds. The two close rivals take turns to follow the unfused one, which
  /// empties the caches.
  double run_round() {
    unfused_ms_.push_back(unfused_.run());
    baseline_first_ = !baseline_first_;
    if (baseline_ && baseline_first_) hand_ms_.push_back(milliseconds([&] { baseline_->run(); }));
    before_ = device_.stats();
    fused_ms_.push_back(fused_.run());
    after_ = device_.stats();
    if (baseline_ && !baseline_first_) hand_ms_.push_back(milliseconds([&] { baseline_->run(); }));
    return fused_ms_.back() / 1e3;
  }

  void summarize(const Workload& workload, const SpeedOptions& options, benchmark::State& state,
                 Report& report) {
    if (report.device_table.empty()) start_report(options, report);
    const double fused = state.counters["fused_ms"] = median(fused_ms_);
    const double unfused = state.counters["unfused_ms"] = median(unfused_ms_);
    nlohmann::json& json = report.json["workloads"][workload.name];
    json["rounds_ms"] = {{"vkfuse", fused_ms_}, {"unfused", unfused_ms_}};
    std::string by_hand = absl::StrFormat("%7s %10s", "-", "-");
    if (baseline_) {
      const double baseline = state.counters["hand_ms"] = median(hand_ms_);
      by_hand = absl::StrFormat("%7.2f %10.2f", baseline, fused / baseline);
      json["rounds_ms"]["hand-written"] = hand_ms_;
    }
    const std::uint64_t dispatches = after_.dispatches - before_.dispatches;
    const std::uint64_t bytes = after_.bytes_moved - before_.bytes_moved;
    const double bandwidth = 1e-6 * static_cast<double>(bytes) / fused;
    const double rate = 1e-6 * product_flops(workload) / fused;
    json.update({{"cold_ms", cold_ms_},
                 {"dispatches", dispatches},
                 {"unfused_dispatches", unfused_dispatches_},
                 {"bytes_moved", bytes},
                 {"peak_bytes", after_.peak_bytes},
                 {"gigabytes_per_second", bandwidth},
                 {"gigaflops", rate}});

    // Of the two ceilings, the one that it comes nearer to.
    const double of_bandwidth = bandwidth / report.json["ceilings"]["gigabytes_per_second"].get<double>();
    const double of_rate = rate / report.json["ceilings"]["gigaflops"].get<double>();
    const bool computes = of_rate > of_bandwidth;
    absl::StrAppendFormat(&report.device_table,
                          "%-14s %6.0f %7.2f %s %8.2f %7.1f %-7s %4.0f%% %4d of %-3d %7d %9.1f %8.1f\n",
                          workload.name, cold_ms_, fused, by_hand, unfused, computes ? rate : bandwidth,
                          computes ? "GFLOP/s" : "GB/s", 100 * std::max(of_rate, of_bandwidth), dispatches,
                          workload.max_dispatches, unfused_dispatches_, 0x1p-20 * static_cast<double>(bytes),
                          0x1p-20 * static_cast<double>(after_.peak_bytes));

    // The GPU schedules, and other sizes, may split more reductions.
    if (options.scale == 1 && detail::Access::runtime(device_).limits().cpu &&
        dispatches > workload.max_dispatches) {
      report.failures.push_back(workload.name + ": too many dispatches");
    }
    if (workload.in_place && after_.buffer_allocations != before_.buffer_allocations)
      report.failures.push_back(workload.name + ": allocates a buffer");
  }

 private:
  void start_report(const SpeedOptions& options, Report& report) const {
    const Ceilings ceilings = measure_ceilings(options.open(true));
    const DeviceInfo& info = device_.info();
    report.json = {
        {"device", info.name},
        {"driver", info.driver},
        {"scale", options.scale},
        {"ceilings",
         {{"gigabytes_per_second", ceilings.gigabytes_per_second}, {"gigaflops", ceilings.gigaflops}}}};
    report.device_table = absl::StrFormat(
        "%s; %s; at best %.1f GB/s and %.0f GFLOP/s\nMedians of %d interleaved rounds, in ms\n%-14s %6s %7s "
        "%7s %10s %8s %21s %11s %7s %9s %8s\n",
        info.name, info.driver, ceilings.gigabytes_per_second, ceilings.gigaflops, options.rounds, "workload",
        "cold", "fused", "hand", "fused/hand", "unfused", "rate, of the best", "dispatches", "unfused",
        "MiB moved", "peak MiB");
  }

  Device device_;
  Program fused_;
  Device unfused_device_;
  Program unfused_;
  std::optional<Baseline> baseline_;
  double cold_ms_ = 0;
  std::uint64_t unfused_dispatches_ = 0;
  std::vector<double> fused_ms_;
  std::vector<double> unfused_ms_;
  std::vector<double> hand_ms_;
  bool baseline_first_ = false;
  Stats before_;  // the latest fused run
  Stats after_;
};

void print_details(const Workload& workload, const HostArrays& arrays, const SpeedOptions& options) {
  const Device device = options.open(true);
  std::vector<Tensor> inputs = upload_inputs(workload, arrays, device);
  if (options.explain) std::cout << explain(workload.run(inputs), {.glsl = true}) << '\n';
  if (!options.profile) return;
  Program program(workload, arrays, device);
  program.run();
  Profiler profiler(device);
  for (int round = 0; round < options.rounds; ++round) program.run();
  std::cout << profiler.stop().summary() << '\n';
}

}  // namespace

void register_device_benchmarks(const SpeedOptions& options, Report& report) {
  for (const Workload& usual : workloads()) {
    const auto body = [workload = scaled(usual, options.scale), options, &report](benchmark::State& state) {
      report.guard(workload.name, state, [&] {
        const HostArrays inputs = draw_inputs(workload);
        if (options.explain || options.profile) print_details(workload, inputs, options);
        Contest contest(workload, inputs, options);
        while (state.KeepRunning()) state.SetIterationTime(contest.run_round());
        contest.summarize(workload, options, state, report);
      });
    };
    // NOLINTNEXTLINE(readability-redundant-string-cstr): Google Benchmark 1.7 takes no std::string
    benchmark::RegisterBenchmark(("device/" + usual.name).c_str(), body)
        ->Iterations(options.rounds)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
}

}  // namespace vkfuse::bench
