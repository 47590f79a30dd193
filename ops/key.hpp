#pragma once

// NumPy's rules for what a key selects, which reading and writing share.

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "ops/views.hpp"
#include "vkfuse/indexing.hpp"

namespace vkfuse::detail {

/// A key, checked. It takes a slice of the tensor. If it has tensors, the axes that they index are then
/// brought together and merged into one, which a single list of indices selects from.
struct Selection {
  std::array<Slice, max_rank> slices;  ///< An integer is a slice of one element.
  Shape shape;                         ///< Of what is selected.

  struct Indexed {
    Order order;       ///< Of the slice's axes, for merging.
    Shape merged;      ///< The shape that they are merged into.
    std::size_t axis;  ///< Of that.
    Tensor indices;    ///< int32, laid along that axis, with -1 for those out of range.
    bool distinct;     ///< Whether they are known not to repeat.
  };
  std::optional<Indexed> indexed;
};

/// Throws, naming `name`, if the key does not suit the shape. Waits to read the count of each mask.
Selection resolve_key(const char* name, const Shape& shape, std::span<const Subscript> key);

/// Throws, naming `name`, unless `mask` has the lengths of `shape` from `axis` on.
void check_mask(const char* name, const Shape& mask, const Shape& shape, std::size_t axis);

}  // namespace vkfuse::detail
