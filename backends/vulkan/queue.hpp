#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <list>
#include <mutex>

#include "backends/vulkan/batch.hpp"
#include "backends/vulkan/command_list.hpp"
#include "backends/vulkan/exit_guard.hpp"

namespace vkfuse::detail::vulkan {

using Clock = std::chrono::steady_clock;
inline constexpr Clock::time_point kNoDeadline = Clock::time_point::max();

/// One Vulkan queue. Orders the commands of all threads, submits them in batches, and tells when they have
/// finished. Its lock is never held while waiting for the device.
class Queue {
 public:
  static constexpr std::size_t kBatchesInFlight = 8;
  /// Few enough that the device starts while the host still records.
  static constexpr std::size_t kCommandsInBatch = 128;
  /// The least uniform range that a device may have.
  static constexpr std::int64_t kMaxParameterBytes = 16384;
  static constexpr std::int64_t kParameterBufferBytes = kMaxParameterBytes * std::int64_t{kBatchesInFlight};

  /// `index` is into `device.queues`.
  Queue(LogicalDevice& device, std::size_t index);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue() { settle(); }

  /// Calls `append` with the list of commands, and returns the last. If it throws, nothing was queued.
  template <class Append>
  Serial add(Append append) {
    Lock lock = lock_with_room();
    append(pending_);
    const Serial serial = pending_.last();
    submit_if_full(lock);
    return serial;
  }
  /// Has later commands wait until the application's semaphore reaches `milestone`.
  Serial add_gate(const Milestone& milestone);
  /// Has later commands wait for those of `other` up to `through`, which it starts.
  void follow(Queue& other, Serial through);

  /// Starts the commands up to `through`. Waits only if `kBatchesInFlight` submissions are unfinished, and
  /// never for one that is behind a gate.
  void submit(Serial through);
  /// Starts the commands up to `through` and waits for them. False if the deadline came first.
  bool wait(Serial through, Clock::time_point deadline = kNoDeadline);
  /// Waits for what was submitted, ignoring failures, so that what it uses can be destroyed.
  void settle() noexcept;

  /// The newest command.
  [[nodiscard]] Serial last() const;
  /// The newest command that the driver has accepted.
  [[nodiscard]] Serial submitted() const { return submitted_; }
  /// Asks the driver how far it has come.
  Serial finished();
  bool has_finished(Serial serial) { return serial <= finished_ || serial <= finished(); }

  /// The device memory that it holds.
  [[nodiscard]] std::int64_t footprint() const { return parameters_.footprint; }
  void collect_times();
  /// Adds to `dispatches`, `submits` and `barriers`.
  void report(Stats& stats) const;

 private:
  using Lock = std::unique_lock<std::mutex>;

  Lock lock_with_room();
  void submit_if_full(Lock& lock);
  void submit(Lock& lock, Serial through);
  void submit_batch(Batch& batch, Serial through);
  [[nodiscard]] Serial signalled_with(Serial through) const;
  bool await(Serial serial, Clock::time_point deadline = kNoDeadline);
  void wait_for_submitted(Clock::time_point deadline) const noexcept;
  void settle_at_exit() const noexcept;
  [[nodiscard]] VkResult wait_on_timeline(Serial serial, Clock::time_point deadline) const noexcept;
  [[nodiscard]] bool is_gated() const { return last_gate_ > finished_; }

  LogicalDevice& device_;
  const std::size_t index_;
  const BatchLimits limits_;
  Buffer parameters_;
  Owned<VkSemaphore> timeline_;
  std::atomic<Serial> submitted_ = 0;  // written under the lock
  std::atomic<Serial> finished_ = 0;   // as far as we know
  std::atomic<Serial> last_gate_ = 0;

  mutable std::mutex mutex_;
  CommandList pending_;
  std::list<Batch> batches_;  // the least recently used first
  Serials followed_{};
  std::uint64_t submits_ = 0;

  ExitGuard exit_guard_{[this] { settle_at_exit(); }};
};

}  // namespace vkfuse::detail::vulkan
