#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "api/custom_code.hpp"
#include "vkfuse/custom.hpp"

namespace vkfuse::detail {

/// What a `CustomKernel` shares: its source, and the program that the first call makes of it.
class KernelDefinition {
 public:
  KernelDefinition(std::variant<std::string, Spirv> source, CustomKernelOptions options);

  [[nodiscard]] const std::string& name() const { return options_.name; }
  const CheckedProgram& program(const Runtime& runtime);

 private:
  [[nodiscard]] Spirv translate(const Runtime& runtime) const;
  void specialize(spirv::Module& module) const;
  [[nodiscard]] CheckedProgram compile(const Runtime& runtime) const;

  std::variant<std::string, Spirv> source_;
  CustomKernelOptions options_;
  std::mutex mutex_;
  std::optional<CheckedProgram> program_;
};

/// One to three lengths as three, or an error that names `name` and `what`.
std::array<std::int64_t, 3> three_lengths(const std::string& name, const char* what, const Shape& lengths);

}  // namespace vkfuse::detail
