#pragma once

#include <atomic>

namespace vkfuse::detail {

/// A mutex that costs two instructions to take and give back when nobody else wants it. A stream's is taken
/// twice for each operation, where `std::mutex` would be a fifth of the whole cost. Waiters sleep.
class LightMutex {
 public:
  void lock() noexcept {
    int expected = kFree;
    if (state_.compare_exchange_strong(expected, kHeld, std::memory_order_acquire)) [[likely]] {
      return;
    }
    while (state_.exchange(kWanted, std::memory_order_acquire) != kFree)
      state_.wait(kWanted, std::memory_order_relaxed);
  }

  void unlock() noexcept {
    if (state_.exchange(kFree, std::memory_order_release) == kWanted) [[unlikely]] {
      state_.notify_all();
    }
  }

 private:
  static constexpr int kFree = 0;
  static constexpr int kHeld = 1;
  static constexpr int kWanted = 2;  // held, and someone may be waiting

  std::atomic<int> state_ = kFree;
};

}  // namespace vkfuse::detail
