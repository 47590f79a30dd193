#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>

#include "backends/vulkan/buffer.hpp"
#include "backends/vulkan/mover.hpp"
#include "backends/vulkan/queues.hpp"

namespace vkfuse::detail::vulkan {

/// Moves bytes between the host and tensors: directly where their memory is mapped, and otherwise in chunks
/// through two staging buffers. Those are made up front, so a full device can still be read.
class Transfers {
 public:
  /// Takes at most a sixteenth of `budget`.
  Transfers(LogicalDevice& device, Queues& queues, Mover& mover, std::int64_t budget);

  /// `range` is fresh from the pool, although commands may still use its memory.
  void upload(Range& range, std::span<const std::byte> bytes);
  void download(Range& range, std::int64_t offset, std::span<std::byte> bytes);
  /// To any bytes of a range, after the commands that use it.
  void write(Range& range, std::int64_t offset, std::span<const std::byte> bytes);
  /// Starts a copy of `source` to `target`, which the host is to read. Returns when that may happen.
  Serials copy_out(const Region& source, const Region& target);

  /// As `Backend`'s.
  std::byte* map(Range& range);
  void unmap(Range& range);

  /// When the host may read or write a mapped range.
  [[nodiscard]] Serials readable(const Range& range) const { return after(range, range.last_write); }
  [[nodiscard]] Serials writable(const Range& range) const { return after(range, range.last_use); }

  /// The device memory that it holds.
  [[nodiscard]] std::int64_t footprint() const { return ring_.footprint + readback_.footprint; }

 private:
  static constexpr std::size_t kSegments = 4;

  [[nodiscard]] Serials after(const Range& range, const Marks& marks) const;
  bool write_directly(Range& range, std::int64_t offset, std::span<const std::byte> bytes);
  void stage(Range& range, std::int64_t offset, std::span<const std::byte> bytes);
  void stage_chunk(Range& range, std::int64_t offset, std::span<const std::byte> chunk);
  void download_staged(Range& range, std::int64_t offset, std::span<std::byte> bytes);

  LogicalDevice& device_;
  Queues& queues_;
  Mover& mover_;
  const std::int64_t chunk_bytes_;

  // Uploads fill the ring's segments in turn, each of one chunk, and wait only on coming round to a busy one.
  std::mutex ring_mutex_;
  Buffer ring_;
  std::array<Serial, kSegments> segment_last_use_{};
  std::size_t segment_ = 0;
  std::int64_t segment_used_ = 0;

  // Two chunks: the device fills one while the host empties the other. Only other downloads wait for this
  // lock.
  std::mutex readback_mutex_;
  Buffer readback_;
  Serials readback_abandoned_{};  // covers the copies that a failed download has left behind
};

}  // namespace vkfuse::detail::vulkan
