#pragma once

#include "vkfuse/device.hpp"

namespace vkfuse::test {

/// The device under test, as the environment chooses it. Shared by all tests, like the next two.
Device test_device();
/// The same hardware, with one kernel for each operation.
Device unfused_device();
/// The oracle.
Device reference_device();

/// A new device that plans and counts but runs nothing. Its statistics start from zero.
Device null_device(DeviceOptions options = {});

}  // namespace vkfuse::test
