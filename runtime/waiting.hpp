#pragma once

// The library's side of `set_wait_callback`.

#include <chrono>
#include <optional>

namespace vkfuse::detail {

/// Call before work that may take long and cannot be cancelled.
void announce_wait() noexcept;

/// Call before each wait for a device: returns how long it may last if there is a limit, or throws
/// `Cancelled`.
std::optional<std::chrono::nanoseconds> next_wait();

}  // namespace vkfuse::detail
