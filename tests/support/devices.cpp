#include "tests/support/devices.hpp"

#include "runtime/runtime.hpp"
#include "runtime/value.hpp"

namespace vkfuse::test {

Device test_device() { return default_device(); }

Device unfused_device() {
  static const Device device = Device::open({.fusion = false});
  return device;
}

Device reference_device() {
  static const Device device = Device::open({.name = "reference"});
  return device;
}

Device null_device(DeviceOptions options) {
  options.name = "null";
  return Device::open(options);
}

const detail::DeviceLimits& limits_of(const Device& device) {
  return detail::Access::runtime(device).backend().limits();
}

bool has_type(DType dtype, const Device& device) { return device.supports(dtype); }

std::vector<DType> types_of(const Device& device) {
  std::vector<DType> types;
  for (const detail::DTypeInfo& type : detail::kDTypes) {
    if (has_type(type.dtype, device)) types.push_back(type.dtype);
  }
  return types;
}

}  // namespace vkfuse::test
