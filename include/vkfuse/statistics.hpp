#pragma once

#include <cstdint>
#include <optional>

#include "vkfuse/axes.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// The keyword arguments of most reductions.
struct ReduceOptions {
  /// Keep the reduced axes, with length one, so that the result broadcasts against `x`.
  bool keepdims = false;
};

/// The keyword arguments of `sum` and `prod`.
struct SumOptions {
  /// What `x` is cast to first, and the result's type. Default: that of `x`, but int32 for bool and
  /// narrower signed integers, and uint32 for narrower unsigned ones.
  std::optional<DType> dtype = std::nullopt;
  bool keepdims = false;
};

/// The keyword arguments of `var` and `std`.
struct VarOptions {
  double correction = 0;  ///< The divisor is the count less this: 1 gives the sample variance.
  bool keepdims = false;
};

/// The sum over `axes`; 0 of no elements.
VKFUSE_API Tensor sum(const Tensor& x, const Axes& axes = Axes::all(), const SumOptions& options = {});
/// The product over `axes`; 1 of no elements.
VKFUSE_API Tensor prod(const Tensor& x, const Axes& axes = Axes::all(), const SumOptions& options = {});
/// The greatest element over `axes`; NaN if there is one. Throws if there are none.
VKFUSE_API Tensor max(const Tensor& x, const Axes& axes = Axes::all(), const ReduceOptions& options = {});
/// The least element over `axes`; NaN if there is one. Throws if there are none.
VKFUSE_API Tensor min(const Tensor& x, const Axes& axes = Axes::all(), const ReduceOptions& options = {});

/// The mean over `axes`; NaN of no elements. Integers give float32, here and in the next two.
VKFUSE_API Tensor mean(const Tensor& x, const Axes& axes = Axes::all(), const ReduceOptions& options = {});
/// The variance over `axes`; NaN unless the count is above the correction.
VKFUSE_API Tensor var(const Tensor& x, const Axes& axes = Axes::all(), const VarOptions& options = {});
/// The square root of `var`. Call it as `vkfuse::std`: unqualified, the name means the namespace too.
VKFUSE_API Tensor std(const Tensor& x, const Axes& axes = Axes::all(), const VarOptions& options = {});

/// Whether some element over `axes` is nonzero.
VKFUSE_API Tensor any(const Tensor& x, const Axes& axes = Axes::all(), const ReduceOptions& options = {});
/// Whether every element over `axes` is nonzero.
VKFUSE_API Tensor all(const Tensor& x, const Axes& axes = Axes::all(), const ReduceOptions& options = {});

/// How many elements over `axes` are nonzero, as int32.
VKFUSE_API Tensor count_nonzero(const Tensor& x, const Axes& axes = Axes::all(),
                                const ReduceOptions& options = {});

/// The int32 position of the first NaN, or else the first greatest element, row-major over `axes`.
VKFUSE_API Tensor argmax(const Tensor& x, const Axes& axes = Axes::all(), const ReduceOptions& options = {});
/// The int32 position of the first NaN, or else the first least element, row-major over `axes`.
VKFUSE_API Tensor argmin(const Tensor& x, const Axes& axes = Axes::all(), const ReduceOptions& options = {});

/// The keyword arguments of `diff`.
struct DiffOptions {
  std::int64_t axis = -1;
  std::int64_t n = 1;  ///< How many times differences are taken.
  /// These two are first joined to `x`, as by `concat`. One with no axes stands for a layer of its value.
  std::optional<Tensor> prepend = std::nullopt;
  std::optional<Tensor> append = std::nullopt;
};

/// Each element along an axis less the one before it; for bools, whether the two differ.
VKFUSE_API Tensor diff(const Tensor& x, const DiffOptions& options = {});

}  // namespace vkfuse
