#include "vkfuse/device.hpp"

#include <memory>

#include "absl/strings/match.h"
#include "api/settings.hpp"
#include "backends/null/backend.hpp"
#include "backends/reference/backend.hpp"
#include "backends/vulkan/backend.hpp"
#include "runtime/process.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse {
namespace {

std::unique_ptr<detail::Backend> open_backend(const detail::Settings& settings) {
  if (absl::EqualsIgnoreCase(settings.name, "null")) return detail::null::open(settings.emulate);
  if (absl::EqualsIgnoreCase(settings.name, "reference")) return detail::reference::open();
  return detail::vulkan::open({.name = settings.name,
                               .memory_budget = settings.memory_budget,
                               .cache_dir = settings.cache_dir,
                               .emulate = settings.emulate});
}

// A forked child may have caught another thread of its parent halfway through changing the device.
void close(const detail::Runtime* runtime) {
  if (detail::process_state != detail::ProcessState::Forked) delete runtime;
}

}  // namespace

Device Device::open() { return default_device(); }

Device Device::open(const DeviceOptions& options) {
  const detail::Settings settings = detail::resolve(options);
  detail::note_use();
  detail::check_not_forked();
  return Device(
      {new detail::Runtime(open_backend(settings), settings.fusion, settings.memory_budget), close});
}

Device default_device() {
  // A child would wait for ever on the static below, if another thread was opening it at the fork.
  detail::note_use();
  detail::check_not_forked();
  // Never closed: the driver may be unloaded before static destructors run.
  static const auto* const device = new Device(Device::open(DeviceOptions{}));
  return *device;
}

std::vector<DeviceInfo> devices() { return detail::vulkan::list_devices(); }

}  // namespace vkfuse
