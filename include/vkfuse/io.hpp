#pragma once

// NumPy's .npy files.

#include <filesystem>

#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/host_array.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// The one array in a .npy file, with the type that it has there. Either byte order and Fortran order serve.
VKFUSE_API Tensor load(const std::filesystem::path& file, const Device& device = default_device());

/// The array in a .npy file of any size, checked as by `load` but left on disk. Each read maps only the part
/// that it needs, and only for that long. The file must not be changed in place meanwhile.
VKFUSE_API HostArray map_npy(const std::filesystem::path& file);

/// Drains, waits and writes the bytes that `numpy.save` would, under exactly this name. The file is replaced
/// in one step: after a failure it is as it was. NumPy has no bfloat16, so that type is an error.
VKFUSE_API void save(const std::filesystem::path& file, const Tensor& x);
/// The same, for an array in host memory.
VKFUSE_API void save(const std::filesystem::path& file, const HostArray& x);

}  // namespace vkfuse
