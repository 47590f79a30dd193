#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "codegen/shader.hpp"

namespace vkfuse::detail {

/// A shader's arguments. Each call returns the GLSL name of one. Sizes go here and not into the text, so that
/// new sizes seldom compile.
class Parameters {
 public:
  /// Must precede the other calls, for the sake of alignment.
  std::string address(const std::string& name, int binding);
  /// Declares `name`_first and `name`_last, which are `Shader::bounds`.
  void bounds(const std::string& name, int binding);
  /// The bits of the user's scalar, as an expression of its `bits_type`.
  std::string scalar(int number, DType dtype);
  /// A size, modulo 2^32. Equal values share a parameter only if `role`, a literal, and `owner` are equal
  /// too: sizes that agree by chance must not change the text.
  std::string size(const char* role, std::int64_t value, std::int64_t owner = 0);

  /// Where the next new parameter goes.
  [[nodiscard]] int next_word() const { return static_cast<int>(words_.size()); }

  /// Moves the values into the shader, whose descriptors are complete, and returns the block's declaration.
  std::string finish(Shader& shader, const DeviceLimits& limits);

 private:
  std::vector<std::uint32_t> words_;
  std::vector<Shader::Patch> scalars_;
  std::vector<Shader::Patch> addresses_;
  std::vector<Shader::Patch> bounds_;
  std::string members_;
  absl::flat_hash_map<std::tuple<std::string_view, std::int64_t, std::int64_t>, std::string> names_{28};
};

}  // namespace vkfuse::detail
