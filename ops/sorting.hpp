#pragma once

// Sorting works on unsigned keys, so that one kernel serves every type. Errors name `name`.

#include <cstddef>
#include <cstdint>

#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

enum class Direction : std::uint8_t { Ascending, Descending };

/// Keys that ascend as `x` does in sorted order: unsigned, and as wide as its type. Both zeros
/// have one key, and every NaN has the greatest.
Tensor sort_keys(const char* name, const Tensor& x, Direction direction = Direction::Ascending);

/// `sort` and `argsort`, ascending.
Tensor sorted_values(const char* name, const Tensor& x, std::size_t axis);
Tensor sorting_indices(const char* name, const Tensor& x, std::size_t axis);

}  // namespace vkfuse::detail
