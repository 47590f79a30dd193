#pragma once

// The views that other operations are made of. Errors name `name`.

#include <cstdint>

#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

/// `x` in a shape that the caller knows to have as many elements.
Tensor reshaped(const char* name, const Tensor& x, const Shape& shape);

/// `expand_dims`.
Tensor with_new_axis(const char* name, const Tensor& x, std::int64_t axis);

}  // namespace vkfuse::detail
