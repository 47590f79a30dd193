#include "tests/support/devices.hpp"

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

}  // namespace vkfuse::test
