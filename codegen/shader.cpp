#include "codegen/shader.hpp"

#include <utility>

#include "codegen/emitter.hpp"
#include "codegen/math_library.hpp"

namespace vkfuse::detail {

Shader generate_shader(const Kernel& kernel, const DeviceLimits& limits) {
  Emitter emitter(kernel, limits);
  const bool map = kernel.skeleton == Skeleton::Map;
  (map ? emit_map : emit_row)(emitter);

  Writer& out = emitter.out;
  std::string modes = cat("layout(local_size_x = ", kernel.schedule.group_size, ") in;\n");
  if (limits.preserves_nan_float32) {
    out.require("GL_EXT_spirv_intrinsics");
    modes += "spirv_execution_mode(capabilities = [4466], 4461, 32);  // SignedZeroInfNanPreserve\n";
  }
  if (limits.ieee_divide_sqrt) modes += "#define VF_IEEE_DIVIDE_SQRT\n";
  const std::string parameters = emitter.parameters.finish(emitter.shader, limits);
  const std::string code = cat(out.declarations(), "\nvoid main() {\n", out.body(), "}\n");
  emitter.shader.glsl = cat("#version 450\n// ", map ? "Map: " : "Row: ", describe_origin(kernel), "\n",
                            out.extensions(), modes, "\n", parameters, "\n", link_math_library(code), code);
  return std::move(emitter.shader);
}

}  // namespace vkfuse::detail
