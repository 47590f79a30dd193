#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "vkfuse/device.hpp"
#include "vkfuse/dtype.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/shape.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

namespace detail {
class FileArray;
struct HostArrayAccess;
}  // namespace detail

/// A read-only array in host memory, or in a file (see `map_npy`). No device limits its size. Copies share
/// the elements.
class VKFUSE_API HostArray {
 public:
  /// A view of `bytes` as row-major elements. They must outlive it, unless `owner` keeps them alive.
  HostArray(std::span<const std::byte> bytes, DType dtype, const Shape& shape,
            std::shared_ptr<const void> owner = nullptr);

  /// A view of a vector, span or other contiguous range. A temporary container is moved in.
  template <std::ranges::contiguous_range Values>
    requires Element<std::ranges::range_value_t<Values>>
  HostArray(Values&& values, const Shape& shape) : HostArray(of(std::forward<Values>(values), shape)) {}

  /// The length of each axis.
  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// The type of the elements.
  [[nodiscard]] DType dtype() const { return dtype_; }
  /// The number of elements.
  [[nodiscard]] std::int64_t size() const { return size_; }

  /// The positions from `start` up to `stop` of the first axis, which must have them. Copies nothing.
  [[nodiscard]] HostArray slice(std::int64_t start, std::int64_t stop) const;

  /// The elements where they lie. Throws for an array in a file: copy those.
  [[nodiscard]] std::span<const std::byte> bytes() const;
  /// Writes the elements in row-major order to `bytes`, which must fit them exactly.
  void copy_to(std::span<std::byte> bytes) const;
  /// A copy on a device.
  [[nodiscard]] Tensor to_tensor(const Device& device = default_device()) const;

  /// The elements in row-major order. `T` must be the array's own type.
  template <Element T>
  [[nodiscard]] std::vector<T> to_vector() const {
    check_readable(dtype_of<T>);
    using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;  // bits cannot be written to
    std::vector<Stored> stored(static_cast<std::size_t>(size_));
    copy_to(std::as_writable_bytes(std::span(stored)));
    if constexpr (std::is_same_v<Stored, T>) return stored;
    return std::vector<T>(stored.begin(), stored.end());
  }

 private:
  friend struct detail::HostArrayAccess;
  HostArray() = default;
  void check_readable(DType as) const;

  template <class Values>
  static HostArray of(Values&& values, const Shape& shape) {
    constexpr DType dtype = dtype_of<std::ranges::range_value_t<Values>>;
    if constexpr (std::ranges::borrowed_range<Values>) {
      return HostArray(std::as_bytes(std::span(values)), dtype, shape);
    } else {
      const auto owner = std::make_shared<Values>(std::forward<Values>(values));
      return HostArray(std::as_bytes(std::span(*owner)), dtype, shape, owner);
    }
  }

  DType dtype_ = float32;
  Shape shape_;
  std::int64_t size_ = 0;
  std::span<const std::byte> bytes_;
  std::shared_ptr<const void> owner_;
  std::shared_ptr<const detail::FileArray> file_;  ///< If set, in place of the two above.
  std::int64_t first_ = 0;                         ///< Where it starts on the file's first axis.
};

}  // namespace vkfuse
