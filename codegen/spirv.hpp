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

/// The same for the user's shader, with `preamble` before its first line, and not validated. An error is
/// `ErrorCode::InvalidArgument`, names `name` and quotes the line.
Spirv compile_user_glsl(const std::string& name, const std::string& glsl, const std::string& preamble);

/// Why a module is not valid for Vulkan 1.2. Empty if it is.
std::string spirv_errors(std::span<const std::uint32_t> spirv);

/// A valid module with each specialization constant fixed at its default.
Spirv fold_specialization_constants(const Spirv& spirv);

/// Names the compiler and its settings, without starting it: part of a cached kernel's key.
std::string compiler_version();

/// Whether the compiler knows `GL_KHR_cooperative_matrix`.
bool compiles_cooperative_matrices();

std::string disassemble(std::span<const std::uint32_t> spirv);

}  // namespace vkfuse::detail
