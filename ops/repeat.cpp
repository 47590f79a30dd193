#include <array>
#include <limits>
#include <vector>

#include "ops/apply.hpp"
#include "ops/axes.hpp"
#include "ops/cumulative.hpp"
#include "ops/gather.hpp"
#include "ops/lines.hpp"
#include "ops/reduction.hpp"
#include "ops/searching.hpp"
#include "ops/views.hpp"
#include "vkfuse/indexing.hpp"

namespace vkfuse {

using namespace detail;

namespace {

constexpr const char* kName = "repeat";

[[noreturn]] void fail_negative(std::int64_t count) {
  fail(ErrorCode::InvalidArgument, kName, ": the count ", count, " is negative");
}

/// The sum of `counts`, which are not empty, given their running totals. Waits for it.
std::int64_t read_total(const Tensor& counts, const Tensor& ends) {
  const auto least = [](const Tensor& x) { return Reduction(kName, x, {0}, {.keepdims = true})(Op::Min, x); };
  // No count is above 2^31, so a total that wraps passes through the negative numbers.
  const Tensor last = sliced_along(kName, ends, 0, {.start = -1});
  const Tensor summary = joined(kName, std::array{least(counts), least(ends), last}, 0);
  const std::vector<std::int32_t> read = summary.to_vector<std::int32_t>();
  if (read[0] < 0) fail_negative(read[0]);
  if (read[1] < 0 || read[2] == std::numeric_limits<std::int32_t>::max()) {
    fail(ErrorCode::Unsupported, kName, ": the counts add up to ", kMaxElements - 1,
         " or more; work on it in parts");
  }
  return read[2];
}

}  // namespace

Tensor repeat(const Tensor& x, std::int64_t repeats, std::optional<std::int64_t> axis) {
  const Value& value = Access::value(kName, x);
  const Shape before = axis ? value.shape : Shape{value.size};
  const std::size_t along = resolve_axis(kName, axis.value_or(0), before.size());
  if (repeats < 0) fail_negative(repeats);
  if (bounded_product(before[along], repeats) > kMaxElements ||
      bounded_product(value.size, repeats) > kMaxElements) {
    fail(ErrorCode::Unsupported, kName, ": ", value.shape, " cannot be repeated ", repeats,
         " times: a tensor has at most ", kMaxElements, " elements");
  }
  const Shape shape = with_length(before, along, before[along] * repeats);
  if (value.size == 0) return reshaped(kName, x, shape);
  const Shape folded = folded_around(before, along);
  const Shape single = {folded[0] * folded[1], 1, folded[2]};
  return reshaped(kName, broadcast(kName, reshaped(kName, x, single), with_length(single, 1, repeats)),
                  shape);
}

Tensor repeat(const Tensor& x, const Tensor& repeats, std::optional<std::int64_t> axis) {
  const Value& value = Access::value(kName, x);
  Tensor source = axis ? x : reshaped(kName, x, {value.size});
  const std::size_t along = resolve_axis(kName, axis.value_or(0), source.ndim());
  const std::int64_t length = source.shape()[along];
  const Value& given = Access::value(kName, repeats);
  require_same_device(kName, value, given);
  if (given.shape.size() > 1 || (given.size != 1 && given.size != length)) {
    fail(ErrorCode::InvalidArgument, kName, ": counts of shape ", given.shape,
         " do not suit an axis of length ", length, "; give one for each element, or one for all");
  }
  const Tensor counts = broadcast(kName, saturated(kName, repeats), {length});
  if (length == 0) return source;
  const Tensor ends = running_totals(kName, Op::Add, counts, 0);
  const Tensor position = iota(kName, *value.runtime, {read_total(counts, ends)});
  return taken(kName, source, insertion_points(kName, ends, position, Side::Right), along);
}

}  // namespace vkfuse
