#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "vkfuse/export.hpp"
#include "vkfuse/shape.hpp"

namespace vkfuse {

/// A list of axes, such as `{1}` or `{0, -1}`, where negative ones count from the last. `{}` means none.
class VKFUSE_API Axes {
 public:
  Axes() = default;
  /// These throw if there are more than `max_rank` axes.
  Axes(std::initializer_list<std::int64_t> axes) : Axes(std::span(axes.begin(), axes.size())) {}
  Axes(const std::vector<std::int64_t>& axes) : Axes(std::span(axes)) {}
  explicit Axes(std::span<const std::int64_t> axes);

  /// Every axis in order, whatever the rank.
  static Axes all() noexcept {
    Axes axes;
    axes.all_ = true;
    return axes;
  }

  /// Whether this came from `all()`.
  [[nodiscard]] bool is_all() const noexcept { return all_; }
  /// The axes as they were given; none for `all()`.
  [[nodiscard]] std::span<const std::int64_t> listed() const noexcept { return {axes_.data(), size_}; }

 private:
  std::array<std::int64_t, max_rank> axes_{};
  std::size_t size_ = 0;
  bool all_ = false;
};

}  // namespace vkfuse
