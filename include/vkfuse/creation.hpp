#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <ranges>
#include <span>
#include <type_traits>
#include <vector>

#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

namespace detail {
template <class Values>
concept HostValues = std::ranges::forward_range<const Values> && Element<std::ranges::range_value_t<Values>>;
}  // namespace detail

/// A copy of `bytes`, read as row-major elements of `dtype`: the inverse of `Tensor::copy_to`.
VKFUSE_API Tensor asarray(std::span<const std::byte> bytes, DType dtype, const Shape& shape,
                          const Device& device = default_device());

/// A copy of a vector, span, array or other range, in row-major order, with the type of its elements.
template <detail::HostValues Values>
Tensor asarray(const Values& values, const Shape& shape, const Device& device = default_device()) {
  using T = std::ranges::range_value_t<Values>;
  if constexpr (std::ranges::contiguous_range<const Values>) {
    return asarray(std::as_bytes(std::span<const T>(values)), dtype_of<T>, shape, device);
  } else {
    // std::vector<bool> has no bytes to read.
    std::vector<std::conditional_t<std::same_as<T, bool>, std::uint8_t, T>> elements;
    elements.reserve(static_cast<std::size_t>(std::ranges::distance(values)));
    for (const T element : values) elements.push_back(element);
    return asarray(std::as_bytes(std::span(elements)), dtype_of<T>, shape, device);
  }
}

/// A copy of a braced list: `asarray({1, 2, 3, 4}, {2, 2})`.
template <Element T>
Tensor asarray(std::initializer_list<T> values, const Shape& shape, const Device& device = default_device()) {
  return asarray(std::span(values.begin(), values.size()), shape, device);
}

// The device's type is deduced in the next two, or the shape `{0}` would be tried as a null handle.

/// A copy of a range, as one axis.
template <detail::HostValues Values, std::convertible_to<Device> On>
Tensor asarray(const Values& values, const On& device) {
  return asarray(values, Shape{static_cast<std::int64_t>(std::ranges::distance(values))}, device);
}

/// A copy of a braced list, as one axis.
template <Element T, std::convertible_to<Device> On>
Tensor asarray(std::initializer_list<T> values, const On& device) {
  return asarray(std::span(values.begin(), values.size()), device);
}

/// The same two, on the default device.
template <detail::HostValues Values>
Tensor asarray(const Values& values) {
  return asarray(values, default_device());
}
template <Element T>
Tensor asarray(std::initializer_list<T> values) {
  return asarray(values, default_device());
}

/// A tensor with no axes, of type bool, int32 or float32 as the scalar's kind says.
VKFUSE_API Tensor asarray(Scalar value, const Device& device = default_device());

/// `x` on `device`: itself if it is there already, or else a copy, for which it is read through the host.
VKFUSE_API Tensor to_device(const Tensor& x, const Device& device);

/// The type and place of a new tensor.
struct CreationOptions {
  std::optional<DType> dtype = std::nullopt;  ///< Default: that of the scalars given, or else float32.
  Device device = default_device();
};

/// A tensor filled with one value. It takes no memory, whatever its shape.
VKFUSE_API Tensor full(const Shape& shape, Scalar fill_value, const CreationOptions& options = {});
/// A tensor of zeros.
VKFUSE_API Tensor zeros(const Shape& shape, const CreationOptions& options = {});
/// A tensor of ones.
VKFUSE_API Tensor ones(const Shape& shape, const CreationOptions& options = {});
/// A tensor whose values are unspecified.
VKFUSE_API Tensor empty(const Shape& shape, const CreationOptions& options = {});

/// How a new tensor differs from its model.
struct LikeOptions {
  std::optional<DType> dtype = std::nullopt;
  std::optional<Device> device = std::nullopt;
};

/// `full`, with the shape, type and device of `x`.
VKFUSE_API Tensor full_like(const Tensor& x, Scalar fill_value, const LikeOptions& options = {});
/// `zeros`, with the shape, type and device of `x`.
VKFUSE_API Tensor zeros_like(const Tensor& x, const LikeOptions& options = {});
/// `ones`, with the shape, type and device of `x`.
VKFUSE_API Tensor ones_like(const Tensor& x, const LikeOptions& options = {});
/// `empty`, with the shape, type and device of `x`.
VKFUSE_API Tensor empty_like(const Tensor& x, const LikeOptions& options = {});

/// The values from `start` up to, but without, `stop`, `step` apart: int32 if all are integers, or float32.
VKFUSE_API Tensor arange(Scalar start, Scalar stop, Scalar step, const CreationOptions& options = {});
/// `arange` with a step of one.
VKFUSE_API Tensor arange(Scalar start, Scalar stop, const CreationOptions& options = {});
/// `arange` from zero, with a step of one.
VKFUSE_API Tensor arange(Scalar stop, const CreationOptions& options = {});

/// The keyword arguments of `linspace`.
struct LinspaceOptions {
  std::optional<DType> dtype = std::nullopt;  ///< A floating-point type. Default: float32.
  Device device = default_device();
  bool endpoint = true;  ///< Whether `stop` is the last value.
};

/// `num` evenly spaced values from `start` to `stop`.
VKFUSE_API Tensor linspace(double start, double stop, std::int64_t num, const LinspaceOptions& options = {});

/// The keyword arguments of `eye`.
struct EyeOptions {
  std::int64_t k = 0;                         ///< The diagonal: above the main one if positive.
  std::optional<DType> dtype = std::nullopt;  ///< Default: float32.
  Device device = default_device();
};

/// A matrix with ones on one diagonal and zeros elsewhere.
VKFUSE_API Tensor eye(std::int64_t n_rows, std::int64_t n_cols, const EyeOptions& options = {});
/// A square `eye`.
VKFUSE_API Tensor eye(std::int64_t n_rows, const EyeOptions& options = {});

/// The keyword arguments of `tril` and `triu`.
struct TriangleOptions {
  std::int64_t k = 0;  ///< The last diagonal that is kept: above the main one if positive.
};

/// The matrices in the last two axes of `x`, with zeros above a diagonal.
VKFUSE_API Tensor tril(const Tensor& x, const TriangleOptions& options = {});
/// The matrices in the last two axes of `x`, with zeros below a diagonal.
VKFUSE_API Tensor triu(const Tensor& x, const TriangleOptions& options = {});

/// The order of a grid's axes.
enum class GridIndexing : std::uint8_t {
  XY,  ///< Cartesian: the first vector runs along axis 1, and the second along axis 0.
  IJ,  ///< As in a matrix: vector `k` runs along axis `k`.
};

/// The keyword arguments of `meshgrid`.
struct MeshgridOptions {
  GridIndexing indexing = GridIndexing::XY;
};

/// Each vector, in its own type, repeated over the grid that they span together.
VKFUSE_API std::vector<Tensor> meshgrid(std::span<const Tensor> arrays, const MeshgridOptions& options = {});
inline std::vector<Tensor> meshgrid(std::initializer_list<Tensor> arrays,
                                    const MeshgridOptions& options = {}) {
  return meshgrid(std::span(arrays.begin(), arrays.size()), options);
}

}  // namespace vkfuse
