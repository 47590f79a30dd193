#pragma once

// What the user's SPIR-V takes and needs, so that nothing reaches a driver that it might choke on.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codegen/spirv_module.hpp"
#include "ir/device_limits.hpp"

namespace vkfuse::detail {

struct ShaderInterface {
  struct Buffer {
    bool read = false;
    bool written = false;
    std::optional<DType> element;  ///< If all its numbers have one type.
    std::int64_t fixed_bytes = 0;  ///< Before its open array, if it has one.
    std::int64_t stride = 0;       ///< Of that array.
  };
  struct Constant {
    DType dtype;
    int word;
  };

  std::vector<Buffer> buffers;  ///< By binding.
  std::vector<Constant> push_constants;
  int block_words = 0;
  std::array<std::int64_t, 3> group_shape = {1, 1, 1};
  std::int64_t shared_bytes = 0;
  std::vector<spirv::Word> capabilities;
};

/// Of a module without specialization constants. Throws, naming `name`, for what no custom kernel may do.
ShaderInterface reflect(const std::string& name, const spirv::Module& module);

/// Throws `ErrorCode::Unsupported`, naming `name`, unless the device can run the shader.
void check_supported(const std::string& name, const ShaderInterface& shader, const DeviceLimits& limits);

}  // namespace vkfuse::detail
