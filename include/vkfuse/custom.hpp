#pragma once

// Your own GLSL and SPIR-V, as operations in the stream. See docs/custom-kernels.md.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "vkfuse/device.hpp"
#include "vkfuse/dtype.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/shape.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

namespace detail {
class KernelDefinition;
class FunctionDefinition;
}  // namespace detail

/// One call of a kernel, as its reference rule sees it. Elements are dense and row-major.
struct ReferenceCall {
  template <class Byte>
  struct Array {
    DType dtype = float32;
    Shape shape;
    std::span<Byte> bytes;
  };

  std::vector<Array<const std::byte>> inputs;
  std::vector<Array<std::byte>> outputs;  ///< Each holds its initial value, or zeros.
  std::vector<double> push_constants;

  /// The elements of an input or an output. `T` must be its own type.
  template <Element T>
  [[nodiscard]] std::span<const T> input(std::size_t index) const {
    return elements<const T>(inputs.at(index), dtype_of<T>);
  }
  template <Element T>
  [[nodiscard]] std::span<T> output(std::size_t index) const {
    return elements<T>(outputs.at(index), dtype_of<T>);
  }

 private:
  VKFUSE_API static void check_type(DType actual, DType wanted);

  template <class T, class Byte>
  static std::span<T> elements(const Array<Byte>& array, DType wanted) {
    check_type(array.dtype, wanted);
    return {reinterpret_cast<T*>(array.bytes.data()), array.bytes.size() / sizeof(T)};
  }
};

/// What is fixed when a kernel is made.
struct CustomKernelOptions {
  std::string name = "custom kernel";  ///< For errors, `explain` and the profiler.
  /// One to three lengths. Left empty, the shader's own. Otherwise it fills in a size that the shader leaves
  /// out or leaves to specialization constants, and must equal one that the shader fixes.
  Shape workgroup_size{};
  /// Values by `constant_id`, each converted to its constant's type. The others keep their defaults.
  std::map<std::uint32_t, Scalar> specialization_constants{};
  /// The same computation on the host, for the reference device and `verify`. It runs during a drain, so it
  /// must neither use nor own tensors.
  std::function<void(const ReferenceCall&)> reference = nullptr;
};

/// One result of a kernel.
struct KernelOutput {
  /// New memory. It starts as zeros if the kernel also reads it; otherwise the kernel must write all of it.
  KernelOutput(const Shape& of_shape, DType of_dtype) : shape(of_shape), dtype(of_dtype) {}
  /// Starts with the elements of `from`, which itself never changes: the kernel works in its memory if
  /// nothing else can see that, and otherwise on a copy.
  static KernelOutput starting_as(Tensor from) {
    KernelOutput output(from.shape(), from.dtype());
    output.initial = std::move(from);
    return output;
  }

  Shape shape;
  DType dtype;
  std::optional<Tensor> initial;
};

/// What may change with each call of a kernel without compiling it again.
struct LaunchOptions {
  /// The members of the push constant block in order, with one value for each component of a vector, matrix,
  /// array or structure. Each is converted to its member's type. A tensor must be a number
  /// parameter of the function that is being recorded, in the member's type.
  std::vector<std::variant<Scalar, Tensor>> push_constants{};
  /// The workgroups to run: one to three counts.
  Shape groups{};
  /// Or the invocations, which are rounded up to whole workgroups. If both are empty, there is one invocation
  /// along x for each element of the first output.
  Shape invocations{};
  /// Where it runs. Default: where its tensors are, or `default_device()`.
  std::optional<Device> device = std::nullopt;
};

/// A compute shader as an operation: lazy, cached, and ordered with its neighbours.
///
/// Its storage buffers are bindings 0, 1, 2... of set 0. Those that it writes are its outputs, and the rest
/// its inputs, each in the order of their bindings. It is compiled and checked at its first call. Copies are
/// cheap, and serve any thread and any device.
class VKFUSE_API CustomKernel {
 public:
  /// From the text of a compute shader for Vulkan 1.2.
  static CustomKernel from_glsl(std::string_view source, const CustomKernelOptions& options = {});
  /// From a module of SPIR-V 1.5 or earlier, with one entry point.
  static CustomKernel from_spirv(std::span<const std::uint32_t> words,
                                 const CustomKernelOptions& options = {});

  // No moves: a handle is never empty.
  CustomKernel(const CustomKernel&) = default;
  CustomKernel& operator=(const CustomKernel&) = default;
  ~CustomKernel() = default;

  /// Records one dispatch and returns its outputs. The kernel sees each tensor dense and row-major. Throws if
  /// the shader is invalid, needs what the device lacks, or does not match the arguments.
  std::vector<Tensor> operator()(const std::vector<Tensor>& inputs, const std::vector<KernelOutput>& outputs,
                                 const LaunchOptions& options = {}) const;

 private:
  explicit CustomKernel(std::shared_ptr<detail::KernelDefinition> definition)
      : definition_(std::move(definition)) {}

  std::shared_ptr<detail::KernelDefinition> definition_;
};

/// What is fixed when a function is made.
struct CustomFunctionOptions {
  std::string name = "custom function";  ///< For errors, `explain` and the profiler.
  /// The type that all arguments are converted to. Default: their common type, as for `add`.
  std::optional<DType> argument_dtype = std::nullopt;
  /// The type of the result. Default: that of the arguments.
  std::optional<DType> result_dtype = std::nullopt;
  /// The same function on the host, for the reference device and `verify`. It runs during a drain, so it must
  /// neither use nor own tensors.
  std::function<double(std::span<const double> arguments)> reference = nullptr;
};

/// An elementwise function, which broadcasts and fuses as the built-in ones do.
///
///     const CustomFunction lerp({"a", "b", "t"}, "mix(a, b, clamp(t, 0.0, 1.0))");
///     Tensor y = lerp(x, tanh(x), 0.25);
///
/// Copies are cheap, and serve any thread and any device.
class VKFUSE_API CustomFunction {
 public:
  /// `expression` is one GLSL expression of the scalar `parameters` and GLSL's built-in functions. Throws if
  /// it is anything more. It is compiled and checked at the first call with each type.
  CustomFunction(const std::vector<std::string>& parameters, std::string_view expression,
                 const CustomFunctionOptions& options = {});

  // No moves: a handle is never empty.
  CustomFunction(const CustomFunction&) = default;
  CustomFunction& operator=(const CustomFunction&) = default;
  ~CustomFunction() = default;

  /// Takes a tensor or a scalar for each parameter, and at least one tensor.
  [[nodiscard]] Tensor apply(std::span<const TensorOrScalar> arguments) const;
  template <class... Arguments>
  Tensor operator()(const Arguments&... arguments) const {
    const std::initializer_list<TensorOrScalar> all = {arguments...};
    return apply({all.begin(), all.size()});
  }

 private:
  std::shared_ptr<detail::FunctionDefinition> definition_;
};

}  // namespace vkfuse
