#pragma once

// What custom kernels and custom functions share.

#include <memory>
#include <string>

#include "codegen/reflect.hpp"
#include "ir/custom.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse::detail {

/// The user's code, ready for any device that supports its interface.
struct CheckedProgram {
  std::shared_ptr<const CustomProgram> program;
  ShaderInterface interface;

  /// Throws unless `runtime` can run it.
  void check_runs_on(const Runtime& runtime) const;
};

/// The user's name for their code, fit for one line of a message or of a comment in GLSL.
std::string clean_name(const std::string& name);

/// Compiles the user's GLSL, through the device's cache.
Spirv compile_for(const Runtime& runtime, const std::string& name, const std::string& glsl,
                  const std::string& preamble);

/// Gives `program` an identity, from its code and its name. One with a rule is like no other.
void identify(CustomProgram& program);

}  // namespace vkfuse::detail
