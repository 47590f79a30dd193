#pragma once

// Writing by index. Errors name `name`.

#include <cstddef>

#include "vkfuse/scalar.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

/// A user's `value` as elements for `x`: converted to its type, and broadcast to `shape`. As in NumPy, it may
/// have extra leading axes of length one.
Tensor fitted(const char* name, TensorOrScalar value, const Tensor& x, const Shape& shape);

/// The `Scatter` primitive. The indices are int32, have the rank of `x`, and do not repeat; negative ones
/// write nothing.
Tensor scatter_distinct(const char* name, const Tensor& x, const Tensor& indices, const Tensor& values,
                        std::size_t axis);

/// The same for indices that may repeat, where the last one wins. `values` has one element for each write.
Tensor scatter_last(const char* name, const Tensor& x, const Tensor& indices, const Tensor& values,
                    std::size_t axis);

}  // namespace vkfuse::detail
