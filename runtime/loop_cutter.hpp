#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "runtime/window.hpp"

namespace vkfuse::detail {

/// Chooses where a stream that nobody reads is cut. Cuts at a fixed count would drift against the user's loop
/// and keep producing new plans and kernels. So each point between two operations gets a score from the code
/// around it, and past the soft cap the cut falls on the best score seen: the same point of every iteration.
/// The best points are those where most tensors have just died, as at the end of a statement or a function,
/// because there the least has to be stored.
class LoopCutter {
 public:
  static constexpr std::size_t kSoftCap = Window::kCapacity / 2;

  void note_dropped_tensor() { ++drops_; }

  /// Whether to drain a window of `size` operations before recording `op`.
  bool should_cut(Op op, std::size_t size) {
    if (size < kFirstScored) return false;
    recent_ops_ = (recent_ops_ << 8U) | static_cast<std::uint8_t>(op);
    const std::uint64_t drops = std::min<std::uint64_t>(std::exchange(drops_, 0), 255);
    const std::uint64_t score = (drops << 56U) | ((recent_ops_ * kScramble) >> 8U);
    if (size >= kSoftCap) return score >= best_ || size == Window::kCapacity;
    best_ = size < kFirstScored + sizeof(recent_ops_) ? 0 : std::max(best_, score);
    return false;
  }

 private:
  static constexpr std::size_t kFirstScored = 128;  // most windows drain sooner, and pay nothing
  static constexpr std::uint64_t kScramble = 0x9E3779B97F4A7C15;  // 2^64 over the golden ratio

  std::uint64_t recent_ops_ = 0;  // the last eight
  std::uint64_t drops_ = 0;
  std::uint64_t best_ = 0;
};

}  // namespace vkfuse::detail
