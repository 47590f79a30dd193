#pragma once

// The distinct elements of the flattened `x`, in ascending order. Each NaN is distinct, and -0 and +0 are one
// value, with the sign of the first. Indices and counts are int32. All four wait to read how many there are.

#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// What `unique_all` returns.
struct UniqueAllResult {
  Tensor values;
  Tensor indices;          ///< Where each value first occurs in the flattened `x`.
  Tensor inverse_indices;  ///< In the shape of `x`: where each element is in `values`.
  Tensor counts;           ///< How often each value occurs.
};

/// What `unique_counts` returns.
struct UniqueCountsResult {
  Tensor values;
  Tensor counts;
};

/// What `unique_inverse` returns.
struct UniqueInverseResult {
  Tensor values;
  Tensor inverse_indices;
};

/// The distinct elements, with all that is known of them.
VKFUSE_API UniqueAllResult unique_all(const Tensor& x);
/// The distinct elements, and how often each occurs.
VKFUSE_API UniqueCountsResult unique_counts(const Tensor& x);
/// The distinct elements, and the indices that rebuild `x` from them.
VKFUSE_API UniqueInverseResult unique_inverse(const Tensor& x);
/// The distinct elements.
VKFUSE_API Tensor unique_values(const Tensor& x);

}  // namespace vkfuse
