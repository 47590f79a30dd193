#pragma once

#include <atomic>
#include <cstdint>

// Two events take every device away from a process: its exit, and a fork, which leaves the child with the
// driver's state and our locks but without the threads that they belong to. The Vulkan backend watches for
// both. This is what the rest of the library sees of them.

namespace vkfuse::detail {

enum class ProcessState : std::uint8_t {
  Unused,   ///< No device has been listed or opened, so a fork does no harm.
  Running,  ///< The usual state.
  Closing,  ///< `exit` is waiting for the calls and the work in flight.
  Closed,   ///< It has gone on to the static destructors, the driver's among them.
  Forked,   ///< A child of a process that had used the library.
};

inline std::atomic<ProcessState> process_state = ProcessState::Unused;

/// Whether locks may be held by threads that will never release them, so that nothing may be freed.
inline bool devices_are_abandoned() noexcept {
  return process_state.load(std::memory_order_relaxed) > ProcessState::Running;
}

[[noreturn, gnu::cold]] void fail_forked();

/// Call before taking any lock.
inline void check_not_forked() {
  if (process_state.load(std::memory_order_relaxed) == ProcessState::Forked) [[unlikely]] {
    fail_forked();
  }
}

/// From now on, a forked child is refused.
inline void note_use() noexcept {
  ProcessState state = process_state;
  if (state == ProcessState::Unused) process_state.compare_exchange_strong(state, ProcessState::Running);
}

}  // namespace vkfuse::detail
