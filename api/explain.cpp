#include "vkfuse/explain.hpp"

#include <algorithm>
#include <vector>

#include "absl/strings/str_replace.h"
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

std::string quoted(const std::string& text) {
  return cat("\"", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}, {"\n", "\\n"}}),
             "\"");
}

// An edge leads to each kernel from whatever last wrote a buffer that it reads.
std::string draw(const ExecutionPlan& planned, const Trace& trace) {
  std::string text = "digraph plan {\n  node [shape=box];\n";
  std::vector<std::string> writers(trace.storages.size() + planned.allocations.size());
  const auto writer = [&](int buffer) {
    if (writers[buffer].empty()) append(text, "  input", buffer, " [shape=ellipse];\n");
    return writers[buffer].empty() ? writers[buffer] = cat("input", buffer) : writers[buffer];
  };
  for (int number = 0; number < std::ssize(planned.kernels); ++number) {
    const Kernel& kernel = planned.kernels[number];
    append(text, "  kernel", number, " [label=", quoted(explain_kernel(planned, number)), "];\n");
    for (const Binding& binding : kernel.bindings) {
      const auto updates = [&](const Store& store) {
        return store.updates() && &kernel.bindings[store.binding] == &binding;
      };
      if (!binding.read && std::ranges::none_of(kernel.stores, updates)) continue;
      const std::string from = writer(binding.buffer);
      append(text, "  ", from, " -> kernel", number, " [label=", quoted(describe_bytes(binding.bytes)),
             "];\n");
    }
    for (const Binding& binding : kernel.bindings) {
      if (binding.written) writers[binding.buffer] = cat("kernel", number);
    }
  }
  for (const PlannedResult& result : planned.results) {
    const OperationDescription& operation = trace.operations[result.operation];
    const std::string from = writer(result.buffer);
    append(text, "  result", result.operation,
           " [shape=ellipse, label=", quoted(cat(operation.dtype, trace.shape(operation))), "];\n  ", from,
           " -> result", result.operation, ";\n");
  }
  return text + "}\n";
}

std::string explain_trace(const Trace& trace, const Runtime& runtime, const ExplainOptions& options) {
  std::string stages;
  const ExecutionPlan planned = plan(
      trace, runtime.limits(), {.fusion = runtime.fusion(), .stages = options.stages ? &stages : nullptr});
  if (options.graphviz) return draw(planned, trace);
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
  if (text.empty() && options.graphviz) return "digraph plan {}\n";
  return text.empty() ? "nothing to run: the tensors are already computed\n" : text;
}

}  // namespace vkfuse
