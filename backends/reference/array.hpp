#pragma once

// Tensors in host memory. Floats are read as `double` and all other types as `Whole`.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ir/dtype.hpp"
#include "ir/shape.hpp"

namespace vkfuse::detail::reference {

using Whole = std::int64_t;

/// Elements that something else owns.
struct Array {
  DType dtype = DType::Bool;
  Shape shape;
  Layout layout;
  std::byte* data = nullptr;

  [[nodiscard]] bool is_real() const { return info(dtype).kind == kFloat; }
};

/// Visits the elements of an array in row-major order.
class Cursor {
 public:
  explicit Cursor(const Array& array) : array_(array), offset_(array.layout.offset) {}

  /// Reads an element and moves on.
  template <class Number>
  Number read() {
    switch (array_.dtype) {
      case DType::Bool:
      case DType::UInt8: return static_cast<Number>(take<std::uint8_t>());
      case DType::Int32: return static_cast<Number>(take<std::int32_t>());
      case DType::Float32: return static_cast<Number>(take<float>());
    }
    return 0;
  }

  /// Writes an element, rounded or wrapped to the array's type, and moves on. A real must fit an integer
  /// type.
  template <class Number>
  void write(Number number) {
    switch (array_.dtype) {
      case DType::Bool: return put<std::uint8_t>(number != 0 ? 1 : 0);
      case DType::UInt8: return put(static_cast<std::uint8_t>(number));
      case DType::Int32: return put(static_cast<std::int32_t>(number));
      case DType::Float32: return put(static_cast<float>(number));
    }
  }

  /// The address of the current element; moves on.
  std::byte* next(std::int64_t element_bytes) {
    std::byte* const element = array_.data + (offset_ * element_bytes);
    for (std::size_t axis = array_.shape.size(); axis-- > 0;) {
      offset_ += array_.layout.strides[axis];
      if (++index_[axis] < array_.shape[axis]) break;
      offset_ -= index_[axis] * array_.layout.strides[axis];
      index_[axis] = 0;
    }
    return element;
  }

 private:
  template <class T>
  T take() {
    T element;
    std::memcpy(&element, next(sizeof(T)), sizeof(T));
    return element;
  }

  template <class T>
  void put(T element) {
    std::memcpy(next(sizeof(T)), &element, sizeof(T));
  }

  Array array_;
  std::int64_t offset_;
  std::array<std::int64_t, max_rank> index_{};
};

}  // namespace vkfuse::detail::reference
