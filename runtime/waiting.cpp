#include "runtime/waiting.hpp"

#include <atomic>

#include "ir/diagnostics.hpp"
#include "vkfuse/wait.hpp"

namespace vkfuse {
namespace {

constexpr std::chrono::milliseconds kBetweenCallbacks(20);

std::atomic<WaitCallback> wait_callback = nullptr;

}  // namespace

WaitCallback set_wait_callback(WaitCallback callback) noexcept { return wait_callback.exchange(callback); }

void detail::announce_wait() noexcept {
  if (const WaitCallback callback = wait_callback) callback();
}

std::optional<std::chrono::nanoseconds> detail::next_wait() {
  const WaitCallback callback = wait_callback;
  if (callback == nullptr) return std::nullopt;
  if (!callback()) fail(ErrorCode::Cancelled, "the wait for the device was cancelled; its work stays queued");
  return kBetweenCallbacks;
}

}  // namespace vkfuse
