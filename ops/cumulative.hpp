#pragma once

#include <cstddef>

#include "ir/op.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

/// The running totals under `op` (`Add` or `Multiply`) along an axis of any length, in the type of `x`, which
/// has at least 32 bits.
///
/// If there are `segments`, int32 that broadcast to `x`, the totals start afresh wherever those change. Along
/// the axis, equal ones must lie together.
Tensor running_totals(const char* name, Op op, const Tensor& x, std::size_t axis,
                      const Tensor* segments = nullptr);

}  // namespace vkfuse::detail
