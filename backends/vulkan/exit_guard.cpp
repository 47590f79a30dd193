#include "backends/vulkan/exit_guard.hpp"

#include <atomic>
#include <bit>
#include <cstdlib>
#include <mutex>
#include <utility>
#include <vector>

#include "backends/vulkan/platform.hpp"

namespace vkfuse::detail::vulkan {
namespace {

struct Registry {
  std::mutex mutex;
  std::vector<const ExitGuard*> guards;
  std::atomic<bool> exiting = false;
};

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

void begin_exit() {
  const std::scoped_lock lock(registry().mutex);
  if (registry().exiting.exchange(true)) return;
  for (const ExitGuard* guard : registry().guards) guard->settle();
}

// `atexit` alone is too late: a driver that compiles on first use registers more destructors after ours, and
// those run first. The exiting thread's thread-locals go before any of them.
bool watch_main_thread() noexcept {
  struct Watch {
    ~Watch() { begin_exit(); }
  };
  if (!is_main_thread()) return false;
  thread_local const Watch watch;
  return true;
}

// At load time too, for programs that open their devices on other threads.
[[maybe_unused]] const bool kWatching = watch_main_thread();

}  // namespace

ExitGuard::ExitGuard(std::function<void()> settle) : settle_(std::move(settle)), process_(process_id()) {
  watch_main_thread();
  keep_ahead();
  const std::scoped_lock lock(registry().mutex);
  registry().guards.push_back(this);
}

ExitGuard::~ExitGuard() {
  const std::scoped_lock lock(registry().mutex);
  std::erase(registry().guards, this);
}

// For `exit` on another thread, where the newest handler runs first. Drivers and layers register theirs early
// on, so ours is renewed ever more rarely, and the list stays short.
void ExitGuard::keep_ahead() noexcept {
  static std::atomic<std::uint64_t> calls = 0;
  const std::uint64_t call = ++calls;
  if (call < 16 || std::has_single_bit(call)) static_cast<void>(std::atexit(begin_exit));
}

void ExitGuard::settle() const {
  if (process_ == process_id()) settle_();
}

bool process_is_exiting() noexcept { return registry().exiting; }

}  // namespace vkfuse::detail::vulkan
