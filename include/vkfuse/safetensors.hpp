#pragma once

// Files of named tensors in the safetensors format. Every `DType` has a place in it.

#include <filesystem>
#include <map>
#include <string>

#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/host_array.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// What a safetensors file holds.
template <class Array>
struct Safetensors {
  std::map<std::string, Array> tensors;
  std::map<std::string, std::string> metadata;
};

/// Every tensor of a file, copied to the device from a mapping of it. A damaged file is `ErrorCode::Io`.
VKFUSE_API Safetensors<Tensor> load_safetensors(const std::filesystem::path& file,
                                                const Device& device = default_device());

/// The same checks, but the tensors stay on disk until `HostArray::to_tensor` or another read maps one. The
/// file must not be changed in place meanwhile.
VKFUSE_API Safetensors<HostArray> map_safetensors(const std::filesystem::path& file);

/// Drains, waits and writes. The file is replaced in one step: after a failure it is as it was. Names and
/// metadata are UTF-8.
VKFUSE_API void save_safetensors(const std::filesystem::path& file,
                                 const std::map<std::string, Tensor>& tensors,
                                 const std::map<std::string, std::string>& metadata = {});

}  // namespace vkfuse
