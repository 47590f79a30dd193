#include "io/file_array.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "vkfuse/creation.hpp"
#include "vkfuse/elementwise.hpp"

namespace vkfuse::detail {
namespace {

/// Copies consecutive elements to places `stride` bytes apart.
template <std::size_t Width>
void spread(std::span<const std::byte> elements, std::byte* target, std::size_t stride) {
  for (std::size_t i = 0; i < elements.size() / Width; ++i) {
    std::memcpy(target + (i * stride), &elements[i * Width], Width);
  }
}

/// Where a row's element, counted in column-major order, lies in row-major order.
std::size_t row_major_position(const Shape& shape, std::size_t column) {
  std::size_t position = 0;
  for (std::size_t axis = 1; axis < shape.size(); ++axis) {
    const auto length = static_cast<std::size_t>(shape[axis]);
    position = (position * length) + (column % length);
    column /= length;
  }
  return position;
}

}  // namespace

// An operation checks that of its result at the call, and never runs if the result is dropped.
void require_room(DType dtype, const Shape& shape, const Device& device) try {
  const Tensor model = zeros(shape, {.dtype = dtype, .device = device});
  maximum(model, model);
} catch (const Error& error) {
  const std::string message = error.what();  // "operation: cause"
  throw Error(error.code(), message.substr(message.find(' ') + 1));
}

void normalize(const FileLayout& layout, std::span<std::byte> bytes) {
  const std::size_t width = itemsize(layout.dtype);
  if (layout.dtype == bool_) {
    for (std::byte& byte : bytes) byte = std::min(byte, std::byte{1});
  } else if (layout.byte_order != std::endian::native) {
    for (std::size_t at = 0; at < bytes.size(); at += width) std::ranges::reverse(bytes.subspan(at, width));
  }
}

std::uint64_t FileArray::row_bytes() const {
  if (layout_.shape.empty() || layout_.data_bytes == 0) return layout_.data_bytes;
  return layout_.data_bytes / static_cast<std::uint64_t>(layout_.shape[0]);
}

void FileArray::read(std::int64_t first, std::span<std::byte> bytes) const {
  if (bytes.empty()) return;
  naming(operation_, path_, [&] {
    if (layout_.fortran_order && layout_.shape.size() > 1) {
      read_column_major(first, bytes);
    } else {
      input_->read(layout_.data_offset + (first * row_bytes()), bytes);
    }
  });
  normalize(layout_, bytes);
}

// The part is one run of elements in each column.
void FileArray::read_column_major(std::int64_t first, std::span<std::byte> bytes) const {
  const std::size_t width = itemsize(layout_.dtype);
  const std::size_t stride = row_bytes();
  const std::size_t rows = bytes.size() / stride;
  const auto copy = std::array{spread<1>, spread<2>, spread<4>, spread<8>}.at(std::countr_zero(width));
  FileWindow window(*input_);
  for (std::size_t column = 0; column < stride / width; ++column) {
    const std::uint64_t start = layout_.data_offset + (((column * layout_.shape[0]) + first) * width);
    copy(window.view(start, rows * width), &bytes[row_major_position(layout_.shape, column) * width], stride);
  }
}

Tensor FileArray::upload(std::int64_t first, const Shape& shape, const Device& device) const {
  const std::size_t size = row_bytes() * (shape.empty() ? 1 : shape[0]);
  if (layout_.fortran_order || layout_.dtype == bool_ || layout_.byte_order != std::endian::native) {
    const auto memory = std::make_unique_for_overwrite<std::byte[]>(size);
    read(first, {memory.get(), size});
    return asarray({memory.get(), size}, layout_.dtype, shape, device);
  }
  FileWindow window(*input_);
  const std::uint64_t start = layout_.data_offset + (first * row_bytes());
  const std::span bytes = naming(operation_, path_, [&] { return window.view(start, size); });
  return asarray(bytes, layout_.dtype, shape, device);
}

}  // namespace vkfuse::detail
