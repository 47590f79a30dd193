#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "backends/vulkan/batch.hpp"
#include "backends/vulkan/command_list.hpp"
#include "backends/vulkan/exit_guard.hpp"

namespace vkfuse::detail::vulkan {

/// Orders the commands of all threads, submits them in batches, and tells when they have finished.
/// Its lock is never held while waiting for the device.
class Queue {
 public:
  static constexpr std::size_t kBatchesInFlight = 8;
  /// Few enough that the device starts while the host still records.
  static constexpr std::size_t kCommandsInBatch = 128;
  /// The least uniform range that a device may have.
  static constexpr std::int64_t kMaxParameterBytes = 16384;

  explicit Queue(LogicalDevice& device);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue() { settle(); }

  /// Queues all the steps or, if it throws, none.
  void dispatch(std::span<const CompiledStep> steps, std::span<Storage* const> buffers,
                std::span<const ScalarBits> scalars);
  /// Queue a copy between a staging buffer and the bytes of `range` from `offset` on.
  Serial copy_in(const Region& source, Range& range, std::int64_t offset);
  Serial copy_out(Range& range, std::int64_t offset, const Region& target);

  /// Starts the commands up to `through`. Waits only if `kBatchesInFlight` submissions are unfinished.
  void submit(Serial through);
  /// Starts the commands up to `through` and waits for them.
  void wait(Serial through);
  /// Waits for every command so far, and returns the last.
  Serial wait_all();
  /// Waits for what was submitted, ignoring failures, so that what it uses can be destroyed.
  void settle() noexcept;

  /// The newest command, and the newest that writes `range`.
  [[nodiscard]] Serial last() const;
  [[nodiscard]] Serial last_write(const Range& range) const;
  /// The newest command that the driver has accepted.
  [[nodiscard]] Serial submitted() const { return submitted_; }
  /// Asks the driver how far it has come.
  Serial finished();
  bool has_finished(Serial serial) { return serial <= finished_ || serial <= finished(); }

  /// The device memory that it holds.
  [[nodiscard]] std::int64_t footprint() const { return parameters_.footprint; }
  /// Fills in `dispatches`, `submits` and `barriers`.
  void report(Stats& stats) const;

 private:
  using Lock = std::unique_lock<std::mutex>;

  Lock lock_with_room();
  void submit_if_full(Lock& lock);
  void submit(Lock& lock, Serial through);
  void submit_batch(Batch& batch, Serial through);
  void await(Serial serial);
  void wait_for_submitted() const noexcept;
  [[nodiscard]] VkResult wait_on_timeline(Serial serial) const noexcept;

  LogicalDevice& device_;
  const BatchLimits limits_;
  Buffer parameters_;
  Owned<VkSemaphore> timeline_;
  std::atomic<Serial> submitted_ = 0;  // written under the lock
  std::atomic<Serial> finished_ = 0;   // as far as we know

  mutable std::mutex mutex_;
  CommandList pending_;
  std::vector<Batch> batches_;  // used in turn
  std::uint64_t submits_ = 0;

  ExitGuard exit_guard_{[this] { wait_for_submitted(); }};
};

}  // namespace vkfuse::detail::vulkan
