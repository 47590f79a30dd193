#include "backends/vulkan/transfers.hpp"

#include <algorithm>
#include <iterator>

#include "absl/cleanup/cleanup.h"
#include "backends/vulkan/layer.hpp"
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

Transfers::Transfers(LogicalDevice& device, Queues& queues, Mover& mover, std::int64_t budget)
    : device_(device),
      queues_(queues),
      mover_(mover),
      chunk_bytes_(
          std::min(kLargestChunk, round_down(budget / 16 / std::int64_t{kSegments + 2}, kAlignment))),
      ring_(make_buffer(device, chunk_bytes_ * std::int64_t{kSegments}, MemoryUse::Upload)),
      readback_(make_buffer(device, chunk_bytes_ * 2, MemoryUse::Readback)) {}

void Transfers::upload(Range& range, std::span<const std::byte> bytes) {
  ensure(std::ssize(bytes) <= range.bytes, "an upload fits its buffer");
  device_.check_not_lost();
  if (!bytes.empty() && !write_directly(range, 0, bytes)) stage(range, 0, bytes);
}

// Flushing a unit that is only partly new could bring back what the host's cache once held of the rest.
void Transfers::write(Range& range, std::int64_t offset, std::span<const std::byte> bytes) {
  ensure(offset >= 0 && std::ssize(bytes) <= range.size - offset, "a write lies inside its buffer");
  device_.check_not_lost();
  if (!range.block->coherent || !write_directly(range, offset, bytes)) stage(range, offset, bytes);
}

// The application may be using an exported buffer, until the semaphore that it last told us to wait for.
Serials Transfers::after(const Range& range, const Marks& marks) const {
  return range.kind == Storage::Kind::Tensor ? marks.get() : later_of(marks.get(), queues_.gate());
}

bool Transfers::write_directly(Range& range, std::int64_t offset, std::span<const std::byte> bytes) {
  if (range.block->mapped == nullptr) return false;
  // Earlier commands may be unfinished. Staging queues the write behind them, but what overflows the ring
  // would have to wait anyway.
  const Serials point = writable(range);
  if (std::ssize(bytes) > ring_.size) queues_.wait(point);
  if (!queues_.has_finished(point)) return false;
  write_mapped(device_, *range.block, range.offset + offset, bytes);
  return true;
}

void Transfers::stage(Range& range, std::int64_t offset, std::span<const std::byte> bytes) {
  for (std::int64_t done = 0; done < std::ssize(bytes); done += chunk_bytes_) {
    stage_chunk(range, offset + done, chunk_at(bytes, done, chunk_bytes_));
  }
}

void Transfers::stage_chunk(Range& range, std::int64_t offset, std::span<const std::byte> chunk) {
  const std::scoped_lock lock(ring_mutex_);
  if (segment_used_ + std::ssize(chunk) > chunk_bytes_) {
    const std::size_t next = (segment_ + 1) % kSegments;
    queues_.first().submit(
        segment_last_use_[segment_]);  // the device empties this one while we fill the next
    queues_.first().wait(segment_last_use_[next]);
    segment_ = next;
    segment_used_ = 0;
  }
  const Region staged = {&ring_, (static_cast<std::int64_t>(segment_) * chunk_bytes_) + segment_used_,
                         std::ssize(chunk)};
  write_mapped(device_, ring_, staged.offset, chunk);
  segment_last_use_[segment_] = mover_.copy(staged, range.part(offset, staged.size));
  segment_used_ += round_up(staged.size, kAlignment);
}

void Transfers::download(Range& range, std::int64_t offset, std::span<std::byte> bytes) {
  ensure(offset >= 0 && std::ssize(bytes) <= range.region().size - offset,
         "a download lies inside its buffer");
  device_.check_not_lost();
  if (bytes.empty()) return;
  if (range.block->mapped == nullptr) {
    download_staged(range, offset, bytes);
  } else {
    queues_.wait(readable(range));
    read_mapped(device_, *range.block, range.offset + offset, bytes);
  }
  queues_.finished();  // throws if the device has been lost meanwhile, which leaves its memory undefined
}

void Transfers::download_staged(Range& range, std::int64_t offset, std::span<std::byte> bytes) {
  const std::scoped_lock lock(readback_mutex_);
  // They may be on another queue, and would then land on ours.
  if (readback_abandoned_ != Serials{}) queues_.wait(readback_abandoned_);
  readback_abandoned_ = {};
  absl::Cleanup note_failure = [this] { readback_abandoned_ = queues_.last(); };

  const auto half_for = [&](std::int64_t done) { return done % (2 * chunk_bytes_); };
  const auto start_copy = [&](std::int64_t done) {
    const std::int64_t size = std::ssize(chunk_at(bytes, done, chunk_bytes_));
    return copy_out(range.part(offset + done, size), {&readback_, half_for(done), size});
  };
  Serials next = start_copy(0);
  for (std::int64_t done = 0; done < std::ssize(bytes); done += chunk_bytes_) {
    const Serials current = next;
    if (done + chunk_bytes_ < std::ssize(bytes)) next = start_copy(done + chunk_bytes_);
    queues_.wait(current);
    read_mapped(device_, readback_, half_for(done), chunk_at(bytes, done, chunk_bytes_));
  }
  std::move(note_failure).Cancel();
}

// On the queue that is still writing the source, so as not to wait for the work of another.
Serials Transfers::copy_out(const Region& source, const Region& target) {
  const Serials written = source.range->last_write.get();
  std::size_t queue = 0;
  for (std::size_t other = 1; other < kMaxQueues && !source.buffer->borrowed; ++other) {
    Serials point{};
    point[other] = written[other];
    if (!queues_.has_finished(point)) queue = other;
  }
  Serials copied{};
  copied[queue] = mover_.copy(source, target, queue);
  queues_.submit(copied);
  return copied;
}

std::byte* Transfers::map(Range& range) {
  if (range.block->mapped == nullptr) return nullptr;
  queues_.wait(writable(range));
  invalidate(device_, range.region());
  if (Layer::installed != nullptr) Layer::installed->mapped(device_, range.region());
  return range.block->mapped + range.offset;
}

void Transfers::unmap(Range& range) { flush(device_, range.region()); }

}  // namespace vkfuse::detail::vulkan
