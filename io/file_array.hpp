#pragma once

// Reading the elements of an array in a file.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <new>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "io/arrays.hpp"
#include "io/file.hpp"
#include "vkfuse/error.hpp"
#include "vkfuse/host_array.hpp"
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

/// Throws unless the device can hold such a tensor.
void require_room(DType dtype, const Shape& shape, const Device& device);

/// Makes a file's elements what `asarray` takes.
void normalize(const FileLayout& layout, std::span<std::byte> bytes);

/// An array in an open file, read in parts. A part has the array's shape, but for a shorter first axis, on
/// which it starts at `first`.
class FileArray {
 public:
  /// Errors name `operation` and `path`.
  FileArray(const char* operation, std::filesystem::path path, std::shared_ptr<const InputFile> input,
            const FileLayout& layout)
      : operation_(operation), path_(std::move(path)), input_(std::move(input)), layout_(layout) {}

  [[nodiscard]] const FileLayout& layout() const { return layout_; }

  /// Fills `bytes` with a part, in row-major order and this machine's byte order.
  void read(std::int64_t first, std::span<std::byte> bytes) const;
  /// A part on a device. Where the file's bytes serve as they are, they go there with no copy in between.
  [[nodiscard]] Tensor upload(std::int64_t first, const Shape& shape, const Device& device) const;

 private:
  void read_column_major(std::int64_t first, std::span<std::byte> bytes) const;
  [[nodiscard]] std::uint64_t row_bytes() const;

  const char* operation_;
  std::filesystem::path path_;
  std::shared_ptr<const InputFile> input_;
  FileLayout layout_;
};

HostArray host_array_of(FileArray array);

}  // namespace vkfuse::detail
