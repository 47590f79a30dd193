#pragma once

// Arrays of other libraries, in and out.

#include <array>

#include "bindings/python/core/casters.hpp"

namespace vkfuse::python {

/// Anything with the buffer protocol, DLPack or `__array__`, a number, or nested sequences. It views the
/// object's memory where that is row-major and native. Only numbers are converted to `dtype`.
HostArray host_array(nb::handle object, OptionalDType dtype = std::nullopt);

/// The same on a device, converted to `dtype`.
Tensor to_tensor(nb::handle object, OptionalDType dtype, const Device& device);

/// The buffer protocol of `Tensor` and `HostArray`: a read-only copy.
extern const std::array<PyType_Slot, 3> kBufferSlots;

}  // namespace vkfuse::python
