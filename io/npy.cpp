#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "io/file.hpp"
#include "io/file_array.hpp"
#include "io/npy_header.hpp"
#include "vkfuse/creation.hpp"
#include "vkfuse/error.hpp"
#include "vkfuse/io.hpp"
#include "vkfuse/manipulation.hpp"

namespace vkfuse {

using namespace detail;

namespace {

FileLayout read_npy_header(const InputFile& input) {
  std::string start(std::min<std::uint64_t>(input.size(), kLongestNpyHeader), '\0');
  input.read(0, std::as_writable_bytes(std::span(start)));
  return parse_npy_header(start, input.size());
}

/// A column-major array is the transpose of a row-major one, which costs only a view.
Tensor from_column_major(std::span<const std::byte> bytes, const FileLayout& header, const Device& device) {
  std::vector<std::int64_t> lengths(header.shape.begin(), header.shape.end());
  std::ranges::reverse(lengths);
  std::vector<std::int64_t> axes(lengths.size());
  std::iota(axes.rbegin(), axes.rend(), 0);
  return permute_dims(asarray(bytes, header.dtype, lengths, device), axes);
}

void write(const std::filesystem::path& file, const std::string& header, std::span<const std::byte> data) {
  ReplacementFile output(file);
  output.append(std::as_bytes(std::span(header)));
  output.append(data);
  output.commit();
}

}  // namespace

Tensor load(const std::filesystem::path& file, const Device& device) {
  return naming("load", file, [&] {
    const InputFile input(file);
    const FileLayout header = read_npy_header(input);
    require_room(header.dtype, header.shape, device);
    const auto memory = std::make_unique_for_overwrite<std::byte[]>(header.data_bytes);
    const std::span bytes(memory.get(), header.data_bytes);
    input.read(header.data_offset, bytes);
    normalize(header, bytes);
    return header.fortran_order ? from_column_major(bytes, header, device)
                                : asarray(bytes, header.dtype, header.shape, device);
  });
}

HostArray map_npy(const std::filesystem::path& file) {
  return naming("map_npy", file, [&] {
    const auto input = std::make_shared<const InputFile>(file);
    return host_array_of({"map_npy", file, input, read_npy_header(*input)});
  });
}

void save(const std::filesystem::path& file, const Tensor& x) {
  naming("save", file, [&] {
    const std::string header = format_npy_header(x.dtype(), x.shape());
    require_room(x.dtype(), x.shape(), x.device());  // a broadcast may be larger than any memory
    const std::size_t size = static_cast<std::size_t>(x.size()) * itemsize(x.dtype());
    const auto memory = std::make_unique_for_overwrite<std::byte[]>(size);
    x.copy_to({memory.get(), size});
    write(file, header, {memory.get(), size});
  });
}

void save(const std::filesystem::path& file, const HostArray& x) {
  naming("save", file, [&] { write(file, format_npy_header(x.dtype(), x.shape()), x.bytes()); });
}

}  // namespace vkfuse
