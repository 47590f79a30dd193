#pragma once

// None of these copies by itself: each becomes index arithmetic in the kernel that reads its result.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "vkfuse/axes.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// `x` repeated along new leading axes and along its axes of length one.
VKFUSE_API Tensor broadcast_to(const Tensor& x, const Shape& shape);
/// Each tensor, in its own type, broadcast to the shape that they have together.
VKFUSE_API std::vector<Tensor> broadcast_arrays(std::span<const Tensor> arrays);
inline std::vector<Tensor> broadcast_arrays(std::initializer_list<Tensor> arrays) {
  return broadcast_arrays(std::span(arrays.begin(), arrays.size()));
}
/// The same elements, in row-major order, in another shape. One length may be -1, and is then inferred.
VKFUSE_API Tensor reshape(const Tensor& x, const Shape& shape);
/// `x` with its axes in another order: axis `k` of the result is axis `axes[k]` of `x`.
VKFUSE_API Tensor permute_dims(const Tensor& x, const Axes& axes);
/// `x` with axis `source[k]` at position `destination[k]`, and the other axes in their old order.
VKFUSE_API Tensor moveaxis(const Tensor& x, const Axes& source, const Axes& destination);
/// `x` with its last two axes exchanged.
VKFUSE_API Tensor matrix_transpose(const Tensor& x);
/// `x` with a new axis of length one, which is axis `axis` of the result.
VKFUSE_API Tensor expand_dims(const Tensor& x, std::int64_t axis = 0);
/// `x` without these axes, each of which must have length one.
VKFUSE_API Tensor squeeze(const Tensor& x, const Axes& axes);
/// `x` reversed along these axes.
VKFUSE_API Tensor flip(const Tensor& x, const Axes& axes = Axes::all());
/// `x` laid end to end `repetitions[k]` times along axis `k`. The shorter of the two shapes gets leading 1s.
VKFUSE_API Tensor tile(const Tensor& x, const Shape& repetitions);

/// The elements moved `shift` places on in row-major order; those that pass the end return at the start.
VKFUSE_API Tensor roll(const Tensor& x, std::int64_t shift);
/// `roll` along each of these axes, by one shift for each or one for all.
VKFUSE_API Tensor roll(const Tensor& x, std::span<const std::int64_t> shift, const Axes& axes);
inline Tensor roll(const Tensor& x, std::initializer_list<std::int64_t> shift, const Axes& axes) {
  return roll(x, std::span(shift.begin(), shift.size()), axes);
}
inline Tensor roll(const Tensor& x, std::int64_t shift, const Axes& axes) { return roll(x, {shift}, axes); }

/// Python's `start:stop:step`: negative positions count from the end, and those outside the axis are clipped.
struct Slice {
  std::optional<std::int64_t> start = std::nullopt;
  std::optional<std::int64_t> stop = std::nullopt;
  std::int64_t step = 1;
};

/// One slice for each leading axis: `x[1:3, :, ::-1]` is `slice(x, {{1, 3}, {}, {.step = -1}})`.
VKFUSE_API Tensor slice(const Tensor& x, std::span<const Slice> slices);
inline Tensor slice(const Tensor& x, std::initializer_list<Slice> slices) {
  return slice(x, std::span(slices.begin(), slices.size()));
}

/// How many elements `pad` puts before and after an axis.
using PadWidth = std::pair<std::int64_t, std::int64_t>;

/// The keyword arguments of `pad`.
struct PadOptions {
  Scalar constant_values = 0;  ///< What to fill with.
};

/// `x` within a constant border, as in NumPy: one pair of widths for each axis, or one pair for all.
VKFUSE_API Tensor pad(const Tensor& x, std::span<const PadWidth> pad_width, const PadOptions& options = {});
inline Tensor pad(const Tensor& x, std::initializer_list<PadWidth> pad_width,
                  const PadOptions& options = {}) {
  return pad(x, std::span(pad_width.begin(), pad_width.size()), options);
}
/// `pad` with one width on every side.
inline Tensor pad(const Tensor& x, std::int64_t pad_width, const PadOptions& options = {}) {
  return pad(x, {PadWidth(pad_width, pad_width)}, options);
}

/// The tensors joined along an existing axis, in their common type; flattened first for `std::nullopt`.
VKFUSE_API Tensor concat(std::span<const Tensor> arrays, std::optional<std::int64_t> axis = 0);
inline Tensor concat(std::initializer_list<Tensor> arrays, std::optional<std::int64_t> axis = 0) {
  return concat(std::span(arrays.begin(), arrays.size()), axis);
}

/// Tensors of one shape joined along a new axis, in their common type.
VKFUSE_API Tensor stack(std::span<const Tensor> arrays, std::int64_t axis = 0);
inline Tensor stack(std::initializer_list<Tensor> arrays, std::int64_t axis = 0) {
  return stack(std::span(arrays.begin(), arrays.size()), axis);
}

/// The inverse of `stack`: one tensor for each position along `axis`, without that axis.
VKFUSE_API std::vector<Tensor> unstack(const Tensor& x, std::int64_t axis = 0);

}  // namespace vkfuse
