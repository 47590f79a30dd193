#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "codegen/shader.hpp"

namespace vkfuse::detail {

/// All that `generate_shader` reads of a kernel, as numbers: on one device, kernels with equal identities get
/// equal shaders, but for the numbers of their scalars. Which of its plan's buffers and scalars a kernel
/// takes is no part of it.
std::vector<std::int64_t> identity_of(const Kernel& kernel, std::span<const Reach> reaches);

/// The numbers of the scalars that a kernel takes, each once. Equal identities have them in the same order.
absl::InlinedVector<int, 8> scalars_of(const Kernel& kernel);

}  // namespace vkfuse::detail
