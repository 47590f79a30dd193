#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace vkfuse::detail {

/// How a convolution's kernel moves along one axis. The input's elements are laid `spacing` apart, from place
/// `before` on, with zeros everywhere else. Tap `k` of result `i` meets place `i * stride + k * dilation`.
struct Sweep {
  static constexpr std::size_t kAttributes = 4;

  std::int64_t stride = 1;
  std::int64_t dilation = 1;
  std::int64_t before = 0;  ///< May be negative.
  std::int64_t spacing = 1;

  /// Of the height (0) or the width (1), from the attributes of `Op::Convolve`.
  static constexpr Sweep of(std::span<const std::int64_t> attributes, std::size_t axis) {
    const auto own = attributes.subspan(axis * kAttributes);
    return {own[0], own[1], own[2], own[3]};
  }
};

/// The places from the first to the last of `count` elements that lie `step` apart.
constexpr std::int64_t reach(std::int64_t count, std::int64_t step) { return ((count - 1) * step) + 1; }

}  // namespace vkfuse::detail
