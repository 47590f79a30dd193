#pragma once

// The views and joins that other operations are made of. Errors name `name`.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "vkfuse/manipulation.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

/// `x` in a shape that the caller knows to have as many elements.
Tensor reshaped(const char* name, const Tensor& x, const Shape& shape);

/// `expand_dims`.
Tensor with_new_axis(const char* name, const Tensor& x, std::int64_t axis);

/// `broadcast_to`.
Tensor broadcast(const char* name, const Tensor& x, const Shape& shape);

/// For each axis of a result, the operand's. Entries past the rank stay as in `kInOrder`.
using Order = std::array<std::int64_t, max_rank>;
inline constexpr Order kInOrder = [] {
  Order order{};
  for (std::size_t axis = 0; axis < max_rank; ++axis) order[axis] = static_cast<std::int64_t>(axis);
  return order;
}();

/// `permute_dims`, by an order that the caller has checked.
Tensor permuted(const char* name, const Tensor& x, const Order& order);

/// `x` with its axis `from` at position `to`, and the others in their old order.
Tensor moved_axis(const char* name, const Tensor& x, std::size_t from, std::size_t to);

/// The elements that slices take from a shape.
struct Region {
  Shape shape;
  std::array<std::int64_t, 2 * max_rank> attributes{};  ///< Of `Op::Slice`: two for each axis.
  bool whole = true;                                    ///< Whether that is all of them, in order.
};

/// Throws if there are more slices than axes, or if a step is 0.
Region resolve_slices(const char* name, const Shape& shape, std::span<const Slice> slices);

/// `slice`.
Tensor sliced(const char* name, const Tensor& x, std::span<const Slice> slices);
/// `slice`, on one axis only.
Tensor sliced_along(const char* name, const Tensor& x, std::size_t axis, const Slice& slice);

/// `concat`.
Tensor joined(const char* name, std::span<const Tensor> arrays, std::int64_t along);

}  // namespace vkfuse::detail
