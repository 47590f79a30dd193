#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "vkfuse/device.hpp"
#include "vkfuse/dtype.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/shape.hpp"

namespace vkfuse {

namespace detail {
struct Value;
}  // namespace detail

/// A counted handle to an immutable array on a device. Copies are cheap, and any thread may use one.
class VKFUSE_API Tensor {
 public:
  /// A handle to nothing. Assign to it before use; anything else throws.
  Tensor() noexcept = default;
  Tensor(const Tensor& other) noexcept;
  Tensor(Tensor&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
  Tensor& operator=(Tensor other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Tensor() {
    if (value_ != nullptr) release();
  }

  /// The length of each axis.
  [[nodiscard]] const Shape& shape() const;
  /// The type of the elements.
  [[nodiscard]] DType dtype() const;
  /// The device it lives on.
  [[nodiscard]] Device device() const;
  /// The number of axes.
  [[nodiscard]] std::size_t ndim() const { return shape().size(); }
  /// The number of elements.
  [[nodiscard]] std::int64_t size() const;

  /// Drains, waits and returns the elements in row-major order. `T` must be the tensor's own type.
  template <Element T>
  [[nodiscard]] std::vector<T> to_vector() const {
    check_readable("to_vector", dtype_of<T>);
    constexpr bool packed = std::is_same_v<T, bool>;  // std::vector<bool> has no bytes to write to
    std::vector<std::conditional_t<packed, std::uint8_t, T>> elements(static_cast<std::size_t>(size()));
    copy_to(std::as_writable_bytes(std::span(elements)));
    if constexpr (packed) {
      return std::vector<bool>(elements.begin(), elements.end());
    } else {
      return elements;
    }
  }

  /// The only element of a tensor of size one. `T` must be the tensor's own type.
  template <Element T>
  [[nodiscard]] T item() const {
    check_single(dtype_of<T>);
    T element{};
    copy_to(std::as_writable_bytes(std::span(&element, 1)));
    return element;
  }

  /// Drains, waits and writes the elements in row-major order to `bytes`, which must fit them exactly.
  void copy_to(std::span<std::byte> bytes) const;

 private:
  friend struct detail::Access;
  explicit Tensor(detail::Value* value) noexcept : value_(value) {}
  void release() noexcept;
  void check_readable(const char* operation, DType as) const;
  void check_single(DType as) const;

  detail::Value* value_ = nullptr;
};

/// Drains the streams that hold these tensors and submits the work. Does not wait.
VKFUSE_API void eval(std::span<const Tensor> tensors);
inline void eval(std::initializer_list<Tensor> tensors) { eval(std::span(tensors.begin(), tensors.size())); }

/// The elements, nested as NumPy prints them and shortened when many, with the shape and type. Reads it.
VKFUSE_API std::string to_string(const Tensor& tensor);
VKFUSE_API std::ostream& operator<<(std::ostream& out, const Tensor& tensor);

}  // namespace vkfuse
