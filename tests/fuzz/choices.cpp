// The builder's random arguments.

#include <algorithm>
#include <numeric>

#include "tests/fuzz/builder.hpp"

namespace vkfuse::fuzz {
namespace {

bool broadcast_together(const Shape& a, const Shape& b) {
  for (std::size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
    const auto [least, greatest] = std::minmax({a[a.size() - back], b[b.size() - back]});
    if (least != greatest && least != 1) return false;
  }
  return true;
}

}  // namespace

DType Builder::any_type() { return random.chance(0.25) ? float32 : random.pick(types_); }

DType Builder::any_type(detail::Kind kinds) {
  DType dtype = any_type();
  while ((detail::info(dtype).kind & kinds) == 0) dtype = any_type();
  return dtype;
}

int Builder::any_value() {
  const auto newest = static_cast<std::ptrdiff_t>(random.index(std::min<std::size_t>(values_.size(), 10)));
  return std::next(values_.rbegin(), newest)->first;
}

Shape Builder::any_shape() {
  const int rank = random.pick({0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5, 7, 8});
  Shape shape;
  std::int64_t room = random.chance(0.15) ? 6000 : 600;
  for (int axis = 0; axis < rank; ++axis) {
    std::int64_t length =
        random.pick({1, 2, 3, 3, 4, 4, 5, 7, 8, 12, 16, 17, 31, 32, 33, 64, 100, 128, 257, 1024});
    if (axis > 0 && random.chance(0.2)) length = std::max<std::int64_t>(shape[shape.size() - 1], 1);
    if (length > room || rank > 4) length = std::min(room, random.integer(1, 4));
    room /= length;
    shape.push_back(random.chance(0.01) ? 0 : length);
  }
  return shape;
}

std::int64_t Builder::any_axis(int x) { return rank(x) == 0 ? 0 : random.integer(-1, rank(x) - 1); }

Numbers Builder::shuffled_axes(int x) {
  Numbers axes(shape(x).size());
  std::iota(axes.begin(), axes.end(), 0);
  for (std::size_t n = axes.size(); n > 1; --n) std::swap(axes[n - 1], axes[random.index(n)]);
  return axes;
}

Numbers Builder::any_axes(int x) {
  if (rank(x) > 0 && random.chance(0.3)) return {-1};
  Numbers axes = shuffled_axes(x);
  if (!axes.empty()) axes.resize(random.chance(0.03) ? 0 : 1 + random.index(axes.size()));
  return axes;
}

Slice Builder::any_slice(std::int64_t length) {
  if (random.chance(0.4)) return {};
  const std::int64_t first = random.integer(0, length / 2);
  const std::int64_t last = random.integer(length / 2, length);
  const std::int64_t step = random.pick({1, 1, 1, 2, 3, 4, -1, -2});
  return step > 0 ? Slice{first, last + 1, step} : Slice{last, first - length - 1, step};
}

std::vector<Subscript> Builder::any_slices(int x) {
  std::vector<Subscript> slices;
  for (const std::int64_t length : shape(x)) slices.emplace_back(any_slice(length));
  return slices;
}

Shape Builder::narrowed(const Shape& shape) {
  if (random.chance(0.6)) return shape;
  Shape narrow;
  for (const std::int64_t length : shape) {
    if (!narrow.empty() || random.chance(0.7)) narrow.push_back(random.chance(0.4) ? 1 : length);
  }
  return narrow;
}

Source Builder::scalar_for(DType dtype) {
  const detail::Kind kind = detail::info(dtype).kind;
  if (kind == detail::kBool) return {Source::Kind::Bool};
  if (kind == detail::kFloat) return {Source::Kind::Real};
  return {kind == detail::kSigned && random.chance(0.3) ? Source::Kind::Negative : Source::Kind::Natural};
}

Source Builder::partner(int x) {
  if (random.chance(0.3)) return scalar_for(type_like(x));
  const int other = any_value();
  if (broadcast_together(shape(x), shape(other)) && (other != x || random.chance(0.2))) return result(other);
  const Shape narrow = narrowed(shape(x));
  return result(value(narrow, type_like(x)));
}

}  // namespace vkfuse::fuzz
