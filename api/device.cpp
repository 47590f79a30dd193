#include "vkfuse/device.hpp"

#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "api/open.hpp"
#include "api/verify.hpp"
#include "backends/null/backend.hpp"
#include "backends/reference/backend.hpp"
#include "backends/vulkan/backend.hpp"
#include "runtime/process.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse {
namespace {

// A forked child may have caught another thread of its parent halfway through changing the device.
void close(const detail::Runtime* runtime) {
  if (detail::process_state != detail::ProcessState::Forked) delete runtime;
}

Device make_device(std::unique_ptr<detail::Backend> backend, const detail::Settings& settings) {
  return detail::Access::device(
      {new detail::Runtime(std::move(backend), settings.fusion, settings.memory_budget), close});
}

}  // namespace

Device detail::open_vulkan(OpenVulkan open, const Settings& settings) {
  vulkan::Options options{.name = settings.name,
                          .memory_budget = settings.memory_budget,
                          .cache_dir = settings.cache_dir,
                          .emulate = settings.emulate};
  if (settings.autotune) options.tuning = autotune(open, options);
  return make_device(settings.verify ? verifying(open(options)) : open(options), settings);
}

Device Device::open() { return default_device(); }

Device Device::open(const DeviceOptions& options) {
  const detail::Settings settings = detail::resolve(options);
  detail::note_use();
  detail::check_not_forked();
  if (absl::EqualsIgnoreCase(settings.name, "null"))
    return make_device(detail::null::open(settings.emulate), settings);
  if (absl::EqualsIgnoreCase(settings.name, "reference"))
    return make_device(detail::reference::open(), settings);
  return detail::open_vulkan(
      [](const detail::vulkan::Options& chosen) { return detail::vulkan::open(chosen); }, settings);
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
