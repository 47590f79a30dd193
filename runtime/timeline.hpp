#pragma once

// What a profiler collects while it runs.

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "vkfuse/profiler.hpp"

namespace vkfuse::detail {

/// Any thread may add to it.
class Timeline {
 public:
  using Time = std::chrono::steady_clock::time_point;
  static Time now() { return std::chrono::steady_clock::now(); }

  /// The calling thread has been in `phase` since `start`.
  void add_host(Phase phase, std::string label, Time start);
  /// `event.start` is by the device's own clock, and the event was handed to the device at `submitted`.
  void add_device(ProfileEvent event, Time submitted);

  /// The device's events are put as early as they can be, with none before its submission.
  [[nodiscard]] Profile profile() const;

 private:
  [[nodiscard]] double seconds(Time time) const {
    return std::chrono::duration<double>(time - origin_).count();
  }

  const Time origin_ = now();
  mutable std::mutex mutex_;
  std::vector<ProfileEvent> events_;
  std::vector<std::thread::id> threads_;
  std::optional<double> device_offset_;
};

/// A device's timeline, if it has one. Asking costs one load when it has none.
class TimelineSlot {
 public:
  [[nodiscard]] bool is_filled() const { return filled_.load(std::memory_order_relaxed); }
  [[nodiscard]] std::shared_ptr<Timeline> get() const {
    if (!is_filled()) return nullptr;
    const std::scoped_lock lock(mutex_);
    return timeline_;
  }
  /// False, and nothing changes, if it is given a second one.
  bool set(std::shared_ptr<Timeline> timeline);

 private:
  std::atomic<bool> filled_ = false;
  mutable std::mutex mutex_;
  std::shared_ptr<Timeline> timeline_;
};

/// Returns `work()`, and adds it to the slot's timeline, if there is one, under the name that `label()`
/// gives.
template <class Label, class Work>
auto timed(const TimelineSlot& slot, Phase phase, Label label, Work work) {
  const std::shared_ptr<Timeline> timeline = slot.get();
  const Timeline::Time start = timeline != nullptr ? Timeline::now() : Timeline::Time();
  auto result = work();
  if (timeline != nullptr) timeline->add_host(phase, label(), start);
  return result;
}

}  // namespace vkfuse::detail
