#include "codegen/spirv.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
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

// Returns nothing, and fills in `errors`, if the source is faulty.
Spirv translate(const std::string& glsl, const std::string& preamble, std::string& errors) {
  start_glslang();
  const char* const text = glsl.c_str();
  glslang::TShader shader(EShLangCompute);
  shader.setStrings(&text, 1);
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, kVulkanDialect);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  if (!shader.parse(GetDefaultResources(), kGlslVersion, false, kRules)) {
    errors = shader.getInfoLog();
    return {};
  }

  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(kRules)) {
    errors = program.getInfoLog();
    return {};
  }

  glslang::SpvOptions options;
  options.disableOptimizer = true;  // every driver optimizes anyway
  spv::SpvBuildLogger logger;       // without one, glslang dereferences null when it has a remark
  Spirv spirv;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), spirv, &logger, &options);
  if (const std::string remarks = logger.getAllMessages(); !remarks.empty()) {
    log(LogLevel::Warning, cat("glslang: ", remarks));
  }
  return spirv;
}

void collect_messages(auto& tools, std::string& messages) {
  tools.SetMessageConsumer([&messages](spv_message_level_t, const char*, const spv_position_t&,
                                       const char* message) { append(messages, message, "\n"); });
}

// glslang's first error, "ERROR: 0:LINE: what", with that line of the source.
std::string quote_error(const std::string& errors, const std::string& glsl) {
  const std::size_t start = std::min(errors.find("ERROR: "), errors.size());
  const std::string first = errors.substr(start, errors.find('\n', start) - start);
  const std::vector<std::string> parts = absl::StrSplit(first, absl::MaxSplits(':', 3));
  const std::string restart = "\n#line 1\n";
  const std::size_t counted = glsl.rfind(restart);
  const std::string numbered = counted == std::string::npos ? glsl : glsl.substr(counted + restart.size());
  const std::vector<std::string> lines = absl::StrSplit(numbered, '\n');
  std::size_t line = 0;
  if (parts.size() < 4 || !absl::SimpleAtoi(parts[2], &line) || line == 0 || line > lines.size()) {
    return std::string(absl::StripAsciiWhitespace(errors));
  }
  const auto trimmed = [](const std::string& text) { return std::string(absl::StripAsciiWhitespace(text)); };
  return cat("line ", line, ": ", trimmed(parts[3]), "\n    ", trimmed(lines[line - 1]));
}

}  // namespace

std::string spirv_errors(std::span<const std::uint32_t> spirv) {
  std::string messages;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_2);
  collect_messages(tools, messages);
  if (tools.Validate(spirv.data(), spirv.size())) return "";
  return messages.empty() ? "it is no SPIR-V module" : messages;
}

Spirv compile_glsl(const std::string& glsl) {
  std::string errors;
  Spirv spirv = translate(glsl, "", errors);
  if (spirv.empty()) fail(ErrorCode::Internal, "a kernel does not compile: ", errors, glsl);
  preserve_nan_at_both_widths(spirv);
  errors = spirv_errors(spirv);
  if (!errors.empty()) fail(ErrorCode::Internal, "a kernel's SPIR-V is invalid: ", errors, glsl);
  return spirv;
}

Spirv compile_user_glsl(const std::string& name, const std::string& glsl, const std::string& preamble) {
  std::string errors;
  Spirv spirv = translate(glsl, preamble, errors);
  if (spirv.empty()) fail(ErrorCode::InvalidArgument, name, " does not compile: ", quote_error(errors, glsl));
  return spirv;
}

Spirv fold_specialization_constants(const Spirv& spirv) {
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_2);
  std::string messages;
  collect_messages(optimizer, messages);
  optimizer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
  optimizer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Spirv folded;
  if (!optimizer.Run(spirv.data(), spirv.size(), &folded, options)) {
    fail(ErrorCode::Internal, "cannot specialize a kernel: ", messages);
  }
  return folded;
}

std::string compiler_version() {
  const glslang::Version version = glslang::GetVersion();
  return cat("glslang ", version.major, ".", version.minor, ".", version.patch, version.flavor, "; ",
             kSettings);
}

bool compiles_cooperative_matrices() { return glslang::GetVersion().major >= 14; }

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
