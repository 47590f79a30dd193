#pragma once

#include "codegen/shader.hpp"

namespace vkfuse::detail {

/// The user's SPIR-V and its arguments, from a kernel of the Custom skeleton.
Shader custom_shader(const Kernel& kernel);

}  // namespace vkfuse::detail
