#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codegen/shader.hpp"

namespace vkfuse::detail {

/// All that `generate_shader` reads of a kernel, as numbers: on one device, kernels with equal identities get
/// equal shaders. Which of its plan's buffers a kernel binds is no part of it.
std::vector<std::int64_t> identity_of(const Kernel& kernel, std::span<const Reach> reaches);

}  // namespace vkfuse::detail
