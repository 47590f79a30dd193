#include "bench/host_overhead.hpp"

#include <chrono>
#include <optional>
#include <thread>

#include "absl/strings/str_format.h"
#include "bench/heap_counter.hpp"
#include "bench/process.hpp"
#include "bench/program.hpp"

namespace vkfuse::bench {
namespace {

constexpr int kWarmUpRounds = 10;
constexpr int kTimedRounds = 20000;
constexpr int kCountedRounds = 500;
constexpr double kMaxInstructions = 600;

/// A workload on the null backend, with its plans stored.
class Loop {
 public:
  explicit Loop(const std::string& name) : workload_(&find_workload(name)) {
    inputs_ = zero_inputs(*workload_, device_);
    for (int round = 0; round < kWarmUpRounds; ++round) run();
  }

  void run() { eval(workload_->run(inputs_)); }
  [[nodiscard]] Stats stats() const { return device_.stats(); }

 private:
  const Workload* workload_;
  Device device_ = Device::open({.name = "null", .fusion = true});
  std::vector<Tensor> inputs_;
};

/// The difference of two run lengths cancels start-up and planning. Nothing if valgrind is not installed.
std::optional<double> instructions_per_round(const std::string& name) {
  const auto run = [&](int rounds) {
    return run_command({"valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", this_program(),
                        "--child_repeat=" + name, "--rounds=" + std::to_string(rounds)});
  };
  const std::optional<std::string> shorter = run(kCountedRounds);
  if (!shorter) return std::nullopt;
  const std::string longer = run(2 * kCountedRounds).value();
  return (number_after("Collected :", longer) - number_after("Collected :", *shorter)) / kCountedRounds;
}

void measure(const std::string& name, benchmark::State& state, Report& report) {
  Loop loop(name);
  const Stats before = loop.stats();
  std::uint64_t allocations = 0;
  const auto start = std::chrono::steady_clock::now();
  while (state.KeepRunning()) {
    const std::uint64_t earlier = heap_allocations();
    loop.run();
    allocations += heap_allocations() - earlier;
  }
  const std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
  const Stats after = loop.stats();
  const auto ops = static_cast<double>(after.ops - before.ops);
  const double ops_per_round = ops / kTimedRounds;

  std::string instructions = "needs valgrind";
  if (const std::optional<double> per_round = instructions_per_round(name)) {
    const double per_op = state.counters["instructions_per_op"] = *per_round / ops_per_round;
    instructions = absl::StrFormat("%.0f of %.0f", per_op, kMaxInstructions);
    if (per_op > kMaxInstructions)
      report.failures.push_back(name + ": too many instructions for each operation");
  }
  if (after.plan_misses != before.plan_misses) report.failures.push_back(name + ": a warm loop plans again");
  if (allocations != 0) report.failures.push_back(name + ": a plan hit allocates on the heap");

  if (report.host_table.empty()) {
    report.host_table =
        absl::StrFormat("Host overhead on plan hits, on the null backend\n%-14s %8s %8s %16s %17s\n",
                        "workload", "ops", "ns/op", "instructions/op", "heap allocations");
  }
  absl::StrAppendFormat(&report.host_table, "%-14s %8.0f %8.1f %16s %17d\n", name, ops_per_round,
                        elapsed.count() / ops, instructions, allocations);
}

/// The host's time to replay 1,000 operations, against that of recording them again on plan hits.
void measure_sequence(benchmark::State& state, Report& report) {
  using Clock = std::chrono::steady_clock;
  constexpr double kMaxRatio = 0.2;
  const Sequence::Function chain = [](std::span<const Tensor> inputs) {
    Tensor x = inputs[0];
    for (int step = 0; step < 200; ++step) x = tanh(x * inputs[1] + 0.5) - exp(x);
    return std::vector{x};
  };
  const Device device = Device::open({.name = "null", .fusion = true});
  const std::vector<Tensor> inputs = {asarray(std::vector<float>(1024), device), asarray({1.0F}, {}, device)};
  const Sequence sequence = Sequence::record(chain, {inputs[0], 1.0});
  eval(chain(inputs));
  std::chrono::duration<double, std::micro> recording{};
  std::chrono::duration<double, std::micro> replaying{};
  while (state.KeepRunning()) {
    const auto start = Clock::now();
    eval(chain(inputs));
    const auto middle = Clock::now();
    eval(sequence.replay({inputs[0], 0.9}));
    replaying += Clock::now() - middle;
    recording += middle - start;
  }
  const double ratio = state.counters["replay_to_recording"] = replaying / recording;
  if (ratio > kMaxRatio) report.failures.emplace_back("sequence: a replay costs too much");
  absl::StrAppendFormat(
      &report.host_table,
      "A sequence of 1,000 operations: %.1f us to record, %.2f us to replay: %.3f of at most %.1f\n",
      recording.count() / kTimedRounds, replaying.count() / kTimedRounds, ratio, kMaxRatio);
}

/// The host's time for a step of a growing sequence, whose kernels are all cached, against the same step
/// again.
void measure_plan_miss(benchmark::State& state, Report& report) {
  constexpr std::int64_t kLongest = 512;
  const Device device = Device::open({.fusion = true});
  const Tensor cache = random::normal({8, kLongest, 32}, {.device = device});
  const Tensor query = random::normal({8, 1, 32}, {.device = device});
  const auto step = [&](std::int64_t length) {
    device.synchronize();
    return milliseconds([&] {
      const auto attend = [&] {
        const Tensor seen = slice(cache, {{}, {0, length}});
        return nn::layer_norm(query + matmul(nn::softmax(matmul(query, matrix_transpose(seen))), seen));
      };
      const Tensor result = attend();
      eval({result});
    });
  };
  std::vector<double> misses;
  std::vector<double> hits;
  for (std::int64_t length = 2; state.KeepRunning(); ++length) {
    const std::uint64_t compiles = device.stats().compiles;
    const double miss = step(length);
    if (device.stats().compiles != compiles) continue;
    misses.push_back(miss);
    hits.push_back(step(length));
  }
  const double ratio = state.counters["miss_to_hit"] = median(misses) / median(hits);
  absl::StrAppendFormat(&report.host_table,
                        "A plan miss with cached kernels: %.0f us, against %.1f us for a hit: %.1f times\n",
                        1e3 * median(misses), 1e3 * median(hits), ratio);
}

/// The throughput of recording from two threads, against that of one. Threads that share no device show what
/// the processor allows.
void measure_threads(benchmark::State& state, Report& report) {
  const Workload& workload = find_workload("tiny_chain");
  const Device device = Device::open({.name = "null", .fusion = true});
  const Device other = Device::open({.name = "null", .fusion = true});
  const auto work = [&](const Device& on) {
    std::vector<Tensor> inputs = zero_inputs(workload, on);
    for (int round = 0; round < 4000; ++round) eval(workload.run(inputs));
  };
  const auto time_with = [&](const Device& second) {
    return milliseconds(
        [&] { const std::array both = {std::jthread(work, device), std::jthread(work, second)}; });
  };
  std::vector<double> sharing;
  std::vector<double> apart;
  while (state.KeepRunning()) {
    const double one = milliseconds([&] { const std::jthread only(work, device); });
    sharing.push_back(2 * one / time_with(device));
    apart.push_back(2 * one / time_with(other));
  }
  state.counters["speedup"] = median(sharing);
  absl::StrAppendFormat(&report.host_table,
                        "Two threads record %.2f times as much as one; on two devices, %.2f\n",
                        median(sharing), median(apart));
}

}  // namespace

void register_host_benchmarks(Report& report) {
  // The short chain shows the cost of a drain, and the long one that of an operation.
  for (const std::string name : {"gelu", "tiny_chain"}) {
    const auto body = [name, &report](benchmark::State& state) {
      report.guard(name, state, [&] { measure(name, state, report); });
    };
    // NOLINTNEXTLINE(readability-redundant-string-cstr): Google Benchmark 1.7 takes no std::string
    benchmark::RegisterBenchmark(("host/" + name).c_str(), body)->Iterations(kTimedRounds);
  }
  const auto add = [&](const char* name, void (*measure_it)(benchmark::State&, Report&), int rounds) {
    benchmark::RegisterBenchmark(name, [=, &report](benchmark::State& state) {
      report.guard(name, state, [&] { measure_it(state, report); });
    })->Iterations(rounds);
  };
  add("host/sequence", measure_sequence, kTimedRounds);
  add("host/plan_miss", measure_plan_miss, 500);
  add("host/threads", measure_threads, 61);
}

void repeat_on_null_device(const std::string& workload, int rounds) {
  Loop loop(workload);
  for (int round = 0; round < rounds; ++round) loop.run();
}

}  // namespace vkfuse::bench
