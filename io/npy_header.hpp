#pragma once

// The header of a .npy file, versions 1 to 3: a magic string, a version, a length, and a Python dictionary.
// This touches no file and no device. Its errors leave naming the file to the caller.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "vkfuse/dtype.hpp"
#include "vkfuse/shape.hpp"

namespace vkfuse::detail {

/// The most that a header may take: all that version 1 can express. NumPy itself stops at 10,000 bytes.
inline constexpr std::size_t kLongestNpyHeader = 12 + 0xffff;

struct NpyHeader {
  DType dtype = float32;
  std::endian byte_order = std::endian::native;
  bool fortran_order = false;  ///< Whether the first axis varies fastest.
  Shape shape;
  std::uint64_t data_offset = 0;
  std::uint64_t data_bytes = 0;
};

/// Reads the header of a file of `file_bytes`, and checks that the data fills the rest exactly. `start` is
/// the file's first `kLongestNpyHeader` bytes or more, or else all of it.
NpyHeader parse_npy_header(std::string_view start, std::uint64_t file_bytes);

/// What NumPy writes before a row-major array in this machine's byte order.
std::string format_npy_header(DType dtype, const Shape& shape);

}  // namespace vkfuse::detail
