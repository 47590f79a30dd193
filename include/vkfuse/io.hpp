#pragma once

// NumPy's .npy files.

#include <filesystem>

#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// The one array in a .npy file, with the type that it has there. Either byte order and Fortran order serve.
VKFUSE_API Tensor load(const std::filesystem::path& file, const Device& device = default_device());

/// Drains, waits and writes the bytes that `numpy.save` would, under exactly this name. The file is replaced
/// in one step: after a failure it is as it was. NumPy has no bfloat16, so that type is an error.
VKFUSE_API void save(const std::filesystem::path& file, const Tensor& x);

}  // namespace vkfuse
