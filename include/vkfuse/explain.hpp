#pragma once

#include <initializer_list>
#include <span>
#include <string>

#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// What `explain` adds to its summary.
struct ExplainOptions {
  bool glsl = false;      ///< Each kernel's GLSL source.
  bool spirv = false;     ///< Each kernel's SPIR-V, disassembled.
  bool stages = false;    ///< The product of each planning stage, with its fingerprint.
  bool graphviz = false;  ///< In place of all that: the kernels and what passes between them, in DOT.
};

/// The plan that `eval(tensors)` would run: kernels, bytes moved and the reason for each cut. Runs nothing.
VKFUSE_API std::string explain(std::span<const Tensor> tensors, const ExplainOptions& options = {});
inline std::string explain(std::initializer_list<Tensor> tensors, const ExplainOptions& options = {}) {
  return explain(std::span(tensors.begin(), tensors.size()), options);
}

}  // namespace vkfuse
