#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace vkfuse::detail::vulkan {

class LogicalDevice;
struct Region;

/// Stands between every device and its driver, for the tests' checks. It may replace a device's functions,
/// and is told what those do not show: where a storage lies, and when the host touches mapped memory.
class Layer {
 public:
  virtual ~Layer() = default;

  /// `device.vk` is loaded, and no object has been made yet.
  virtual void opened(LogicalDevice& device) = 0;
  /// Every object has gone.
  virtual void closing(LogicalDevice& device) noexcept = 0;
  /// Commands may now use `range` of a buffer of the application's.
  virtual void borrowed(LogicalDevice& device, const Region& range) = 0;
  /// The next command of the buffer being recorded is a semaphore's, for which no function is called.
  virtual void skipped(LogicalDevice& device) = 0;
  /// `storage` has a new owner, whose commands all come after command `serial`.
  virtual void allocated(LogicalDevice& device, const Region& storage, std::uint64_t serial) = 0;
  /// The user may touch `storage` from now on.
  virtual void mapped(LogicalDevice& device, const Region& storage) = 0;
  /// These two do the copying.
  virtual void write(LogicalDevice& device, const Region& mapped, std::span<const std::byte> bytes) = 0;
  virtual void read(LogicalDevice& device, const Region& mapped, std::span<std::byte> bytes) = 0;

  /// Null outside the tests. Set before the first device is opened.
  static inline Layer* installed = nullptr;
};

}  // namespace vkfuse::detail::vulkan
