#include "codegen/custom.hpp"

#include <algorithm>

#include "ir/custom.hpp"

namespace vkfuse::detail {
namespace {

// So that the shader's `length()` counts the tensor's elements and not its buffer's. A last element that the
// tensor fills in part, such as a word of bytes or a `vec4`, counts if the padding holds it.
std::int64_t range_of(const Instruction& buffer, std::int64_t stride) {
  const std::int64_t bytes = buffer.bound * info(buffer.dtype).bytes;
  return round_up(bytes, stride != 0 && kStorageGranule % stride == 0 ? stride : 4);
}

}  // namespace

Shader custom_shader(const Kernel& kernel) {
  const CustomProgram& program = *kernel.programs[0];
  Shader shader;
  shader.glsl = program.glsl;
  shader.spirv = program.spirv;
  shader.groups = kernel.shape[0];
  shader.groups_yz = {static_cast<std::uint32_t>(kernel.shape[1]),
                      static_cast<std::uint32_t>(kernel.shape[2])};

  const std::size_t buffers = program.buffers.size();
  for (std::size_t id = 0; id < buffers; ++id) {
    const Instruction& buffer = kernel.instructions[id];
    const auto store = std::ranges::find(kernel.stores, static_cast<int>(id), &Store::value);
    shader.descriptors.push_back(store == kernel.stores.end() ? buffer.source : store->binding);
    shader.ranges.push_back(range_of(buffer, program.buffers[id].stride));
  }

  shader.parameters.resize(static_cast<std::size_t>(program.block_words));
  for (std::size_t k = 0; k < program.constant_words.size(); ++k) {
    const Instruction& scalar = kernel.instructions[buffers + k];
    shader.scalars.push_back({program.constant_words[k], scalar.source});
    if (info(scalar.dtype).bytes == 8)
      shader.scalars.push_back({program.constant_words[k] + 1, scalar.source, true});
  }
  return shader;
}

}  // namespace vkfuse::detail
