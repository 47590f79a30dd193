#include "backends/vulkan/exit_guard.hpp"

#include <atomic>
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
  // For `exit` on another thread. The driver is loaded by now, so this precedes its ordinary destructors.
  [[maybe_unused]] static const int registered = std::atexit(begin_exit);
  const std::scoped_lock lock(registry().mutex);
  registry().guards.push_back(this);
}

ExitGuard::~ExitGuard() {
  const std::scoped_lock lock(registry().mutex);
  std::erase(registry().guards, this);
}

void ExitGuard::settle() const {
  if (process_ == process_id()) settle_();
}

bool process_is_exiting() noexcept { return registry().exiting; }

}  // namespace vkfuse::detail::vulkan
