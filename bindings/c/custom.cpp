// Custom kernels and functions.

#include "vkfuse/custom.hpp"

#include "bindings/c/call.hpp"

using namespace vkfuse;
using namespace vkfuse::c_api;

template <>
struct c_api::TableOf<vkfuse_custom_kernel> : Table<CustomKernel, Kind::Kernel> {};
template <>
struct c_api::TableOf<vkfuse_custom_function> : Table<CustomFunction, Kind::Function> {};

namespace {

CustomKernelOptions kernel_options(const vkfuse_custom_kernel_options* options) {
  const vkfuse_custom_kernel_options given = read_options(options);
  CustomKernelOptions converted{.workgroup_size = to_shape(given.workgroup_size, given.workgroup_axes)};
  if (given.name != nullptr) converted.name = given.name;
  const std::vector<Scalar> values = convert_all(given.constant_values, given.constant_count, to_scalar);
  for (size_t k = 0; const uint32_t id : span_of(given.constant_ids, given.constant_count)) {
    if (!converted.specialization_constants.emplace(id, values[k++]).second)
      refuse("constant ", id, " is given twice");
  }
  if (given.reference != nullptr) {
    converted.reference = [rule = given.reference, user = given.user](const ReferenceCall& call) {
      const auto inputs = convert_all(call.inputs.data(), call.inputs.size(),
                                      [](const auto& array) -> const void* { return array.bytes.data(); });
      const auto outputs = convert_all(call.outputs.data(), call.outputs.size(),
                                       [](const auto& array) -> void* { return array.bytes.data(); });
      rule(user, inputs.data(), outputs.data(), call.push_constants.data());
    };
  }
  return converted;
}

CustomFunctionOptions function_options(const vkfuse_custom_function_options* options) {
  const vkfuse_custom_function_options given = read_options(options);
  CustomFunctionOptions converted{.argument_dtype = optional_dtype(given.argument_dtype),
                                  .result_dtype = optional_dtype(given.result_dtype)};
  if (given.name != nullptr) converted.name = given.name;
  if (given.reference != nullptr) {
    converted.reference = [rule = given.reference, user = given.user](std::span<const double> arguments) {
      return rule(user, arguments.data());
    };
  }
  return converted;
}

KernelOutput to_output(const vkfuse_kernel_output& output) {
  if (!is_none(sized(&output).starting_as)) return KernelOutput::starting_as(get(output.starting_as));
  return {to_shape(output.shape, output.ndim), to_dtype(output.dtype)};
}

std::variant<Scalar, Tensor> to_push_constant(vkfuse_operand operand) {
  if (const std::optional<Scalar> scalar = find_scalar(operand)) return *scalar;
  return get(operand);
}

std::string to_parameter(const char* name) { return to_chars(name, "a parameter's name"); }

}  // namespace

vkfuse_status vkfuse_custom_kernel_from_glsl(vkfuse_context* c, const char* source,
                                             const vkfuse_custom_kernel_options* options,
                                             vkfuse_custom_kernel* out) {
  return result(c, out, [&] {
    return CustomKernel::from_glsl(to_chars(source, "the source"), kernel_options(options));
  });
}

vkfuse_status vkfuse_custom_kernel_from_spirv(vkfuse_context* c, const uint32_t* words, size_t count,
                                              const vkfuse_custom_kernel_options* options,
                                              vkfuse_custom_kernel* out) {
  return result(c, out,
                [&] { return CustomKernel::from_spirv(span_of(words, count), kernel_options(options)); });
}

vkfuse_status vkfuse_custom_kernel_launch(vkfuse_context* c, vkfuse_custom_kernel kernel,
                                          const vkfuse_launch* launch, vkfuse_tensor* outs) {
  return guard(c, [&] {
    const vkfuse_launch& given = sized(launch);
    const std::span places = span_of(outs, given.output_count);
    const LaunchOptions options{
        .push_constants = convert_all(given.push_constants, given.push_constant_count, to_push_constant),
        .groups = to_shape(given.groups, given.group_axes),
        .invocations = to_shape(given.invocations, given.invocation_axes),
        .device = given.device.id == 0 ? std::nullopt : std::optional(get(given.device))};
    const std::vector<KernelOutput> outputs = convert_all(given.outputs, given.output_count, to_output);
    give_all(get(kernel)(get(given.inputs, given.input_count), outputs, options), places);
  });
}

vkfuse_status vkfuse_custom_function_create(vkfuse_context* c, const char* const* parameters, size_t count,
                                            const char* expression,
                                            const vkfuse_custom_function_options* options,
                                            vkfuse_custom_function* out) {
  return result(c, out, [&] {
    return CustomFunction(convert_all(parameters, count, to_parameter),
                          to_chars(expression, "the expression"), function_options(options));
  });
}

vkfuse_status vkfuse_custom_function_apply(vkfuse_context* c, vkfuse_custom_function function,
                                           const vkfuse_operand* arguments, size_t count,
                                           vkfuse_tensor* out) {
  return result(c, out, [&] { return get(function).apply(Operands(arguments, count)); });
}

vkfuse_status vkfuse_custom_kernel_free(vkfuse_custom_kernel kernel) { return release(kernel); }
vkfuse_status vkfuse_custom_function_free(vkfuse_custom_function function) { return release(function); }
