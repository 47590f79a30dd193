#pragma once

// Operands are promoted to `result_type`, which must not be bool. 16-bit floats accumulate in float32 and
// round once; integers wrap.

#include <cstdint>

#include "vkfuse/axes.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// The matrix product over the last two axes; the leading ones broadcast. An operand with one axis is a row
/// on the left and a column on the right, and the result lacks the axis that this adds.
VKFUSE_API Tensor matmul(const Tensor& x1, const Tensor& x2);

/// Sums of products over the last `axes` axes of `x1` and the first `axes` of `x2`.
VKFUSE_API Tensor tensordot(const Tensor& x1, const Tensor& x2, std::int64_t axes = 2);
/// Sums of products over pairs of axes of equal length. The result has the other axes of `x1`, then of `x2`.
VKFUSE_API Tensor tensordot(const Tensor& x1, const Tensor& x2, const Axes& x1_axes, const Axes& x2_axes);

/// Dot products along `axis`, which has one length in both operands; their other axes broadcast.
VKFUSE_API Tensor vecdot(const Tensor& x1, const Tensor& x2, std::int64_t axis = -1);

}  // namespace vkfuse
