#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace vkfuse::detail::vulkan {

/// A queue's commands are numbered from 1 in the order they were queued. Its timeline semaphore counts those
/// that have finished, so 0 is always in the past.
using Serial = std::uint64_t;

inline constexpr std::size_t kMaxQueues = 4;

/// A point in the work of all queues.
using Serials = std::array<Serial, kMaxQueues>;

inline Serials later_of(Serials a, const Serials& b) {
  std::ranges::transform(a, b, a.begin(), [](Serial x, Serial y) { return std::max(x, y); });
  return a;
}

/// Whether `reached` is at or past `point` on every queue.
inline bool covers(const Serials& reached, const Serials& point) {
  return std::ranges::equal(reached, point, std::greater_equal());
}

/// The newest command of each queue that did something to a range. Each queue sets its own entry, under its
/// own lock.
class Marks {
 public:
  [[nodiscard]] Serials get() const {
    Serials serials{};
    for (std::size_t queue = 0; queue < kMaxQueues; ++queue)
      serials[queue] = marks_[queue].load(std::memory_order_relaxed);
    return serials;
  }
  void set(std::size_t queue, Serial serial) { marks_[queue].store(serial, std::memory_order_relaxed); }
  void set(const Serials& serials) {
    for (std::size_t queue = 0; queue < kMaxQueues; ++queue) set(queue, serials[queue]);
  }

 private:
  std::array<std::atomic<Serial>, kMaxQueues> marks_{};
};

}  // namespace vkfuse::detail::vulkan
