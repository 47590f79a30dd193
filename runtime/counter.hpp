#pragma once

#include <atomic>
#include <cstdint>

namespace vkfuse::detail {

/// A statistic that any thread may add to.
class Counter {
 public:
  void add(std::int64_t count) {
    value_.fetch_add(static_cast<std::uint64_t>(count), std::memory_order_relaxed);
  }
  [[nodiscard]] std::uint64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> value_ = 0;
};

}  // namespace vkfuse::detail
