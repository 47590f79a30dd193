#include "vkfuse/profiler.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "runtime/runtime.hpp"

namespace vkfuse {
namespace {

constexpr std::array<const char*, 4> kPhases = {"recording", "planning", "compiling", "execution"};

const char* name_of(Phase phase) { return kPhases.at(static_cast<std::size_t>(phase)); }

struct Total {
  int count = 0;
  double seconds = 0;
  double bytes = 0;

  void add(const ProfileEvent& event) {
    ++count;
    seconds += event.duration;
    bytes += static_cast<double>(event.bytes_moved);
  }
};

}  // namespace

std::string Profile::summary() const {
  std::array<Total, kPhases.size()> phases{};
  std::map<std::string, Total> by_label;
  for (const ProfileEvent& event : events) {
    phases.at(static_cast<std::size_t>(event.phase)).add(event);
    if (event.phase == Phase::Execution) by_label[event.label].add(event);
  }
  std::string text = absl::StrFormat("%10s %7s  %s\n", "ms", "count", "phase");
  for (std::size_t phase = 0; phase < phases.size(); ++phase) {
    absl::StrAppendFormat(&text, "%10.3f %7d  %s\n", 1e3 * phases[phase].seconds, phases[phase].count,
                          kPhases[phase]);
  }
  std::vector<std::pair<std::string, Total>> kernels(by_label.begin(), by_label.end());
  std::ranges::stable_sort(kernels, {}, [](const auto& kernel) { return -kernel.second.seconds; });
  absl::StrAppendFormat(&text, "\n%10s %7s %6s %8s  %s\n", "ms", "count", "share", "GB/s", "kernel");
  constexpr double kInstant = 1e-12;
  for (const auto& [label, total] : kernels) {
    absl::StrAppendFormat(&text, "%10.3f %7d %5.1f%% %8.1f  %s\n", 1e3 * total.seconds, total.count,
                          100 * total.seconds / std::max(phases.back().seconds, kInstant),
                          1e-9 * total.bytes / std::max(total.seconds, kInstant), label);
  }
  return text;
}

std::string Profile::trace() const {
  using nlohmann::json;
  json list = json::array();
  int threads = 0;
  for (const ProfileEvent& event : events) {
    threads = std::max(threads, event.thread);
    list.push_back({{"ph", "X"},
                    {"pid", 1},
                    {"tid", event.thread},
                    {"cat", name_of(event.phase)},
                    {"name", event.label},
                    {"ts", 1e6 * event.start},
                    {"dur", 1e6 * event.duration},
                    {"args", {{"bytes_moved", event.bytes_moved}}}});
  }
  for (int thread = 0; thread <= threads; ++thread) {
    const std::string name = thread == 0 ? "device" : detail::cat("thread ", thread);
    list.push_back(
        {{"ph", "M"}, {"pid", 1}, {"tid", thread}, {"name", "thread_name"}, {"args", {{"name", name}}}});
  }
  return json{{"traceEvents", list}}.dump(-1, ' ', false, json::error_handler_t::replace);
}

Profiler::Profiler(const Device& device) : device_(device) {
  device_.synchronize();
  auto timeline = std::make_shared<detail::Timeline>();
  if (!detail::Access::runtime(device_).timeline().set(timeline)) {
    detail::fail(ErrorCode::InvalidArgument, "Profiler: this device has one already; stop that first");
  }
  timeline_ = std::move(timeline);
}

Profiler::~Profiler() {
  if (timeline_ != nullptr) detail::Access::runtime(device_).timeline().set(nullptr);
}

Profile Profiler::stop() {
  if (timeline_ == nullptr) detail::fail(ErrorCode::InvalidArgument, "Profiler: it has been stopped already");
  detail::Runtime& runtime = detail::Access::runtime(device_);
  runtime.synchronize();
  runtime.backend().underlying().collect_times();
  runtime.timeline().set(nullptr);
  return std::exchange(timeline_, nullptr)->profile();
}

}  // namespace vkfuse
