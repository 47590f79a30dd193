#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "backends/vulkan/instance.hpp"
#include "vkfuse/device.hpp"

namespace vkfuse::detail::vulkan::test {

/// Stands between whole devices and their driver, from before they open until after they close. It can forge
/// the result of any call that has one, and counts the objects that are alive. One may exist at a time, for
/// one thread.
class FaultyDriver {
 public:
  FaultyDriver();
  FaultyDriver(const FaultyDriver&) = delete;
  FaultyDriver& operator=(const FaultyDriver&) = delete;
  ~FaultyDriver();

  /// As `Device::open`, under a budget that makes small tensors take several blocks and staging chunks.
  [[nodiscard]] Device open() const;
  /// Lets the real work of the newest device end, as it has when a device is lost.
  void stop_work() const;

  /// Gets each call's name. A result that it gives is returned without calling the driver. A forged success
  /// of `vkGetSemaphoreCounterValue` comes with the greatest value.
  std::function<std::optional<VkResult>(std::string_view call)> forge;
  /// A function that the driver pretends not to have.
  std::string missing;
  /// How many objects there are of each kind, such as "Buffer" or "Memory". No entry is zero.
  std::map<std::string, int> alive;

 private:
  Instance instance_;
};

}  // namespace vkfuse::detail::vulkan::test
