#pragma once

// Finding positions. Errors name `name`.

#include "vkfuse/searching.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

/// Where a flattened mask holds. Both are int32 with one axis.
struct Found {
  Tensor positions;  ///< Of the true elements.
  /// For each element, the last entry of `positions` that is not past it, or -1. Unset if it would not fit.
  Tensor latest;
};

/// Waits to read the count.
Found find_true(const char* name, const Tensor& mask);

/// `searchsorted` for operands of one type that has no NaN.
Tensor insertion_points(const char* name, const Tensor& sorted, const Tensor& wanted, Side side);

}  // namespace vkfuse::detail
