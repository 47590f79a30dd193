#pragma once

#include <cstddef>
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
  /// The same, but like a busy GPU: it has `queues`, and work seems unfinished until the host has waited for
  /// it. They are all one queue of the driver's, which the hazard checker takes for several.
  [[nodiscard]] Device open_busy(std::size_t queues);
  /// Lets the real work of the newest device end, as it has when a device is lost.
  void stop_work() const;

  /// Gets each call's name. A result that it gives is returned without calling the driver. A forged success
  /// of `vkGetSemaphoreCounterValue` comes with the greatest value.
  std::function<std::optional<VkResult>(std::string_view call)> forge;
  /// A function that the driver pretends not to have.
  std::string missing;
  /// How many objects there are of each kind, such as "Buffer" or "Memory". No entry is zero.
  std::map<std::string, int> alive;

  /// After `open_busy`: the most that each semaphore admits to.
  std::optional<std::map<VkSemaphore, std::uint64_t>> awaited;

 private:
  Instance instance_;
};

/// The call at which a run of a sample program begins to fail.
struct Turn {
  /// Whether `call` is that call, or a later one.
  bool reached_by(std::string_view call) {
    if (seen++ == number) first = call;
    return !first.empty();
  }

  int number = 0;
  int seen = 0;
  std::string first{};
};

/// How a driver behaves once its device is lost.
enum class Loss : std::uint8_t {
  SaysSoOnce,
  CounterStops,  ///< Submissions and waits succeed, and nothing runs.
  CounterJumps,  ///< The same, and the semaphore claims its greatest value.
};

/// Has `driver` lose its device at `turn`, which counts only submissions, waits and looks at a semaphore.
void lose_device_at(FaultyDriver& driver, Turn& turn, Loss loss);

}  // namespace vkfuse::detail::vulkan::test
