#include "codegen/shader.hpp"

#include <algorithm>
#include <utility>

#include "codegen/custom.hpp"
#include "codegen/emitter.hpp"
#include "codegen/math_library.hpp"

namespace vkfuse::detail {

std::string label_of(const Shader& shader) {
  const std::string mark = "\n// ";
  const std::size_t end_of_first = shader.glsl.find('\n');
  if (end_of_first == std::string::npos || shader.glsl.compare(end_of_first, mark.size(), mark) != 0)
    return "kernel";
  const std::size_t start = end_of_first + mark.size();
  return shader.glsl.substr(start, shader.glsl.find('\n', start) - start);
}

Shader generate_shader(const Kernel& kernel, const DeviceLimits& limits, std::span<const Reach> reaches) {
  Emitter emitter(kernel, limits, reaches);
  switch (kernel.skeleton) {
    case Skeleton::Map: emit_map(emitter); break;
    case Skeleton::Row: emit_row(emitter); break;
    case Skeleton::Contract: emit_contract(emitter); break;
    case Skeleton::Attention: emit_attention(emitter); break;
    case Skeleton::Scan: emit_scan(emitter); break;
    case Skeleton::Sort: emit_sort(emitter); break;
    case Skeleton::Custom: return custom_shader(kernel);
  }

  Writer& out = emitter.out;
  const auto uses = [&](DType dtype) {
    return std::ranges::count(kernel.instructions, dtype, &Instruction::dtype) > 0;
  };
  if (uses(int64) || uses(uint64) || uses(float64)) out.require(kInt64Extension);
  std::string modes = cat("layout(local_size_x = ", kernel.schedule.group_size, ") in;\n");
  if (limits.preserves_nan_float32) {
    // To `compile_glsl`, 64 means both widths.
    const int bits = limits.preserves_nan_float64 && uses(float64) ? 64 : 32;
    out.require("GL_EXT_spirv_intrinsics");
    append(modes, "spirv_execution_mode(capabilities = [4466], 4461, ", bits,
           ");  // SignedZeroInfNanPreserve\n");
  }
  if (limits.ieee_divide_sqrt) modes += "#define VF_IEEE_DIVIDE_SQRT\n";
  const std::string parameters = emitter.parameters.finish(emitter.shader, limits);
  const std::string code = cat(out.declarations(), "\nvoid main() {\n", out.body(), "}\n");
  emitter.shader.glsl =
      cat("#version 450\n// ", skeleton_name(kernel.skeleton), ": ", describe_origin(kernel), "\n",
          out.extensions(), modes, "\n", parameters, "\n", link_math_library(code), code);
  return std::move(emitter.shader);
}

}  // namespace vkfuse::detail
