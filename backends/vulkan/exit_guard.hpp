#pragma once

#include <functional>
#include <new>

// Drivers, layers and glslang have static destructors of their own, which may run before those of a program's
// tensors, and while other threads still use them. So when the process starts to exit, ahead of all of those,
// we wait for the calls and the work in flight. From then on they are not called again, not even to destroy
// an object. The same goes for a forked child.

namespace vkfuse::detail::vulkan {

/// Held by whoever calls the driver or the compiler: `exit` waits until it is released. They may nest.
class DriverPass {
 public:
  /// Throws in a forked child, and once the process is exiting. All but the exiting thread first sleep for a
  /// few seconds, so only a thread that a static's destructor waits for lives to see the error.
  DriverPass();
  /// For destructors, which must ask whether it was `granted`.
  explicit DriverPass(std::nothrow_t /*tag*/) noexcept;
  DriverPass(const DriverPass&) = delete;
  DriverPass& operator=(const DriverPass&) = delete;
  ~DriverPass();

  [[nodiscard]] bool granted() const { return granted_; }

 private:
  bool granted_;
};

/// Calls `settle`, which must not throw, if the process starts to exit while the guard lives.
class ExitGuard {
 public:
  explicit ExitGuard(std::function<void()> settle);
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;
  ~ExitGuard();

  /// Call after using the driver, which may have registered more destructors.
  static void keep_ahead() noexcept;
  /// Call for a new pipeline, which a driver may compile later and on a thread of its own.
  static void expect_compile() noexcept;

  void settle() const { settle_(); }

 private:
  std::function<void()> settle_;
};

}  // namespace vkfuse::detail::vulkan
