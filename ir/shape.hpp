#pragma once

#include <array>
#include <cstdint>

#include "vkfuse/shape.hpp"

namespace vkfuse::detail {

/// Kernels index in 32 bits, and their division needs the top bit clear. Also bounds each axis's length.
inline constexpr std::int64_t kMaxElements = std::int64_t{1} << 31;

/// The product of the lengths of a shape that has been checked against `kMaxElements`.
inline std::int64_t element_count(const Shape& shape) {
  std::uint64_t count = 1;  // unsigned: the other axes of an empty shape may overflow on the way to zero
  for (const std::int64_t length : shape) count *= static_cast<std::uint64_t>(length);
  return static_cast<std::int64_t>(count);
}

/// Whether a mask of axes, such as a reduction's, includes `axis`.
constexpr bool has_axis(std::int64_t mask, std::size_t axis) {
  return ((static_cast<std::uint64_t>(mask) >> axis) & 1U) != 0;
}

constexpr std::int64_t ceil_div(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }
constexpr std::int64_t round_up(std::int64_t a, std::int64_t b) { return ceil_div(a, b) * b; }

/// Where a tensor's elements lie in its storage, counted in elements. Axes of length one have stride 0.
struct Layout {
  std::int64_t offset = 0;
  std::array<std::int64_t, max_rank> strides{};

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// The row-major layout of a shape, from the start of its storage.
Layout dense_layout(const Shape& shape);

/// Whether the elements lie in row-major order with no gaps, at whatever offset.
bool is_contiguous(const Shape& shape, const Layout& layout);

/// The positions of the lowest and the highest element of a tensor that is not empty.
struct Extent {
  std::int64_t first;
  std::int64_t last;
};
Extent extent(const Shape& shape, const Layout& layout);

}  // namespace vkfuse::detail
