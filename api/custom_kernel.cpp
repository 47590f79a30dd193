#include <algorithm>

#include "api/kernel_definition.hpp"
#include "ops/apply.hpp"
#include "runtime/custom_call.hpp"

namespace vkfuse {
namespace detail {
namespace {

// Makes a `CustomCall` of one call's arguments, or says how they do not match the shader.
class Launcher {
 public:
  Launcher(Runtime& runtime, const CheckedProgram& checked)
      : runtime_(runtime),
        shader_(checked.interface),
        name_(checked.program->name.c_str()),
        call_{.program = checked.program,
              .op = Op::Launch,
              .attributes = {checked.program->id[0], checked.program->id[1]}} {}

  void bind(std::span<const Tensor> inputs, std::span<const KernelOutput> outputs) {
    const auto written = static_cast<std::size_t>(
        std::ranges::count(shader_.buffers, true, &ShaderInterface::Buffer::written));
    if (written == 0) fail(ErrorCode::InvalidArgument, name_, ": it writes no buffer, so it has no result");
    if (outputs.size() != written || inputs.size() != shader_.buffers.size() - written) {
      fail(ErrorCode::InvalidArgument, name_, ": the shader only reads ", shader_.buffers.size() - written,
           " of its bindings and writes ", written, ", but the call has ", inputs.size(), " inputs and ",
           outputs.size(), " outputs");
    }
    auto input = inputs.begin();
    auto output = outputs.begin();
    for (const ShaderInterface::Buffer& buffer : shader_.buffers) {
      if (buffer.written) {
        add_output(buffer, *output++);
      } else {
        const Value& value = Access::value(name_, *input++);
        check_buffer(buffer, value);
        call_.arguments.push_back({{.value = &value}});
      }
    }
  }

  void push(std::span<const std::variant<Scalar, Tensor>> constants) {
    if (constants.size() != shader_.push_constants.size()) {
      fail(ErrorCode::InvalidArgument, name_, ": the shader's push constants have ",
           shader_.push_constants.size(), " components, but the call gives ", constants.size());
    }
    for (std::size_t k = 0; k < constants.size(); ++k) {
      const DType dtype = shader_.push_constants[k].dtype;
      const auto* scalar = std::get_if<Scalar>(&constants[k]);
      const Argument argument = scalar != nullptr ? encode(name_, *scalar, dtype)
                                                  : number(k, std::get<Tensor>(constants[k]), dtype);
      call_.arguments.push_back({argument, Role::Constant});
    }
  }

  std::vector<Tensor> launch(const LaunchOptions& options) {
    if (std::ranges::all_of(call_.outputs, [](const ValueType& type) { return type.size == 0; })) {
      std::vector<Tensor> nothing;
      nothing.reserve(call_.outputs.size());
      for (const ValueType& type : call_.outputs)
        nothing.push_back(fill(name_, runtime_, type.shape, false, type.dtype));
      return nothing;
    }
    if (empty_binding_) {
      fail(ErrorCode::InvalidArgument, name_, ": the tensor for binding ", *empty_binding_,
           " is empty, and Vulkan has no empty buffers");
    }
    if (!options.groups.empty() && !options.invocations.empty())
      fail(ErrorCode::InvalidArgument, name_, ": give groups or invocations, not both");
    const bool whole = !options.groups.empty();
    const Shape invocations =
        options.invocations.empty() ? Shape{call_.outputs[0].size} : options.invocations;
    const auto counts =
        three_lengths(name_, whole ? "groups" : "invocations", whole ? options.groups : invocations);
    const DeviceLimits& limits = runtime_.limits();
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t groups = whole ? counts[axis] : ceil_div(counts[axis], shader_.group_shape[axis]);
      const std::int64_t most = std::min(limits.custom.max_groups[axis],
                                         axis == 0 && !runs_anywhere() ? limits.max_groups : kMaxElements);
      if (groups > most) {
        fail(ErrorCode::Unsupported, name_, ": ", groups, " workgroups along axis ", axis, " are over the ",
             most, " that this device allows; use larger workgroups, another axis, or a loop in the shader");
      }
      call_.attributes.push_back(groups);
    }
    return record(name_, runtime_, call_);
  }

 private:
  [[nodiscard]] bool runs_anywhere() const { return runtime_.backend().info().type == DeviceType::Reference; }

  void add_output(const ShaderInterface::Buffer& buffer, const KernelOutput& output) {
    const ValueType type = stored_type(name_, runtime_, output.dtype, output.shape);
    check_buffer(buffer, type);
    call_.outputs.push_back(type);
    if (!output.initial && !buffer.read) {
      call_.arguments.push_back({{.scalar_dtype = type.dtype}, Role::Write, type});
      return;
    }
    const Value& start = Access::value(
        name_, output.initial ? *output.initial
                              : zeros_.emplace_back(fill(name_, runtime_, type.shape, false, type.dtype)));
    if (start.dtype != type.dtype || start.shape != type.shape) {
      fail(ErrorCode::InvalidArgument, name_, ": an output of ", type.dtype, type.shape, " cannot start as ",
           start.dtype, start.shape);
    }
    call_.arguments.push_back({{.value = &start}, Role::Update, type});
  }

  void check_buffer(const ShaderInterface::Buffer& buffer, const ValueType& type) {
    const std::size_t binding = call_.arguments.size();
    const std::int64_t bytes = type.size * info(type.dtype).bytes;
    if (buffer.element && buffer.element != uint32 && buffer.element != type.dtype) {
      fail(ErrorCode::InvalidType, name_, ": binding ", binding, " holds ", *buffer.element,
           ", but its tensor is ", type.dtype, "; convert it with astype, or declare uint to take any bits");
    }
    if (bytes == 0) {
      empty_binding_ = binding;
    } else if (round_up(bytes, 4) < buffer.fixed_bytes) {
      fail(ErrorCode::InvalidArgument, name_, ": binding ", binding, " takes at least ", buffer.fixed_bytes,
           " bytes, but ", type.dtype, type.shape, " has ", bytes);
    } else if (storage_bytes(type.dtype, type.size) > runtime_.limits().max_binding_bytes) {
      fail(ErrorCode::Unsupported, name_, ": the ", describe_bytes(bytes), " for binding ", binding,
           " are over the ", describe_bytes(runtime_.limits().max_binding_bytes),
           " that a binding covers on this device; call it on parts");
    }
  }

  [[nodiscard]] Argument number(std::size_t position, const Tensor& tensor, DType dtype) const {
    const Value& value = Access::value(name_, tensor);
    if (!value.home->is_number(value)) {
      fail(ErrorCode::InvalidArgument, name_, ": push constant ", position,
           " is a tensor, but not a number parameter of a function "
           "that is being recorded; bind it as a buffer");
    }
    if (value.dtype != dtype) {
      fail(ErrorCode::InvalidType, name_, ": push constant ", position, " is ", dtype,
           ", but its parameter is ", value.dtype, "; declare that with Parameter::scalar");
    }
    return {.value = &value};
  }

  Runtime& runtime_;
  const ShaderInterface& shader_;
  const char* name_;
  CustomCall call_;
  std::vector<Tensor> zeros_;
  std::optional<std::size_t> empty_binding_;
};

Device device_of_call(std::span<const Tensor> inputs, std::span<const KernelOutput> outputs,
                      const LaunchOptions& options) {
  if (options.device) return *options.device;
  if (!inputs.empty()) return inputs[0].device();
  for (const KernelOutput& output : outputs) {
    if (output.initial) return output.initial->device();
  }
  for (const auto& constant : options.push_constants) {
    if (const auto* tensor = std::get_if<Tensor>(&constant)) return tensor->device();
  }
  return default_device();
}

}  // namespace
}  // namespace detail

void ReferenceCall::check_type(DType actual, DType wanted) {
  if (actual != wanted)
    detail::fail(ErrorCode::InvalidType, "a kernel's reference rule asks for ", wanted,
                 ", but the array holds ", actual);
}

CustomKernel CustomKernel::from_glsl(std::string_view source, const CustomKernelOptions& options) {
  return CustomKernel(std::make_shared<detail::KernelDefinition>(std::string(source), options));
}

CustomKernel CustomKernel::from_spirv(std::span<const std::uint32_t> words,
                                      const CustomKernelOptions& options) {
  return CustomKernel(
      std::make_shared<detail::KernelDefinition>(detail::Spirv(words.begin(), words.end()), options));
}

std::vector<Tensor> CustomKernel::operator()(const std::vector<Tensor>& inputs,
                                             const std::vector<KernelOutput>& outputs,
                                             const LaunchOptions& options) const {
  const Device device = detail::device_of_call(inputs, outputs, options);
  detail::Runtime& runtime = detail::Access::runtime(device);
  const detail::CheckedProgram& checked = definition_->program(runtime);
  checked.check_runs_on(runtime);
  detail::Launcher launcher(runtime, checked);
  launcher.bind(inputs, outputs);
  launcher.push(options.push_constants);
  return launcher.launch(options);
}

}  // namespace vkfuse
