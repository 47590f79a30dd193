#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "vkfuse/device.hpp"
#include "vkfuse/dtype.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/shape.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

namespace detail {
struct Recording;
}  // namespace detail

/// What one argument of a recorded function is like. Only an example's shape, type and device count.
struct Parameter {
  /// A tensor like this one.
  Parameter(const Tensor& example)
      : shape(example.shape()), dtype(example.dtype()), device(example.device()) {}
  /// A number of this kind: float32, int32 or bool.
  template <detail::Number T>
  Parameter(T /*example*/)
      : dtype(std::is_same_v<T, bool>       ? DType::Bool
              : std::is_floating_point_v<T> ? DType::Float32
                                            : DType::Int32) {}

  /// A tensor of this type and shape.
  static Parameter tensor(DType dtype, const Shape& shape) { return {dtype, shape}; }
  /// A number of this type.
  static Parameter scalar(DType dtype) { return {dtype, std::nullopt}; }

  std::optional<Shape> shape;  ///< None for a number, which the function gets as a tensor with no axes.
  DType dtype;
  std::optional<Device> device;

 private:
  Parameter(DType type, const std::optional<Shape>& lengths) : shape(lengths), dtype(type) {}
};

/// The keyword arguments of `Sequence::record` and `warm_up`.
struct SequenceOptions {
  /// Default: that of the first example tensor, or `default_device()`.
  std::optional<Device> device = std::nullopt;
};

/// A shared handle to a function that has been recorded, planned and compiled. Any thread may replay it.
class VKFUSE_API Sequence {
 public:
  /// Takes one tensor for each parameter, and returns the results, if any.
  using Function = std::function<std::vector<Tensor>(std::span<const Tensor>)>;

  /// A handle to nothing. Assign to it before use; anything else throws.
  Sequence() noexcept = default;

  /// Calls `function` once, with stand-ins that have no values, and runs none of its operations. So it may
  /// not read a tensor, and the tensors that it computes are of no use outside it. Tensors and numbers that
  /// it captures are constants. It may view, fill, copy and evaluate into buffers: each replay does so again.
  static Sequence record(const Function& function, const std::vector<Parameter>& parameters = {},
                         const SequenceOptions& options = {});

  /// Queues the function's work on these arguments, and returns new tensors. Like any operation, the work
  /// starts at the next `eval`, read or `synchronize`, or when enough is queued.
  // NOLINTBEGIN(modernize-use-nodiscard): a sequence may only write buffers
  std::vector<Tensor> replay(std::span<const TensorOrScalar> arguments) const;
  std::vector<Tensor> replay(std::initializer_list<TensorOrScalar> arguments = {}) const {
    return replay(std::span(arguments.begin(), arguments.size()));
  }
  // NOLINTEND(modernize-use-nodiscard)

  [[nodiscard]] Device device() const;
  /// How many tensors `replay` returns.
  [[nodiscard]] std::size_t result_count() const;

 private:
  explicit Sequence(std::shared_ptr<const detail::Recording> recording) : recording_(std::move(recording)) {}

  std::shared_ptr<const detail::Recording> recording_;
};

/// Compiles what `eval(tensors)` would, in parallel. Runs nothing, so the tensors stay pending.
VKFUSE_API void warm_up(std::span<const Tensor> tensors);
inline void warm_up(std::initializer_list<Tensor> tensors) {
  warm_up(std::span(tensors.begin(), tensors.size()));
}

/// Compiles, in parallel, what calling `function` and evaluating its results would. It is called once, under
/// the rules of `Sequence::record`: none of its operations run, and they take no device memory.
VKFUSE_API void warm_up(const Sequence::Function& function, const std::vector<Parameter>& parameters = {},
                        const SequenceOptions& options = {});

}  // namespace vkfuse
