#include "ops/cumulative.hpp"

#include <array>
#include <optional>
#include <vector>

#include "ops/apply.hpp"
#include "ops/axes.hpp"
#include "ops/lines.hpp"
#include "ops/parts.hpp"
#include "ops/views.hpp"
#include "vkfuse/cumulative.hpp"

namespace vkfuse {

using namespace detail;

namespace {

/// What one invocation takes in order. Fixed, so that the rounding depends on nothing but the axis's length.
constexpr std::int64_t kChunk = 128;

// The next three work along the middle one of three axes.

/// The last element of each chunk that has another after it.
Tensor chunk_ends(const char* name, const Tensor& x) {
  return sliced_along(name, x, 1, {kChunk - 1, -1, kChunk});
}

/// For each of `length` elements, the one of `ends` that belongs to the chunk before its own; in the first
/// chunk, `fill_value`.
Tensor carried_over(const char* name, const Tensor& ends, std::int64_t length, Scalar fill_value) {
  const Shape& shape = ends.shape();
  const Tensor spread = broadcast(name, with_new_axis(name, ends, 2), {shape[0], shape[1], kChunk, shape[2]});
  const Tensor flat = reshaped(name, spread, with_length(shape, 1, shape[1] * kChunk));
  const Tensor later = sliced_along(name, flat, 1, {.stop = length - kChunk});
  return padded(name, later, 1, {kChunk, 0}, fill_value);
}

/// Scans each chunk, then scans the chunks' totals in the same way, and hands those back down.
Tensor scan_in_levels(const char* name, Op op, const Tensor& x, const std::optional<Tensor>& segments) {
  const Value& value = Access::value(name, x);
  const std::int64_t length = value.shape[1];
  if (length == 1) return snapshot(name, x);
  const std::array arguments = {Argument{.value = &value},
                                Argument{.value = segments ? &Access::value(name, *segments) : nullptr}};
  const std::array attributes = {static_cast<std::int64_t>(op), kChunk};
  Tensor local = record(name, *value.runtime, segments ? Op::SegmentScan : Op::Scan, value.dtype, value.shape,
                        std::span(arguments).first(segments ? 2 : 1), attributes);
  if (length <= kChunk) return local;

  const Scalar neutral = op == Op::Add ? Scalar(-0.0) : Scalar(1);  // adding +0 would turn -0 into it
  const std::optional<Tensor> last_segments =
      segments ? std::optional(chunk_ends(name, *segments)) : std::nullopt;
  const Tensor totals = scan_in_levels(name, op, chunk_ends(name, local), last_segments);
  Tensor combined = binary(name, op, carried_over(name, totals, length, neutral), local);
  if (!segments || !last_segments) return combined;
  const Tensor continues = binary(name, Op::Equal, carried_over(name, *last_segments, length, 0), *segments);
  return select(name, continues, combined, local);
}

/// The running totals of `x` in its own type, which is widened a part at a time if it must be.
Tensor totals_in_parts(const char* name, Op op, const Tensor& x, std::size_t axis) {
  const DType wide = accumulator_type(x.dtype());
  const std::int64_t room = room_for(name, x, wide);
  const std::int64_t length = x.shape()[axis];
  if (x.size() <= room) return cast(name, running_totals(name, op, cast(name, x, wide), axis), x.dtype());
  if (x.size() > length) {
    return in_halves(name, with_length(x.shape(), axis, 1), [&](std::size_t across, const Slice& half) {
      return totals_in_parts(name, op, sliced_along(name, x, across, half), axis);
    });
  }
  std::vector<Tensor> parts;
  std::optional<Tensor> carry;
  for (std::int64_t first = 0; first < length; first += room) {
    const Tensor terms = cast(name, sliced_along(name, x, axis, {first, first + room}), wide);
    Tensor totals = running_totals(name, op, terms, axis);
    if (carry) totals = binary(name, op, *carry, totals);
    carry = sliced_along(name, totals, axis, {.start = -1});
    parts.push_back(cast(name, totals, x.dtype()));
  }
  return joined(name, parts, static_cast<std::int64_t>(axis));
}

Tensor cumulative(const char* name, Op op, const Tensor& x, std::optional<std::int64_t> axis,
                  const CumulativeOptions& options) {
  const Value& value = Access::value(name, x);
  if (!axis && value.shape.size() > 1) {
    fail(ErrorCode::InvalidArgument, name, ": ", value.shape, " has several axes; name one");
  }
  const Tensor line = value.shape.empty() ? reshaped(name, x, {1}) : x;
  const std::size_t along = resolve_axis(name, axis.value_or(0), line.ndim());
  const DType dtype = options.dtype.value_or(sum_type(value.dtype));
  require_kind(name, dtype, kNumeric);
  check_result(name, x, dtype, line.shape());
  const Tensor totals = totals_in_parts(name, op, cast(name, line, dtype), along);
  return options.include_initial ? padded(name, totals, along, {1, 0}, op == Op::Add ? 0 : 1) : totals;
}

}  // namespace

Tensor detail::running_totals(const char* name, Op op, const Tensor& x, std::size_t axis,
                              const Tensor* segments) {
  if (x.size() == 0) return x;
  const Shape folded = folded_around(x.shape(), axis);
  std::optional<Tensor> folded_segments;
  if (segments != nullptr) folded_segments = reshaped(name, broadcast(name, *segments, x.shape()), folded);
  return reshaped(name, scan_in_levels(name, op, reshaped(name, x, folded), folded_segments), x.shape());
}

Tensor cumulative_sum(const Tensor& x, std::optional<std::int64_t> axis, const CumulativeOptions& options) {
  return cumulative("cumulative_sum", Op::Add, x, axis, options);
}
Tensor cumulative_prod(const Tensor& x, std::optional<std::int64_t> axis, const CumulativeOptions& options) {
  return cumulative("cumulative_prod", Op::Multiply, x, axis, options);
}

}  // namespace vkfuse
