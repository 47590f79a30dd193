#include "backends/vulkan/transfers.hpp"

#include <algorithm>
#include <iterator>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

// Long enough to hide the cost of a submission behind the copy.
constexpr std::int64_t kLargestChunk = std::int64_t{2} << 20;

// The part of `bytes` that starts at `offset`, of at most `size`.
template <class Byte>
std::span<Byte> chunk_at(std::span<Byte> bytes, std::int64_t offset, std::int64_t size) {
  const std::span rest = bytes.subspan(static_cast<std::size_t>(offset));
  return rest.first(std::min(rest.size(), static_cast<std::size_t>(size)));
}

}  // namespace

Transfers::Transfers(LogicalDevice& device, Queue& queue, std::int64_t budget)
    : device_(device),
      queue_(queue),
      chunk_bytes_(
          std::min(kLargestChunk, round_down(budget / 16 / std::int64_t{kSegments + 2}, kAlignment))),
      ring_(make_buffer(device, chunk_bytes_ * std::int64_t{kSegments}, MemoryUse::Upload)),
      readback_(make_buffer(device, chunk_bytes_ * 2, MemoryUse::Readback)) {}

void Transfers::upload(Range& range, std::span<const std::byte> bytes) {
  ensure(std::ssize(bytes) <= range.bytes, "an upload fits its buffer");
  device_.check_not_lost();
  if (bytes.empty()) return;
  if (range.block->mapped != nullptr) {
    // The previous owner's commands may be unfinished. Staging queues the write behind them, but what
    // overflows the ring would have to wait anyway.
    if (std::ssize(bytes) > ring_.size) queue_.wait(range.last_use);
    if (queue_.has_finished(range.last_use)) {
      write_mapped(device_, *range.block, range.offset, bytes);
      return;
    }
  }
  for (std::int64_t offset = 0; offset < std::ssize(bytes); offset += chunk_bytes_) {
    stage_chunk(range, offset, chunk_at(bytes, offset, chunk_bytes_));
  }
}

void Transfers::stage_chunk(Range& range, std::int64_t offset, std::span<const std::byte> chunk) {
  const std::scoped_lock lock(ring_mutex_);
  if (segment_used_ + std::ssize(chunk) > chunk_bytes_) {
    const std::size_t next = (segment_ + 1) % kSegments;
    queue_.submit(segment_last_use_[segment_]);  // the device empties this one while we fill the next
    queue_.wait(segment_last_use_[next]);
    segment_ = next;
    segment_used_ = 0;
  }
  const Region staged = {&ring_, (static_cast<std::int64_t>(segment_) * chunk_bytes_) + segment_used_,
                         std::ssize(chunk)};
  write_mapped(device_, ring_, staged.offset, chunk);
  segment_last_use_[segment_] = queue_.copy_in(staged, range, offset);
  segment_used_ += round_up(staged.size, kAlignment);
}

void Transfers::download(Range& range, std::int64_t offset, std::span<std::byte> bytes) {
  ensure(offset >= 0 && std::ssize(bytes) <= range.bytes - offset, "a download lies inside its buffer");
  device_.check_not_lost();
  if (bytes.empty()) return;
  if (range.block->mapped == nullptr) {
    download_staged(range, offset, bytes);
  } else {
    queue_.wait(queue_.last_write(range));
    read_mapped(device_, *range.block, range.offset + offset, bytes);
  }
  queue_.finished();  // throws if the device has been lost meanwhile, which leaves its memory undefined
}

void Transfers::download_staged(Range& range, std::int64_t offset, std::span<std::byte> bytes) {
  const std::scoped_lock lock(readback_mutex_);
  const auto half_for = [&](std::int64_t done) { return done % (2 * chunk_bytes_); };
  const auto start_copy = [&](std::int64_t done) {
    const std::int64_t size = std::ssize(chunk_at(bytes, done, chunk_bytes_));
    const Serial copy = queue_.copy_out(range, offset + done, {&readback_, half_for(done), size});
    queue_.submit(copy);
    return copy;
  };
  Serial next = start_copy(0);
  for (std::int64_t done = 0; done < std::ssize(bytes); done += chunk_bytes_) {
    const Serial current = next;
    if (done + chunk_bytes_ < std::ssize(bytes)) next = start_copy(done + chunk_bytes_);
    queue_.wait(current);
    read_mapped(device_, readback_, half_for(done), chunk_at(bytes, done, chunk_bytes_));
  }
}

}  // namespace vkfuse::detail::vulkan
