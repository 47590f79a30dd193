#pragma once

// The header of a .npy file, versions 1 to 3: a magic string, a version, a length, and a Python dictionary.
// This touches no file and no device. Its errors leave naming the file to the caller.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/arrays.hpp"

namespace vkfuse::detail {

/// The most that a header may take: all that version 1 can express. NumPy itself stops at 10,000 bytes.
inline constexpr std::size_t kLongestNpyHeader = 12 + 0xffff;

/// Reads the header of a file of `file_bytes`, and checks that the data fills the rest exactly. `start` is
/// the file's first `kLongestNpyHeader` bytes or more, or else all of it.
FileLayout parse_npy_header(std::string_view start, std::uint64_t file_bytes);

/// What NumPy writes before a row-major array in this machine's byte order.
std::string format_npy_header(DType dtype, const Shape& shape);

}  // namespace vkfuse::detail
