#pragma once

// Sorting works on unsigned keys, so that one kernel serves every type. Errors name `name`.

#include <cstddef>
#include <cstdint>

#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

enum class Direction : std::uint8_t { Ascending, Descending };

/// Keys that ascend as `x` does in sorted order: uint64 for the 64-bit types, and otherwise uint32. Both
/// zeros have one key, and every NaN has the greatest.
Tensor sort_keys(const char* name, const Tensor& x, Direction direction = Direction::Ascending);

/// The first `count` of the int32 indices along `axis` that put `keys` in order, equal ones as they came.
Tensor sorting_indices(const char* name, const Tensor& keys, std::size_t axis, std::int64_t count);

}  // namespace vkfuse::detail
