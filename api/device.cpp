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

std::unique_ptr<detail::Backend> open_backend(const detail::Settings& settings) {
  if (absl::EqualsIgnoreCase(settings.name, "null")) return detail::null::open(settings.emulate);
  if (absl::EqualsIgnoreCase(settings.name, "reference")) return detail::reference::open();
  return detail::vulkan::open(detail::vulkan_options(settings));
}

// A forked child may have caught another thread of its parent halfway through changing the device.
void close(const detail::Runtime* runtime) {
  if (detail::process_state != detail::ProcessState::Forked) delete runtime;
}

}  // namespace

detail::vulkan::Options detail::vulkan_options(const Settings& settings) {
  return {.name = settings.name,
          .memory_budget = settings.memory_budget,
          .cache_dir = settings.cache_dir,
          .emulate = settings.emulate};
}

Device detail::make_device(std::unique_ptr<Backend> backend, const Settings& settings) {
  const DeviceType type = backend->info().type;
  if (settings.verify && type != DeviceType::Null && type != DeviceType::Reference) {
    backend = verifying(std::move(backend));
  }
  return Access::device({new Runtime(std::move(backend), settings.fusion, settings.memory_budget), close});
}

Device Device::open() { return default_device(); }

Device Device::open(const DeviceOptions& options) {
  const detail::Settings settings = detail::resolve(options);
  detail::note_use();
  detail::check_not_forked();
  return detail::make_device(open_backend(settings), settings);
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
