#include "codegen/spirv.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <array>
#include <cstddef>
#include <spirv-tools/libspirv.hpp>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

// Part of every cached kernel's key: change it whenever the settings below change.
constexpr const char* kSettings = "Vulkan 1.2, SPIR-V 1.5, unoptimized, validated, modes for each width";

constexpr int kGlslVersion = 450;
constexpr int kVulkanDialect = 100;
constexpr auto kRules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

// glslang is never stopped: another thread, or the application's own use of it, may outlive us.
void start_glslang() {
  static const bool started = glslang::InitializeProcess();
  ensure(started, "glslang starts");
}

// glslang keeps only the last execution mode of each kind, so a source that asks to preserve NaN at 32 bits
// and then at 64 would lose the first. A mode at 64 bits therefore stands for both.
void preserve_nan_at_both_widths(Spirv& spirv) {
  constexpr std::size_t kHeaderWords = 5;
  constexpr std::uint32_t kExecutionModeOfFourWords = (4U << 16U) | 16U;
  constexpr std::uint32_t kSignedZeroInfNanPreserve = 4461;
  for (std::size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> 16U) {
    if (spirv[at] == kExecutionModeOfFourWords && spirv[at + 2] == kSignedZeroInfNanPreserve &&
        spirv[at + 3] == 64) {
      const std::array<std::uint32_t, 4> narrow = {spirv[at], spirv[at + 1], spirv[at + 2], 32};
      spirv.insert(spirv.begin() + static_cast<std::ptrdiff_t>(at), narrow.begin(), narrow.end());
      return;
    }
  }
}

Spirv translate(const std::string& glsl) {
  start_glslang();
  const char* const text = glsl.c_str();
  glslang::TShader shader(EShLangCompute);
  shader.setStrings(&text, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, kVulkanDialect);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  if (!shader.parse(GetDefaultResources(), kGlslVersion, false, kRules)) {
    fail(ErrorCode::Internal, "a kernel does not compile: ", shader.getInfoLog(), glsl);
  }

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(kRules))
    fail(ErrorCode::Internal, "a kernel does not link: ", program.getInfoLog(), glsl);

  glslang::SpvOptions options;
  options.disableOptimizer = true;  // every driver optimizes anyway
  spv::SpvBuildLogger logger;       // without one, glslang dereferences null when it has a remark
  Spirv spirv;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), spirv, &logger, &options);
  if (const std::string remarks = logger.getAllMessages(); !remarks.empty()) {
    log(LogLevel::Warning, cat("glslang: ", remarks));
  }
  preserve_nan_at_both_widths(spirv);
  return spirv;
}

void collect_messages(spvtools::SpirvTools& tools, std::string& messages) {
  tools.SetMessageConsumer([&messages](spv_message_level_t, const char*, const spv_position_t&,
                                       const char* message) { append(messages, message, "\n"); });
}

}  // namespace

Spirv compile_glsl(const std::string& glsl) {
  Spirv spirv = translate(glsl);
  std::string messages;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  collect_messages(tools, messages);
  if (!tools.Validate(spirv)) fail(ErrorCode::Internal, "a kernel's SPIR-V is invalid: ", messages, glsl);
  return spirv;
}

std::string compiler_version() {
  const glslang::Version version = glslang::GetVersion();
  return cat("glslang ", version.major, ".", version.minor, ".", version.patch, version.flavor, "; ",
             kSettings);
}

std::string disassemble(std::span<const std::uint32_t> spirv) {
  std::string messages;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  collect_messages(tools, messages);
  std::string text;
  constexpr std::uint32_t kStyle =
      SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
  if (!tools.Disassemble(spirv.data(), spirv.size(), &text, kStyle)) {
    fail(ErrorCode::Internal, "cannot disassemble SPIR-V: ", messages);
  }
  return text;
}

}  // namespace vkfuse::detail
