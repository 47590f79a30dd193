#pragma once

// Reading and writing by position. Indices may have any integer type, and negative ones count from the end.
// One that is out of range touches no other memory: reading any result that depends on it throws
// `OutOfRange`.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <variant>

#include "vkfuse/export.hpp"
#include "vkfuse/manipulation.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// The elements at `indices` along `axis`, which the axes of `indices` replace; of the flattened `x` for
/// `std::nullopt`.
VKFUSE_API Tensor take(const Tensor& x, const Tensor& indices,
                       std::optional<std::int64_t> axis = std::nullopt);
/// For each line of `x` along `axis`, the elements at that line of `indices`. The other axes broadcast.
VKFUSE_API Tensor take_along_axis(const Tensor& x, const Tensor& indices, std::int64_t axis = -1);

/// `x` with `values` at `indices` along `axis`. Where an index repeats, the last one wins.
///
/// `indices` has the rank of `x`, as in `take_along_axis`, or one axis, as in `take`. `values` broadcasts to
/// what that function would read, and is converted to the type of `x`. `x = scatter(x, ...)` works in place.
[[nodiscard]] VKFUSE_API Tensor scatter(const Tensor& x, const Tensor& indices, TensorOrScalar values,
                                        std::int64_t axis);
/// `scatter` that adds every one of `values` to its element, with the same result on every run. Like `+=`, it
/// throws if the type would change.
[[nodiscard]] VKFUSE_API Tensor scatter_add(const Tensor& x, const Tensor& indices, TensorOrScalar values,
                                            std::int64_t axis);

/// Rebinds `x` to a tensor that has `value`, broadcast and converted, in place of `slice(x, slices)`. Copies
/// of `x` keep the old value. If there are none, only the slice is written.
VKFUSE_API void assign_slice(Tensor& x, std::span<const Slice> slices, TensorOrScalar value);
inline void assign_slice(Tensor& x, std::initializer_list<Slice> slices, TensorOrScalar value) {
  assign_slice(x, std::span(slices.begin(), slices.size()), value);
}

/// Python's `...` in a key: every axis that the other subscripts leave.
struct Ellipsis {};
inline constexpr Ellipsis ellipsis;
/// Python's `None` in a key: a new axis of length one.
struct NewAxis {};
inline constexpr NewAxis newaxis;

/// One entry of a key. A tensor holds integer indices, or is a mask of bool over as many axes as it has.
using Subscript = std::variant<std::int64_t, Slice, Tensor, Ellipsis, NewAxis>;

/// NumPy's `x[key]`: `x[0, 1:3, ..., i]` is `getitem(x, {0, Slice{1, 3}, ellipsis, i})`. Tensors of indices
/// broadcast together. A mask makes the shape depend on data, so the call waits to read its count.
VKFUSE_API Tensor getitem(const Tensor& x, std::span<const Subscript> key);
inline Tensor getitem(const Tensor& x, std::initializer_list<Subscript> key) {
  return getitem(x, std::span(key.begin(), key.size()));
}

/// NumPy's `x[key] = value`, which rebinds `x` as `assign_slice` does. Where an index repeats, the last one
/// wins. With a mask the call waits to read its count, unless that is the whole key and `value` is a scalar
/// or has no axes.
VKFUSE_API void setitem(Tensor& x, std::span<const Subscript> key, TensorOrScalar value);
inline void setitem(Tensor& x, std::initializer_list<Subscript> key, TensorOrScalar value) {
  setitem(x, std::span(key.begin(), key.size()), value);
}

/// `x` with each element `repeats` times in a row along `axis`; flattened first for `std::nullopt`.
VKFUSE_API Tensor repeat(const Tensor& x, std::int64_t repeats,
                         std::optional<std::int64_t> axis = std::nullopt);
/// `repeat` with an integer count for each element, or one for all. Waits to read their total.
VKFUSE_API Tensor repeat(const Tensor& x, const Tensor& repeats,
                         std::optional<std::int64_t> axis = std::nullopt);

}  // namespace vkfuse
