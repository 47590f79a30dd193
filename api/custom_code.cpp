#include "api/custom_code.hpp"

#include <algorithm>
#include <atomic>

#include "runtime/process.hpp"
#include "runtime/waiting.hpp"

namespace vkfuse::detail {

void CheckedProgram::check_runs_on(const Runtime& runtime) const {
  check_supported(program->name, interface, runtime.limits());
  if (runtime.backend().info().type == DeviceType::Reference && !program->has_rule()) {
    fail(ErrorCode::Unsupported, program->name,
         ": the reference device runs no shader; give the same computation as the option `reference`");
  }
}

std::string clean_name(const std::string& name) {
  std::string clean = name;
  std::ranges::replace_if(clean, [](unsigned char c) { return c < ' ' || c == '\\' || c == 0x7F; }, ' ');
  return clean;
}

Spirv compile_for(const Runtime& runtime, const std::string& name, const std::string& glsl,
                  const std::string& preamble) {
  if (glsl.find('\0') != std::string::npos) {
    fail(ErrorCode::InvalidArgument, name, ": the source has a zero byte; pass SPIR-V to from_spirv");
  }
  check_not_forked();
  announce_wait();
  return runtime.backend().spirv_for(cat("the user's\n", preamble, glsl),
                                     [&] { return compile_user_glsl(name, glsl, preamble); });
}

void identify(CustomProgram& program) {
  static std::atomic<std::uint64_t> rules = 0;
  const std::string text = cat(program.has_rule() ? ++rules : 0, "\n", program.name, "\n", program.glsl);
  program.id = id_of(std::as_bytes(std::span(text)));
}

}  // namespace vkfuse::detail
