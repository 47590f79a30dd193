#include "tests/support/lowered.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "api/settings.hpp"
#include "backends/vulkan/backend.hpp"
#include "backends/vulkan/logical_device.hpp"
#include "runtime/runtime.hpp"
#include "runtime/value.hpp"

namespace vkfuse::test {
namespace {

// Restores what `DeviceLimits` promises of its fields.
void make_consistent(detail::DeviceLimits& limits) {
  if (!limits.device_addresses) {
    limits.readable_slack = 0;
    limits.max_tensor_bytes = std::min(limits.max_tensor_bytes, limits.max_binding_bytes);
  }
  limits.max_binding_bytes = std::min(limits.max_binding_bytes, limits.max_tensor_bytes);
  limits.float64 &= limits.int64;
  limits.preserves_nan_float64 &= limits.preserves_nan_float32;
  limits.runs &= limits.cpu && limits.int64 && limits.subgroup_size > 1 &&
                 limits.readable_slack >= limits.subgroup_size * detail::kStorageGranule;
}

}  // namespace

Device lowered_device(const std::function<void(detail::vulkan::Capabilities&)>& lower,
                      const DeviceOptions& options) {
  using namespace detail::vulkan;
  const detail::Settings settings = detail::resolve(options);
  PhysicalDevice chosen = choose_device(find_devices(shared_instance()), settings.name);
  chosen.capabilities = emulated(chosen.capabilities, settings.emulate);
  lower(chosen.capabilities);
  make_consistent(chosen.capabilities.limits);
  auto backend = make_backend(std::make_unique<LogicalDevice>(shared_instance(), std::move(chosen)),
                              {.memory_budget = settings.memory_budget, .cache_dir = settings.cache_dir});
  return detail::Access::device(
      std::make_shared<detail::Runtime>(std::move(backend), settings.fusion, settings.memory_budget));
}

}  // namespace vkfuse::test
