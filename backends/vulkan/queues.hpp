#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "backends/vulkan/queue.hpp"

namespace vkfuse::detail::vulkan {

/// A device's queues, and the order between them: a command waits for those of other queues that it conflicts
/// with, which the marks of its ranges name. Queue 0 takes the uploads, and all that involves the
/// application: its semaphores, and its buffers, which may overlap in ways that marks cannot show.
class Queues {
 public:
  explicit Queues(LogicalDevice& device);

  /// Queue 0 is always open.
  [[nodiscard]] bool is_open(std::size_t index) const { return open_[index] != nullptr; }
  void open(std::size_t index);
  Queue& first() { return *owned_[0]; }

  /// Queues all the steps or, if it throws, none. They go to queue `index` if that is open, and can take
  /// them.
  void dispatch(std::size_t index, std::span<const CompiledStep> steps, std::span<Storage* const> buffers,
                std::span<const ScalarBits> scalars);

  /// Calls `append` with the commands of queue `index`, to add one that reads `source` and writes `target`.
  template <class Append>
  Serial transfer(std::size_t index, const Region& source, const Region& target, Append append) {
    Serials earlier = gate();
    if (source.range != nullptr) earlier = later_of(earlier, source.range->last_write.get());
    if (target.range != nullptr) earlier = later_of(earlier, target.range->last_use.get());
    follow(index, earlier);
    const Serial serial = owned_[index]->add(append);
    if (index == 0) raise(last_shared_, serial);
    return serial;
  }

  /// Has all later commands wait for the application's semaphore.
  void add_gate(const Milestone& milestone) { raise(gate_, first().add_gate(milestone)); }
  /// Has the application's semaphore signalled after all commands so far, once they are submitted.
  void add_signal(const Milestone& milestone);
  /// The newest wait for the application.
  [[nodiscard]] Serials gate() const { return {gate_}; }

  /// As `Queue`'s, for all of them.
  [[nodiscard]] Serials last() const;
  [[nodiscard]] Serials submitted() const;
  Serials finished();
  bool has_finished(const Serials& point);
  void submit(const Serials& through);
  bool wait(const Serials& through, Clock::time_point deadline = kNoDeadline);
  void settle() noexcept;
  [[nodiscard]] std::int64_t footprint() const;
  void collect_times();
  void report(Stats& stats) const;

  /// The newest dispatch that was meant for queue `index`, and the newest transfer.
  [[nodiscard]] Serials last_for(std::size_t index) const;
  /// Waits for every command so far, and returns the last.
  Serials wait_all();

 private:
  static void raise(std::atomic<Serial>& mark, Serial serial);
  void follow(std::size_t index, const Serials& earlier);
  template <class Action>
  void for_each(Action action) const;

  LogicalDevice& device_;
  std::mutex opening_;
  std::array<std::unique_ptr<Queue>, kMaxQueues> owned_;
  std::array<std::atomic<Queue*>, kMaxQueues> open_{};
  std::atomic<Serial> gate_ = 0;
  std::atomic<Serial> last_shared_ = 0;  // of what queue 0 does on behalf of the others
};

}  // namespace vkfuse::detail::vulkan
