#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

#include "backends/vulkan/buffer.hpp"
#include "backends/vulkan/queues.hpp"
#include "backends/vulkan/range_allocator.hpp"

namespace vkfuse::detail::vulkan {

/// The memory of tensors: decides when to take a block from the driver, and when to give one back. A freed
/// range serves again at once, because barriers order the commands that share it. Any thread may use it.
class MemoryPool {
 public:
  /// `reserved` bytes of the `budget` are spent elsewhere, and so is what the queues hold.
  MemoryPool(LogicalDevice& device, Queues& queues, std::int64_t budget, std::int64_t reserved);

  /// Throws `ErrorCode::OutOfMemory` once waiting and trimming cannot help.
  Range& allocate(std::int64_t bytes);
  /// A range that the host can map. Null, without waiting, if there is no room.
  Range* allocate_mapped(std::int64_t bytes);
  void free(Range& range) noexcept;
  /// Waits for the submitted work, and gives the empty blocks back to the driver.
  void shrink();

  /// All the device memory that counts against the budget.
  [[nodiscard]] std::int64_t footprint() const;
  [[nodiscard]] bool has_room(std::int64_t bytes) const { return bytes <= budget_ - footprint(); }
  [[nodiscard]] bool owns(VkBuffer buffer) const;

 private:
  // Huge blocks lie apart, so that small tensors do not keep them from being trimmed.
  static constexpr std::size_t kShared = 0;
  static constexpr std::size_t kHuge = 1;
  static constexpr std::size_t kHost = 2;

  struct Arena {
    std::list<Buffer> blocks;
    RangeAllocator ranges;
    std::int64_t footprint = 0;
  };

  Range* take_or_grow(std::int64_t size);
  Range* take_at_any_cost(std::int64_t size, const Serials& finished);
  Range* grow(std::size_t index, std::int64_t block_size, std::int64_t size);
  Range& hand_out(Range& range, std::int64_t bytes);
  void trim(std::size_t index, const Serials& finished, std::int64_t largest_block = kNoBudget);
  void trim_all(const Serials& finished);
  [[noreturn]] void fail_allocation(std::int64_t bytes) const;
  [[nodiscard]] bool is_huge(std::int64_t size) const { return size > largest_shared_block_ / 2; }
  [[nodiscard]] std::int64_t held() const;
  /// The largest block that the budget allows.
  [[nodiscard]] std::int64_t room() const {
    return budget_ - held() - device_.capabilities().limits.readable_slack;
  }

  LogicalDevice& device_;
  Queues& queues_;
  const std::int64_t budget_;
  const std::int64_t reserved_;
  const std::int64_t capacity_;  // the budget or the heap, whichever is less
  const std::int64_t largest_shared_block_;
  const bool all_mapped_;  // or mapped ranges come from the host arena

  mutable std::mutex mutex_;  // never held while waiting for the device
  std::array<Arena, 3> arenas_;
  std::int64_t used_ = 0;
};

struct ReturnToPool {
  MemoryPool* pool = nullptr;
  void operator()(Range* range) const noexcept { pool->free(*range); }
};
/// A range for the backend's own use.
using PooledRange = std::unique_ptr<Range, ReturnToPool>;

}  // namespace vkfuse::detail::vulkan
