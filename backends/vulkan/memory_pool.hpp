#pragma once

#include <cstdint>
#include <list>
#include <mutex>

#include "backends/vulkan/buffer.hpp"
#include "backends/vulkan/queue.hpp"
#include "backends/vulkan/range_allocator.hpp"

namespace vkfuse::detail::vulkan {

/// The memory of tensors: decides when to take a block from the driver, and when to give one back. A freed
/// range serves again at once, because barriers order the commands that share it. Any thread may use it.
class MemoryPool {
 public:
  /// `reserved` bytes of the `budget` are already spent elsewhere.
  MemoryPool(LogicalDevice& device, Queue& queue, std::int64_t budget, std::int64_t reserved);

  /// Throws `ErrorCode::OutOfMemory` once waiting and trimming cannot help.
  Range& allocate(std::int64_t bytes);
  void free(Range& range) noexcept;
  /// Waits for the submitted work, and gives the empty blocks back to the driver.
  void shrink();

 private:
  struct Arena {
    std::list<Buffer> blocks;
    RangeAllocator ranges;
    std::int64_t footprint = 0;
  };

  Range* take_or_grow(std::int64_t size);
  Range* take_at_any_cost(std::int64_t size, Serial finished);
  Range* grow(Arena& arena, std::int64_t block_size, std::int64_t size);
  static void trim(Arena& arena, Serial finished, std::int64_t largest_block = kNoBudget);
  [[noreturn]] void fail_allocation(std::int64_t bytes) const;
  [[nodiscard]] bool is_huge(std::int64_t size) const { return size > largest_shared_block_ / 2; }
  [[nodiscard]] std::int64_t held() const { return reserved_ + shared_.footprint + huge_.footprint; }
  /// The largest block that the budget allows.
  [[nodiscard]] std::int64_t room() const {
    return budget_ - held() - device_.capabilities().limits.readable_slack;
  }

  LogicalDevice& device_;
  Queue& queue_;
  const std::int64_t budget_;
  const std::int64_t reserved_;
  const std::int64_t capacity_;  // the budget or the heap, whichever is less
  const std::int64_t largest_shared_block_;

  std::mutex mutex_;  // never held while waiting for the device
  Arena shared_;
  Arena huge_;  // apart, so that small tensors do not keep huge blocks from being trimmed
  std::int64_t used_ = 0;
};

}  // namespace vkfuse::detail::vulkan
