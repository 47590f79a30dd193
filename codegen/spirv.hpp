#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace vkfuse::detail {

using Spirv = std::vector<std::uint32_t>;

/// Compiles a compute shader for Vulkan 1.2 and validates the result. The first call starts glslang, which is
/// slow. Any thread may call it. Throws `ErrorCode::Internal`, with the compiler's message, on failure.
Spirv compile_glsl(const std::string& glsl);

/// Names the compiler and its settings, without starting it: part of a cached kernel's key.
std::string compiler_version();

std::string disassemble(std::span<const std::uint32_t> spirv);

}  // namespace vkfuse::detail
