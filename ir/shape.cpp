#include "ir/shape.hpp"

#include <algorithm>
#include <ostream>

#include "absl/strings/str_join.h"
#include "ir/diagnostics.hpp"

namespace vkfuse {
namespace {

void check_rank(std::size_t rank) {
  if (rank > max_rank) {
    detail::fail(ErrorCode::InvalidArgument, "a tensor has at most ", max_rank, " axes, not ", rank);
  }
}

}  // namespace

Shape::Shape(std::span<const std::int64_t> lengths) : size_(lengths.size()) {
  check_rank(size_);
  std::ranges::copy(lengths, lengths_.begin());
}

void Shape::push_back(std::int64_t length) {
  check_rank(size_ + 1);
  lengths_[size_++] = length;
}

std::string to_string(const Shape& shape) { return detail::cat("[", absl::StrJoin(shape, ", "), "]"); }

std::ostream& operator<<(std::ostream& out, const Shape& shape) { return out << to_string(shape); }

namespace detail {

Layout dense_layout(const Shape& shape) {
  Layout layout;
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    layout.strides[axis] = shape[axis] == 1 ? 0 : stride;
    stride *= shape[axis];
  }
  return layout;
}

bool is_contiguous(const Shape& shape, const Layout& layout) {
  return layout.strides == dense_layout(shape).strides;
}

Extent extent(const Shape& shape, const Layout& layout) {
  Extent found{layout.offset, layout.offset};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    (layout.strides[axis] < 0 ? found.first : found.last) += layout.strides[axis] * (shape[axis] - 1);
  }
  return found;
}

}  // namespace detail
}  // namespace vkfuse
