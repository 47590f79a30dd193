#include <algorithm>
#include <memory>
#include <new>
#include <numeric>
#include <vector>

#include "absl/strings/str_cat.h"
#include "io/file.hpp"
#include "io/npy_header.hpp"
#include "vkfuse/creation.hpp"
#include "vkfuse/elementwise.hpp"
#include "vkfuse/error.hpp"
#include "vkfuse/io.hpp"
#include "vkfuse/manipulation.hpp"

namespace vkfuse {

using namespace detail;

namespace {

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

/// Throws unless the device can hold such a tensor. An operation checks that of its result at the call, and
/// never runs if the result is dropped.
void require_room(DType dtype, const Shape& shape, const Device& device) try {
  const Tensor model = zeros(shape, {.dtype = dtype, .device = device});
  maximum(model, model);
} catch (const Error& error) {
  const std::string message = error.what();  // "operation: cause"
  throw Error(error.code(), message.substr(message.find(' ') + 1));
}

/// Makes a file's elements what `asarray` takes.
void normalize(const NpyHeader& header, std::span<std::byte> bytes) {
  const std::size_t width = itemsize(header.dtype);
  if (header.dtype == bool_) {
    for (std::byte& byte : bytes) byte = std::min(byte, std::byte{1});
  } else if (header.byte_order != std::endian::native) {
    for (std::size_t at = 0; at < bytes.size(); at += width) std::ranges::reverse(bytes.subspan(at, width));
  }
}

/// A column-major array is the transpose of a row-major one, which costs only a view.
Tensor from_column_major(std::span<const std::byte> bytes, const NpyHeader& header, const Device& device) {
  std::vector<std::int64_t> lengths(header.shape.begin(), header.shape.end());
  std::ranges::reverse(lengths);
  std::vector<std::int64_t> axes(lengths.size());
  std::iota(axes.rbegin(), axes.rend(), 0);
  return permute_dims(asarray(bytes, header.dtype, lengths, device), axes);
}

NpyHeader read_header(const InputFile& input) {
  std::string start(std::min<std::uint64_t>(input.size(), kLongestNpyHeader), '\0');
  input.read(0, std::as_writable_bytes(std::span(start)));
  return parse_npy_header(start, input.size());
}

}  // namespace

Tensor load(const std::filesystem::path& file, const Device& device) {
  return naming("load", file, [&] {
    const InputFile input(file);
    const NpyHeader header = read_header(input);
    require_room(header.dtype, header.shape, device);
    const auto memory = std::make_unique_for_overwrite<std::byte[]>(header.data_bytes);
    const std::span bytes(memory.get(), header.data_bytes);
    input.read(header.data_offset, bytes);
    normalize(header, bytes);
    return header.fortran_order ? from_column_major(bytes, header, device)
                                : asarray(bytes, header.dtype, header.shape, device);
  });
}

void save(const std::filesystem::path& file, const Tensor& x) {
  naming("save", file, [&] {
    const std::string header = format_npy_header(x.dtype(), x.shape());
    require_room(x.dtype(), x.shape(), x.device());  // a broadcast may be larger than any memory
    const std::size_t size = static_cast<std::size_t>(x.size()) * itemsize(x.dtype());
    const auto memory = std::make_unique_for_overwrite<std::byte[]>(size);
    x.copy_to({memory.get(), size});
    ReplacementFile output(file);
    output.append(std::as_bytes(std::span(header)));
    output.append({memory.get(), size});
    output.commit();
  });
}

}  // namespace vkfuse
