#pragma once

#include <vector>

#include "ir/device_limits.hpp"
#include "vkfuse/device.hpp"
#include "vkfuse/dtype.hpp"

namespace vkfuse::test {

/// The device under test, as the environment chooses it. Shared by all tests, like the next two.
Device test_device();
/// The same hardware, with one kernel for each operation.
Device unfused_device();
/// The oracle.
Device reference_device();

/// A new device that plans and counts but runs nothing. Its statistics start from zero.
Device null_device(DeviceOptions options = {});

const detail::DeviceLimits& limits_of(const Device& device);
/// Only the 64-bit types may be missing.
bool has_type(DType dtype, const Device& device = test_device());
/// The types that a device has, in the order of `DType`.
std::vector<DType> types_of(const Device& device = test_device());

}  // namespace vkfuse::test
