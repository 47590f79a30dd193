#include "ops/axes.hpp"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "ir/diagnostics.hpp"
#include "ir/shape.hpp"

namespace vkfuse {

Axes::Axes(std::span<const std::int64_t> axes) : size_(axes.size()) {
  if (size_ > max_rank) {
    detail::fail(ErrorCode::InvalidArgument, "a list of axes has at most ", max_rank, " entries, not ",
                 size_);
  }
  std::ranges::copy(axes, axes_.begin());
}

namespace detail {

std::size_t resolve_axis(const char* name, std::int64_t axis, std::size_t rank) {
  const auto count = static_cast<std::int64_t>(rank);
  if (axis < -count || axis >= count) {
    fail(ErrorCode::InvalidArgument, name, ": axis ", axis, " is out of range for rank ", rank);
  }
  return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

AxisMask resolve_axes(const char* name, const Axes& axes, std::size_t rank) {
  if (axes.is_all()) return (1U << rank) - 1;
  AxisMask mask = 0;
  for (const std::int64_t listed : axes.listed()) {
    const std::size_t axis = resolve_axis(name, listed, rank);
    if (contains(mask, axis)) {
      fail(ErrorCode::InvalidArgument, name, ": axis ", axis, " is given twice in ", describe(axes));
    }
    mask |= 1U << axis;
  }
  return mask;
}

AxisList list_axes(const char* name, const Axes& axes, std::size_t rank) {
  if (axes.is_all()) return other_axes({}, rank);
  resolve_axes(name, axes, rank);
  AxisList list;
  for (const std::int64_t axis : axes.listed()) list.push_back(resolve_axis(name, axis, rank));
  return list;
}

AxisList other_axes(const AxisList& list, std::size_t rank) {
  AxisList others;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (std::ranges::count(list, axis) == 0) others.push_back(axis);
  }
  return others;
}

std::int64_t bounded_product(std::int64_t a, std::int64_t b) {
  constexpr std::int64_t kTooMany = kMaxElements + 1;
  return std::min(std::min(a, kTooMany) * std::min(b, kTooMany), kTooMany);
}

std::optional<Shape> try_broadcast(const Shape& a, const Shape& b) {
  Shape shape = a.size() >= b.size() ? a : b;
  const Shape& shorter = a.size() >= b.size() ? b : a;
  const std::size_t leading = shape.size() - shorter.size();
  for (std::size_t axis = 0; axis < shorter.size(); ++axis) {
    std::int64_t& length = shape[leading + axis];
    if (length == 1) {
      length = shorter[axis];
    } else if (shorter[axis] != 1 && shorter[axis] != length) {
      return std::nullopt;
    }
  }
  return shape;
}

Shape broadcast_shapes(const char* name, const Shape& a, const Shape& b) {
  const std::optional<Shape> shape = try_broadcast(a, b);
  if (!shape) {
    fail(ErrorCode::InvalidArgument, name, ": shapes ", a, " and ", b,
         " do not broadcast; from the last axis back, each pair of lengths must be equal or include a 1");
  }
  return *shape;
}

bool broadcasts_to(const Shape& from, const Shape& to) {
  const auto stretches = [](std::int64_t a, std::int64_t b) { return a == 1 || a == b; };
  return from.size() <= to.size() && std::equal(from.begin(), from.end(), to.end() - from.size(), stretches);
}

std::string describe(const Axes& axes) {
  return axes.is_all() ? "Axes::all()" : cat("{", absl::StrJoin(axes.listed(), ", "), "}");
}

}  // namespace detail
}  // namespace vkfuse
