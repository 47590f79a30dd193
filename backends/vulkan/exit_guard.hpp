#pragma once

#include <cstdint>
#include <functional>

// Drivers and layers have static destructors of their own, which may run before those of a program's tensors,
// and while the driver's threads still run our work. So when the process starts to exit, ahead of all of
// those, we wait for the work in flight. From then on no Vulkan object is destroyed.

namespace vkfuse::detail::vulkan {

/// Calls `settle`, which must not throw, if the process starts to exit while the guard lives.
class ExitGuard {
 public:
  explicit ExitGuard(std::function<void()> settle);
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;
  ~ExitGuard();

  /// Call after using the driver, which may have registered more destructors.
  static void keep_ahead() noexcept;

  /// Does nothing in a forked child, which has none of the driver's threads.
  void settle() const;

 private:
  std::function<void()> settle_;
  std::int64_t process_;
};

bool process_is_exiting() noexcept;

}  // namespace vkfuse::detail::vulkan
