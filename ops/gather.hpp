#pragma once

// Reading by index, and the checks on users' indices. Errors name `name`.

#include <cstddef>
#include <cstdint>

#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

/// Integers as int32, with those beyond its range at the nearer end of it.
Tensor saturated(const char* name, const Tensor& integers);

/// A user's indices into an axis of `length`, as int32 counted from its start. One that is out of range
/// becomes -1, and makes reading anything that is computed from the result throw.
Tensor checked_indices(const char* name, const Tensor& indices, std::int64_t length);

/// The `Gather` primitive. The indices are int32 and have the rank of `x`, and the other axes broadcast.
Tensor gather(const char* name, const Tensor& x, const Tensor& indices, std::size_t axis);

/// The elements of `indices`, laid along `axis` of `rank` axes, so that each selects a whole slice.
Tensor laid_along(const char* name, const Tensor& indices, std::size_t axis, std::size_t rank);

/// `take`, for int32 indices that need no check.
Tensor taken(const char* name, const Tensor& x, const Tensor& indices, std::size_t axis);

}  // namespace vkfuse::detail
