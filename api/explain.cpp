#include "vkfuse/explain.hpp"

#include <algorithm>
#include <vector>

#include "backends/vulkan/exit_guard.hpp"
#include "codegen/shader.hpp"
#include "codegen/spirv.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse {
namespace detail {
namespace {

std::string count(std::size_t number, const char* noun) {
  return cat(number, " ", noun, number == 1 ? "" : "s");
}

std::string explain_kernel(const ExecutionPlan& planned, int number) {
  const Kernel& kernel = planned.kernels[number];
  std::string text = cat(
      "kernel ", number, ": ", describe_loops(kernel), "\n  operations: ", describe_origin(kernel),
      "\n  moves ", describe_bytes(kernel.bytes_moved), " through ", count(kernel.bindings.size(), "buffer"));
  const auto in_place =
      std::ranges::count_if(kernel.bindings, [](const Binding& b) { return b.read && b.written; });
  if (in_place > 0) append(text, ", ", in_place, " overwritten in place");
  text += "\n";
  for (const Cut& cut : planned.cuts) {
    if (cut.consumer != number) continue;
    append(text, "  cut after ", cut.value, " in kernel ", cut.producer, ": ",
           kCutReasons[static_cast<std::size_t>(cut.reason)], "\n");
  }
  return text;
}

std::string explain_trace(const Trace& trace, const Runtime& runtime, const ExplainOptions& options) {
  std::string stages;
  const ExecutionPlan planned = plan(
      trace, runtime.limits(), {.fusion = runtime.fusion(), .stages = options.stages ? &stages : nullptr});
  std::string text =
      cat(count(trace.operations.size(), "operation"), " in ", count(planned.kernels.size(), "kernel"),
          " on ", runtime.backend().info().name, ": ", describe_bytes(planned.bytes_moved), " moved, ",
          count(planned.allocations.size(), "new buffer"), "\n");
  for (int number = 0; number < std::ssize(planned.kernels); ++number) {
    text += explain_kernel(planned, number);
    if (!options.glsl && !options.spirv && !options.stages) continue;
    const Shader shader = generate_shader(planned.kernels[number], runtime.limits());
    if (options.stages)
      append(stages, stage_heading(cat("GLSL of kernel ", number), fingerprint(shader.glsl)));
    if (options.glsl) append(text, "\n", shader.glsl, "\n");
    if (options.spirv) {
      const vulkan::DriverPass pass;
      append(text, "\n", disassemble(shader.spirv.empty() ? compile_glsl(shader.glsl) : shader.spirv), "\n");
    }
  }
  return text + stages;
}

}  // namespace
}  // namespace detail

std::string explain(std::span<const Tensor> tensors, const ExplainOptions& options) {
  std::string text;
  std::vector<const detail::Stream*> explained;
  for (const Tensor& tensor : tensors) {
    const detail::Value& value = detail::Access::value("explain", tensor);
    if (!value.pending.load(std::memory_order_acquire) || std::ranges::count(explained, value.home) > 0)
      continue;
    explained.push_back(value.home);
    text += detail::explain_trace(value.home->peek(), *value.runtime, options);
  }
  return text.empty() ? "nothing to run: the tensors are already computed\n" : text;
}

}  // namespace vkfuse
