#pragma once

// Helpers for the operations that work along one axis. Errors name `name`.

#include <cstddef>
#include <cstdint>

#include "vkfuse/manipulation.hpp"

namespace vkfuse::detail {

/// `shape` with another length on one axis.
inline Shape with_length(Shape shape, std::size_t axis, std::int64_t length) {
  shape[axis] = length;
  return shape;
}

/// A shape that is not empty as three axes: all those before `axis`, that one, and all those after it.
Shape folded_around(const Shape& shape, std::size_t axis);

/// `pad`, on one axis.
Tensor padded(const char* name, const Tensor& x, std::size_t axis, PadWidth width, Scalar fill_value);

/// For each element, the next one along `axis`; for the last, `fill_value`.
Tensor successors(const char* name, const Tensor& x, std::size_t axis, Scalar fill_value);

}  // namespace vkfuse::detail
