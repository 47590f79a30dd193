#include "backends/vulkan/exit_guard.hpp"

#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "backends/vulkan/platform.hpp"
#include "ir/diagnostics.hpp"
#include "runtime/process.hpp"

namespace vkfuse::detail::vulkan {
namespace {

// Far longer than an exit takes, unless it is waiting for the sleeping thread.
constexpr std::chrono::seconds kGrace{3};

// Exit handlers cannot be removed, so only this many ending threads add one after each new kernel.
constexpr std::int64_t kRenewals = 256;

std::atomic<std::int64_t> renewals_left = kRenewals;
std::atomic<int> threads_with_passes = 0;
thread_local int passes = 0;
thread_local bool is_exiting_thread = false;

struct Registry {
  std::mutex mutex;
  std::vector<const ExitGuard*> guards;
};

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

template <class Condition>
void sleep_while(Condition holds) {
  while (holds()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

void begin_exit() {
  note_use();
  ProcessState running = ProcessState::Running;
  if (!process_state.compare_exchange_strong(running, ProcessState::Closing)) return;
  is_exiting_thread = true;
  // From inside a call (the log callback may exit), the others could be waiting for one of our locks.
  if (passes == 0) sleep_while([] { return threads_with_passes > 0; });
  const std::scoped_lock lock(registry().mutex);
  for (const ExitGuard* guard : registry().guards) guard->settle();
  process_state = ProcessState::Closed;
}

// `atexit` alone is too late: a driver that compiles on first use registers more destructors after ours, and
// those run first. The exiting thread's thread-locals go before any of them. Only on the main thread does
// their end mean `exit`, so the others merely put our handler in front again.
void watch_this_thread() noexcept {
  struct Watch {
    ~Watch() {
      if (is_main_thread()) {
        begin_exit();
      } else if (renewals_left-- > 0) {
        static_cast<void>(std::atexit(begin_exit));
      }
    }
  };
  thread_local const Watch watch;
}

// A thread counts itself before it reads the state, and `begin_exit` does the reverse, so one sees the other.
bool take_pass() noexcept {
  if (passes == 0) {
    note_use();
    watch_this_thread();
    ++threads_with_passes;
    if (process_state != ProcessState::Running) {
      --threads_with_passes;
      // Or a destructor would remove its guard before that has been settled.
      sleep_while([] { return process_state == ProcessState::Closing; });
      return false;
    }
  }
  ++passes;
  return true;
}

bool watch_process() noexcept {
  watch_this_thread();  // the main one as a rule, which may leave all use of devices to others
  call_in_forked_children([] {
    if (process_state != ProcessState::Unused) process_state = ProcessState::Forked;
  });
  return true;
}

[[maybe_unused]] const bool kWatching = watch_process();

}  // namespace

DriverPass::DriverPass() : granted_(take_pass()) {
  if (granted_) return;
  check_not_forked();
  if (!is_exiting_thread) std::this_thread::sleep_for(kGrace);
  fail(
      ErrorCode::Unsupported,
      "the process is exiting, and the driver may have shut down; compute, read and join threads before main "
      "returns, not in a static's destructor");
}

DriverPass::DriverPass(std::nothrow_t /*tag*/) noexcept : granted_(take_pass()) {}

DriverPass::~DriverPass() {
  if (granted_ && --passes == 0) --threads_with_passes;
}

ExitGuard::ExitGuard(std::function<void()> settle) : settle_(std::move(settle)) {
  keep_ahead();
  const std::scoped_lock lock(registry().mutex);
  registry().guards.push_back(this);
}

ExitGuard::~ExitGuard() {
  const std::scoped_lock lock(registry().mutex);
  std::erase(registry().guards, this);
}

void ExitGuard::expect_compile() noexcept { renewals_left = kRenewals; }

// For `exit` on a thread that we have never seen. Drivers and layers register most of their handlers early
// on, so ours is renewed ever more rarely, and the list stays short.
void ExitGuard::keep_ahead() noexcept {
  static std::atomic<std::uint64_t> calls = 0;
  const std::uint64_t call = ++calls;
  if (call < 16 || std::has_single_bit(call)) static_cast<void>(std::atexit(begin_exit));
}

}  // namespace vkfuse::detail::vulkan
