#include "vkfuse/host_array.hpp"

#include <algorithm>

#include "io/arrays.hpp"
#include "io/file_array.hpp"
#include "vkfuse/creation.hpp"

namespace vkfuse {

using namespace detail;

struct detail::HostArrayAccess {
  static HostArray of_file(const std::shared_ptr<const FileArray>& file) {
    HostArray array;
    array.dtype_ = file->layout().dtype;
    array.shape_ = file->layout().shape;
    array.size_ = static_cast<std::int64_t>(file->layout().data_bytes / itemsize(array.dtype_));
    array.file_ = file;
    return array;
  }
};

HostArray detail::host_array_of(FileArray array) {
  return HostArrayAccess::of_file(std::make_shared<FileArray>(std::move(array)));
}

HostArray::HostArray(std::span<const std::byte> bytes, DType dtype, const Shape& shape,
                     std::shared_ptr<const void> owner)
    : dtype_(dtype),
      shape_(shape),
      size_(static_cast<std::int64_t>(bytes.size() / itemsize(dtype))),
      bytes_(bytes),
      owner_(std::move(owner)) {
  if (std::ranges::any_of(shape, [](std::int64_t length) { return length < 0; })) {
    refuse(ErrorCode::InvalidArgument, "HostArray: the shape ", to_string(shape), " has a negative length");
  }
  if (count_bytes(dtype, shape) != bytes.size()) {
    refuse(ErrorCode::InvalidArgument, "HostArray: ", describe_array(dtype, shape), " does not fit the ",
           bytes.size(), " bytes given, which are ", size_, " elements");
  }
}

HostArray HostArray::slice(std::int64_t start, std::int64_t stop) const {
  if (shape_.empty() || start < 0 || start > stop || stop > shape_[0]) {
    refuse(ErrorCode::OutOfRange, "HostArray::slice: the shape ", to_string(shape_),
           " has no positions from ", start, " up to ", stop, " on a first axis");
  }
  const std::int64_t row = size_ == 0 ? 0 : size_ / shape_[0];
  HostArray part = *this;
  part.shape_[0] = stop - start;
  part.size_ = row * (stop - start);
  part.first_ += start;
  if (!file_) part.bytes_ = bytes_.subspan(start * row * itemsize(dtype_), part.size_ * itemsize(dtype_));
  return part;
}

std::span<const std::byte> HostArray::bytes() const {
  if (file_) {
    refuse(ErrorCode::InvalidArgument,
           "HostArray::bytes: the array is in a file, not in memory; use copy_to or to_vector");
  }
  return bytes_;
}

void HostArray::copy_to(std::span<std::byte> bytes) const {
  if (bytes.size() != bytes_of(*this)) {
    refuse(ErrorCode::InvalidArgument, "HostArray::copy_to: ", describe_array(dtype_, shape_), " takes ",
           bytes_of(*this), " bytes, not ", bytes.size());
  }
  if (file_) {
    file_->read(first_, bytes);
  } else {
    std::ranges::copy(bytes_, bytes.begin());
  }
}

Tensor HostArray::to_tensor(const Device& device) const {
  return file_ ? file_->upload(first_, shape_, device) : asarray(bytes_, dtype_, shape_, device);
}

void HostArray::check_readable(DType as) const {
  if (as != dtype_) {
    refuse(ErrorCode::InvalidType, "HostArray::to_vector: the array holds ", std::string(to_string(dtype_)),
           ", not ", std::string(to_string(as)));
  }
}

}  // namespace vkfuse
