#include "ops/searching.hpp"

#include <algorithm>
#include <bit>

#include "ops/composer.hpp"
#include "ops/cumulative.hpp"
#include "ops/gather.hpp"
#include "ops/parts.hpp"
#include "ops/scatter.hpp"
#include "ops/sorting.hpp"
#include "ops/views.hpp"

namespace vkfuse {

using namespace detail;

namespace {

/// A bisection is written out step by step. Rounding their number up to this lets many lengths share a
/// kernel.
constexpr std::int64_t kStepsTogether = 4;

Tensor search_as(const char* name, DType dtype, const Tensor& sorted, const Tensor& wanted, Side side) {
  const WideIntermediates wide(name, *Access::value(name, sorted).runtime, int32, wanted.shape());
  const Tensor keys = sort_keys(name, cast(name, sorted, dtype));
  return insertion_points(name, keys, sort_keys(name, cast(name, wanted, dtype)), side);
}

/// For a signed type and an unsigned one. It needs no wider type, which the device may lack: a value that the
/// other type cannot hold goes at one end.
Tensor search_mixed_signs(const char* name, const Tensor& sorted, const Tensor& wanted, Side side) {
  const Composer op(name);
  const int bytes = std::max(info(sorted.dtype()).bytes, info(wanted.dtype()).bytes);
  const Kind kind = info(sorted.dtype()).kind;
  const Tensor beyond = op.less(op.cast(wanted, integer_type(kSigned, bytes)), 0);
  return op.where(beyond, kind == kSigned ? sorted.size() : 0,
                  search_as(name, integer_type(kind, bytes), sorted, wanted, side));
}

}  // namespace

namespace detail {

Found find_true(const char* name, const Tensor& mask) {
  const Value& value = Access::value(name, mask);
  Runtime& runtime = *value.runtime;
  const Tensor flat = reshaped(name, mask, {value.size});
  if (value.size == 0) return {.positions = cast(name, flat, int32), .latest = cast(name, flat, int32)};
  if (value.size > room_for(name, mask, int32)) {
    return {.positions = in_halves(name, flat.shape(), [&](std::size_t axis, const Slice& half) {
              const Tensor part = sliced_along(name, flat, axis, half);
              return binary(name, Op::Add, find_true(name, part).positions, half.start.value_or(0));
            })};
  }

  const Tensor latest =
      binary(name, Op::Subtract, running_totals(name, Op::Add, cast(name, flat, int32), 0), 1);
  const std::int64_t count =
      sliced_along(name, latest, 0, {.start = -1}).item<std::int32_t>() + std::int64_t{1};
  const Tensor positions =
      scatter_distinct(name, fill(name, runtime, {count}, 0, int32), select(name, flat, latest, -1),
                       iota(name, runtime, flat.shape()), 0);
  return {.positions = positions, .latest = latest};
}

Tensor insertion_points(const char* name, const Tensor& sorted, const Tensor& wanted, Side side) {
  const Composer op(name);
  const Value& value = Access::value(name, wanted);
  std::int64_t span = sorted.size();
  if (span == 0) return fill(name, *value.runtime, value.shape, 0, int32);

  const Tensor flat = reshaped(name, wanted, {value.size});
  const auto goes_after = [&](const Tensor& at) {
    return op(side == Side::Left ? Op::Less : Op::LessEqual, gather(name, sorted, at, 0), flat);
  };
  // The answer lies from `low` to `low + span`. Once the span is one, a step changes nothing.
  Tensor low = fill(name, *value.runtime, flat.shape(), 0, int32);
  const auto needed = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(span - 1)));
  for (std::int64_t step = round_up(needed, kStepsTogether); step > 0; --step) {
    const Tensor probe = op.add(low, span / 2);
    low = op.where(goes_after(probe), probe, low);
    span -= span / 2;
  }
  return reshaped(name, op.add(low, goes_after(low)), value.shape);
}

}  // namespace detail

std::vector<Tensor> nonzero(const Tensor& x) {
  const char* name = "nonzero";
  const Composer op(name);
  const Shape& shape = Access::value(name, x).shape;
  if (shape.empty()) fail(ErrorCode::InvalidArgument, name, ": needs at least one axis, not ", shape);
  Tensor rest = find_true(name, op.cast(x, bool_)).positions;
  std::vector<Tensor> indices(shape.size(), rest);
  for (std::size_t axis = shape.size() - 1; axis > 0 && rest.size() != 0; --axis) {
    const Tensor quotient = op(Op::FloorDivide, rest, shape[axis]);
    indices[axis] = op.subtract(rest, op.multiply(quotient, shape[axis]));
    rest = quotient;
  }
  indices[0] = rest;
  return indices;
}

Tensor searchsorted(const Tensor& x1, const Tensor& x2, const SearchSortedOptions& options) {
  const char* name = "searchsorted";
  const Shape& shape = Access::value(name, x1).shape;
  if (shape.size() != 1) fail(ErrorCode::InvalidArgument, name, ": x1 must have one axis, not ", shape);
  require_same_device(name, Access::value(name, x1), Access::value(name, x2));
  Tensor sorted = x1;
  if (options.sorter) {
    if (const Shape& given = Access::value(name, *options.sorter).shape; given != shape) {
      fail(ErrorCode::InvalidArgument, name, ": the sorter has shape ", given, ", but x1 has ", shape);
    }
    sorted = gather(name, x1, checked_indices(name, *options.sorter, shape[0]), 0);
  }
  if ((info(x1.dtype()).kind | info(x2.dtype()).kind) == kIntegral) {
    return search_mixed_signs(name, sorted, x2, options.side);
  }
  return search_as(name, common_type(name, x1, x2), sorted, x2, options.side);
}

}  // namespace vkfuse
