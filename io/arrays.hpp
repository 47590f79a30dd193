#pragma once

// Sizes of arrays, and errors about them, from the public interface alone.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "vkfuse/dtype.hpp"
#include "vkfuse/error.hpp"
#include "vkfuse/shape.hpp"

namespace vkfuse::detail {

/// Where and how an array lies in a file.
struct FileLayout {
  DType dtype = float32;
  std::endian byte_order = std::endian::native;
  bool fortran_order = false;  ///< Whether the first axis varies fastest.
  Shape shape;
  std::uint64_t data_offset = 0;
  std::uint64_t data_bytes = 0;
};

template <class... Parts>
[[noreturn]] void refuse(ErrorCode code, const Parts&... parts) {
  throw Error(code, absl::StrCat(parts...));
}

/// An array as messages quote it: "float32[2, 3]".
inline std::string describe_array(DType dtype, const Shape& shape) {
  return std::string(to_string(dtype)) + to_string(shape);
}

/// Nothing if 64 bits cannot count them.
inline std::optional<std::uint64_t> count_bytes(DType dtype, const Shape& shape) {
  if (std::ranges::count(shape, 0) != 0) return 0;
  std::uint64_t bytes = itemsize(dtype);
  for (const std::uint64_t length : shape) {
    if (bytes > std::numeric_limits<std::uint64_t>::max() / length) return std::nullopt;
    bytes *= length;
  }
  return bytes;
}

/// Of a `Tensor` or a `HostArray`.
template <class Array>
std::uint64_t bytes_of(const Array& array) {
  return static_cast<std::uint64_t>(array.size()) * itemsize(array.dtype());
}

/// The shape of one position of the first axis.
inline Shape row_shape(const Shape& shape) { return Shape(std::span(shape.begin() + 1, shape.end())); }

/// The inverse of that.
inline Shape with_rows(std::int64_t rows, const Shape& row) {
  Shape shape = {rows};
  for (const std::int64_t length : row) shape.push_back(length);
  return shape;
}

}  // namespace vkfuse::detail
