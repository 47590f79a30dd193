#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace vkfuse::test {

/// How a shader uses one buffer.
struct BufferUse {
  bool by_address = false;
  std::uint32_t place = 0;  ///< Its binding, or the offset of its address among the parameters.
  bool read = false;
  bool written = false;

  friend bool operator==(const BufferUse&, const BufferUse&) = default;
};

struct ShaderFacts {
  std::vector<BufferUse> buffers;  ///< Bindings first, each kind by `place`.
  bool lost_pointer = false;       ///< It reaches memory that comes from no binding or parameter.
  bool measures_buffer = false;    ///< It asks for the length of one.
  std::int64_t invocations = 0;    ///< In a group.
  std::int64_t shared_bytes = 0;
};

/// Follows each load, store and atomic of a compute shader back to its buffer. It believes no qualifier.
ShaderFacts examine_shader(std::span<const std::uint32_t> spirv);

}  // namespace vkfuse::test
