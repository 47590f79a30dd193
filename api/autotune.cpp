// One choice for each skeleton serves every shape on a device. So plans stay a pure function of the trace and
// the limits, and nothing is timed once the device is open.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>

#include "api/open.hpp"
#include "backends/vulkan/disk_cache.hpp"
#include "runtime/runtime.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::detail {
namespace {

using Tuning = DeviceLimits::Tuning;

// Part of the key of a stored choice: change it whenever the candidates do.
constexpr const char* kVersion = "tuning 1";
constexpr int kRounds = 9;
// A candidate must beat the default by this much, so that noise seldom decides.
constexpr double kMargin = 0.95;

struct Trial {
  int Tuning::* choice;
  Shape shape;
  Tensor (*run)(const Tensor&);
};

std::vector<Trial> trials(bool cpu) {
  const std::int64_t more = cpu ? 1 : 4;
  const auto rows = [](const Tensor& x) { return nn::softmax(x); };
  const auto product = [](const Tensor& x) { return matmul(x, x); };
  return {{&Tuning::row, {4096 * more, 256}, rows},
          {&Tuning::row, {1024 * more, 1024}, rows},
          {&Tuning::row, {128 * more, 8192}, rows},
          {&Tuning::contract, {128 * more, 128 * more}, product},
          {&Tuning::contract, {512 * more, 512 * more}, product}};
}

// The logarithm of each candidate's best time. They take turns, so that a busy moment hits them all.
std::vector<double> time(const Trial& trial, std::span<const Device> devices) {
  std::vector<Tensor> inputs;
  random::Generator own;
  for (const Device& device : devices)
    inputs.push_back(random::uniform(trial.shape, {.device = device, .generator = &own}));
  eval(inputs);
  std::vector<double> best(devices.size(), inf);
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t k = 0; k < devices.size(); ++k) {
      const auto start = std::chrono::steady_clock::now();
      const Tensor result = trial.run(inputs[k]);
      devices[k].synchronize();
      best[k] = std::min(
          best[k], std::log(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()));
    }
  }
  return best;
}

Tuning measure(OpenVulkan open, vulkan::Options options, bool cpu) {
  std::vector<Device> devices;
  for (int candidate = 0; candidate < Tuning::kCandidates; ++candidate) {
    options.tuning = {candidate, candidate};
    devices.push_back(Access::device(std::make_shared<Runtime>(open(options), true, kNoBudget)));
  }
  Tuning chosen;
  for (const auto choice : {&Tuning::row, &Tuning::contract}) {
    std::array<double, Tuning::kCandidates> scores{};
    for (const Trial& trial : trials(cpu)) {
      if (trial.choice != choice) continue;
      std::ranges::transform(scores, time(trial, devices), scores.begin(), std::plus());
      scores[0] += std::log(kMargin);
    }
    chosen.*choice = static_cast<int>(std::ranges::min_element(scores) - scores.begin());
  }
  return chosen;
}

}  // namespace

Tuning autotune(OpenVulkan open, vulkan::Options options) {
  options.memory_budget = kNoBudget;  // the trials are over before the user's device exists
  std::unique_ptr<Backend> probe = open(options);
  const DeviceLimits limits = probe->limits();
  const std::string key = cat(probe->info().name, "\n", probe->info().driver, "\n",
                              static_cast<int>(options.emulate), " ", limits.subgroup_size);
  probe = nullptr;

  vulkan::DiskCache cache(options.cache_dir, kVersion);
  const std::optional<Spirv> stored = cache.find(key);
  if (stored && stored->size() == 2 && std::ranges::max(*stored) < Tuning::kCandidates) {
    return {static_cast<int>((*stored)[0]), static_cast<int>((*stored)[1])};
  }
  const Tuning chosen = measure(open, options, limits.cpu);
  log(LogLevel::Info,
      cat("autotune: timed the schedules, and chose Row ", chosen.row, " and Contract ", chosen.contract));
  cache.store(key, {static_cast<std::uint32_t>(chosen.row), static_cast<std::uint32_t>(chosen.contract)});
  return chosen;
}

}  // namespace vkfuse::detail
