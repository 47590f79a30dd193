#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "vkfuse/export.hpp"

namespace vkfuse {

/// The most axes that a tensor can have.
inline constexpr std::size_t max_rank = 8;

/// The length of each axis of a tensor, held inline. `Shape{}` is a scalar's.
class VKFUSE_API Shape {
 public:
  using value_type = std::int64_t;

  Shape() = default;
  /// These throw if there are more than `max_rank` lengths.
  Shape(std::initializer_list<std::int64_t> lengths) : Shape(std::span(lengths.begin(), lengths.size())) {}
  Shape(const std::vector<std::int64_t>& lengths) : Shape(std::span(lengths)) {}
  explicit Shape(std::span<const std::int64_t> lengths);

  /// The number of axes.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  std::int64_t operator[](std::size_t axis) const noexcept { return lengths_[axis]; }
  std::int64_t& operator[](std::size_t axis) noexcept { return lengths_[axis]; }
  [[nodiscard]] const std::int64_t* begin() const noexcept { return lengths_.data(); }
  [[nodiscard]] const std::int64_t* end() const noexcept { return lengths_.data() + size_; }

  /// Appends an axis; throws past `max_rank`.
  void push_back(std::int64_t length);

  friend bool operator==(const Shape& a, const Shape& b) noexcept {
    if (a.size_ != b.size_) return false;
    for (std::size_t axis = 0; axis < a.size_; ++axis) {
      if (a[axis] != b[axis]) return false;
    }
    return true;
  }

 private:
  std::array<std::int64_t, max_rank> lengths_{};
  std::size_t size_ = 0;
};

/// A shape as error messages quote it: "[2, 3]".
VKFUSE_API std::string to_string(const Shape& shape);
VKFUSE_API std::ostream& operator<<(std::ostream& out, const Shape& shape);

}  // namespace vkfuse
