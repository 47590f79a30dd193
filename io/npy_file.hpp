#pragma once

// Reading the elements of a .npy file.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <new>
#include <span>

#include "absl/strings/str_cat.h"
#include "io/file.hpp"
#include "io/npy_header.hpp"
#include "vkfuse/error.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

/// Runs `action`, and puts the operation and the file before the message of whatever it throws.
template <class Action>
auto naming(const char* name, const std::filesystem::path& file, const Action& action) try {
  return action();
} catch (const Error& error) {
  throw Error(error.code(), absl::StrCat(name, ": '", file.string(), "': ", error.what()));
} catch (const std::bad_alloc&) {
  throw Error(ErrorCode::OutOfMemory,
              absl::StrCat(name, ": '", file.string(), "': the host is out of memory"));
}

NpyHeader read_npy_header(const InputFile& input);

/// Makes a file's elements what `asarray` takes.
void normalize(const NpyHeader& header, std::span<std::byte> bytes);

/// An open .npy file, read in parts. A part has the file's shape, but for a shorter first axis, on which it
/// starts at `first`.
class NpyFile {
 public:
  explicit NpyFile(const std::filesystem::path& path)
      : path_(path), input_(path), header_(read_npy_header(input_)) {}

  [[nodiscard]] const NpyHeader& header() const { return header_; }

  /// Fills `bytes` with a part, in row-major order and this machine's byte order.
  void read(std::int64_t first, std::span<std::byte> bytes) const;
  /// A part on a device. Where the file's bytes serve as they are, they go there with no copy in between.
  [[nodiscard]] Tensor upload(std::int64_t first, const Shape& shape, const Device& device) const;

 private:
  void read_column_major(std::int64_t first, std::span<std::byte> bytes) const;
  [[nodiscard]] std::uint64_t row_bytes() const;

  std::filesystem::path path_;
  InputFile input_;
  NpyHeader header_;
};

}  // namespace vkfuse::detail
