#include "ops/sorting.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "ops/axes.hpp"
#include "ops/composer.hpp"
#include "ops/gather.hpp"
#include "ops/lines.hpp"
#include "ops/parts.hpp"
#include "ops/scatter.hpp"
#include "ops/searching.hpp"
#include "ops/views.hpp"
#include "vkfuse/sorting.hpp"

namespace vkfuse {

using namespace detail;

namespace {

/// The records that the first pass puts in order.
constexpr std::int64_t kFirstRun = 16;

std::uint64_t sign_bit(DType unsigned_type) { return (highest(unsigned_type) / 2) + 1; }

/// Works on the bits alone, since a device may take a denormal for zero when it compares floats.
Tensor float_keys(const char* name, const Tensor& x, DType key_type, Direction direction) {
  const Composer op(name);
  const std::uint64_t sign = sign_bit(key_type);
  const Tensor bits = bitcast(name, x, key_type);
  const Tensor magnitude = op(Op::BitwiseAnd, bits, sign - 1);
  const Tensor early = op(direction == Direction::Ascending ? Op::NotEqual : Op::Equal, bits, magnitude);
  const Tensor keys = op.where(early, op.subtract(sign, magnitude), op.add(sign, magnitude));
  const ScalarBits infinity = encode(name, std::numeric_limits<double>::infinity(), x.dtype()).scalar;
  return op.where(op(Op::LessEqual, magnitude, infinity), keys, highest(key_type));
}

std::int64_t words_of_key(DType dtype) { return ceil_div(info(dtype).bytes, info(uint32).bytes); }

/// Keys of shape [lines, length, 1] as records: the words of each, high first, and then its position.
Tensor make_records(const char* name, const Tensor& keys) {
  const Composer op(name);
  Runtime& runtime = *Access::value(name, keys).runtime;
  const std::int64_t key_words = words_of_key(keys.dtype());
  const Tensor word = iota(name, runtime, {key_words + 1});
  Tensor words = op.cast(keys, uint32);
  if (key_words == 2) {
    const Tensor high = op.cast(op(Op::RightShift, keys, 32), uint32);
    words = op.where(op.equal(word, 0), high, words);
  }
  const Tensor position = bitcast(name, iota(name, runtime, {keys.shape()[1], 1}), uint32);
  return op.where(op.less(word, key_words), words, position);
}

Tensor sort_pass(const char* name, const Tensor& records, std::int64_t run_before, std::int64_t run_after) {
  const Value& value = Access::value(name, records);
  return record_on(name, value, Op::Sort, uint32, value.shape, std::array{run_before, run_after});
}

/// The first half of each run of twice `half` records, where `half` is a power of two.
Tensor first_halves(const char* name, const Tensor& records, std::int64_t half) {
  const std::int64_t length = records.shape()[1];
  const std::int64_t kept = (length / (2 * half) * half) + std::min(length % (2 * half), half);
  const Tensor position = iota(name, *Access::value(name, records).runtime, {1, kept, 1});
  const Tensor dropped = binary(name, Op::BitwiseAnd, position, -half);
  return gather(name, records, binary(name, Op::Add, position, dropped), 1);
}

/// Records whose first `count` are the least, in order. Runs stop growing once they hold that many, and from
/// then on each pass halves the work that is left.
Tensor least_records(const char* name, Tensor records, std::int64_t count) {
  records = sort_pass(name, records, 1, kFirstRun);
  for (std::int64_t run = kFirstRun; run < records.shape()[1];) {
    records = sort_pass(name, records, run, 2 * run);
    if (run < count || records.shape()[1] <= 2 * run) {
      run *= 2;
    } else {
      records = first_halves(name, records, run);
    }
  }
  return records;
}

/// The first `count` of the indices along `axis` that put `keys` in order, equal ones as they came.
Tensor least_indices(const char* name, const Tensor& keys, std::size_t axis, std::int64_t count) {
  const Value& value = Access::value(name, keys);
  const std::int64_t length = value.shape[axis];
  if (value.size == 0 || count == 0 || length == 1) {
    return fill(name, *value.runtime, with_length(value.shape, axis, count), 0, int32);
  }
  const std::size_t last = value.shape.size() - 1;
  const Tensor lines = moved_axis(name, keys, axis, last);
  const Tensor records = make_records(name, reshaped(name, lines, {value.size / length, length, 1}));
  const Tensor positions = sliced(name, least_records(name, records, count),
                                  std::array{Slice{}, Slice{.stop = count}, Slice{.start = -1}});
  const Shape shape = with_length(lines.shape(), last, count);
  return bitcast(name, moved_axis(name, reshaped(name, positions, shape), last, axis), int32);
}

enum class Output : std::uint8_t { Values, Indices };

struct Request {
  const char* name;
  Output output;
  Direction direction = Direction::Ascending;
  std::int64_t count = kMaxElements;  ///< The most that is wanted of each line.
};

Tensor ordered_in_parts(const Request& request, const Tensor& x, std::size_t axis);

/// Half of a line, in order.
struct Run {
  Tensor output;
  Tensor keys;
};

Run run_of(const Request& request, const Tensor& line, std::int64_t start, std::int64_t stop) {
  const char* name = request.name;
  const Tensor half = sliced_along(name, line, 0, {start, stop});
  const Tensor output = ordered_in_parts(request, half, 0);
  if (request.output == Output::Values) return {output, sort_keys(name, output, request.direction)};
  return {binary(name, Op::Add, output, start),
          sort_keys(name, gather(name, half, output, 0), request.direction)};
}

/// Writes `run` into `merged`. An element's place is its own position plus the number of `other` before it.
void merge_into(const char* name, Tensor& merged, const Run& run, const Run& other, Side side) {
  const Composer op(name);
  const std::int64_t room = room_for(name, merged, int32);
  for (std::int64_t first = 0; first < run.keys.size(); first += room) {
    const Tensor keys = sliced_along(name, run.keys, 0, {first, first + room});
    const Tensor own = op.add(iota(name, *Access::value(name, keys).runtime, keys.shape()), first);
    const Tensor places = op.add(own, insertion_points(name, other.keys, keys, side));
    const Tensor wanted = op.where(op(Op::LessEqual, places, merged.size() - 1), places, -1);
    merged =
        scatter_distinct(name, merged, wanted, sliced_along(name, run.output, 0, {first, first + room}), 0);
  }
}

/// Where the records would not fit one buffer, sorts half of the lines at a time, or merges halves of the
/// only one.
Tensor ordered_in_parts(const Request& request, const Tensor& x, std::size_t axis) {
  const char* name = request.name;
  const Shape& shape = x.shape();
  const std::int64_t length = shape[axis];
  const std::int64_t count = std::min(request.count, length);
  if (count == 0 || x.size() * (words_of_key(x.dtype()) + 1) <= room_for(name, x, uint32)) {
    const Tensor indices = least_indices(name, sort_keys(name, x, request.direction), axis, count);
    return request.output == Output::Values ? gather(name, x, indices, axis) : indices;
  }
  if (x.size() > length) {
    return in_halves(name, with_length(shape, axis, 1), [&](std::size_t across, const Slice& half) {
      return ordered_in_parts(request, sliced_along(name, x, across, half), axis);
    });
  }
  const Tensor line = reshaped(name, x, {length});
  const Run early = run_of(request, line, 0, middle_of(length));
  const Run late = run_of(request, line, middle_of(length), length);
  Tensor merged = fill(name, *Access::value(name, x).runtime, {count}, 0, early.output.dtype());
  merge_into(name, merged, early, late, Side::Left);
  merge_into(name, merged, late, early, Side::Right);
  return reshaped(name, merged, with_length(shape, axis, count));
}

Tensor ordered(const Request& request, const Tensor& x, std::size_t axis) {
  const Value& value = Access::value(request.name, x);
  check_result(request.name, x, request.output == Output::Values ? value.dtype : int32,
               with_length(value.shape, axis, std::min(request.count, value.shape[axis])));
  return ordered_in_parts(request, x, axis);
}

Direction direction_of(bool descending) { return descending ? Direction::Descending : Direction::Ascending; }

}  // namespace

namespace detail {

Tensor sort_keys(const char* name, const Tensor& x, Direction direction) {
  const DType dtype = Access::value(name, x).dtype;
  const DType key_type = integer_type(kUnsigned, info(dtype).bytes);
  if (is_kind(dtype, kFloat)) return float_keys(name, x, key_type, direction);
  const std::uint64_t bias = is_kind(dtype, kSigned) ? sign_bit(key_type) : 0;
  const std::uint64_t flipped = direction == Direction::Ascending ? bias : highest(key_type) - bias;
  return binary(name, Op::BitwiseXor, cast(name, x, key_type), flipped);
}

Tensor sorted_values(const char* name, const Tensor& x, std::size_t axis) {
  return ordered({name, Output::Values}, x, axis);
}

Tensor sorting_indices(const char* name, const Tensor& x, std::size_t axis) {
  return ordered({name, Output::Indices}, x, axis);
}

}  // namespace detail

Tensor sort(const Tensor& x, std::int64_t axis, const SortOptions& options) {
  const char* name = "sort";
  const std::size_t along = resolve_axis(name, axis, Access::value(name, x).shape.size());
  return ordered({name, Output::Values, direction_of(options.descending)}, x, along);
}

Tensor argsort(const Tensor& x, std::int64_t axis, const SortOptions& options) {
  const char* name = "argsort";
  const std::size_t along = resolve_axis(name, axis, Access::value(name, x).shape.size());
  return ordered({name, Output::Indices, direction_of(options.descending)}, x, along);
}

TopKResult top_k(const Tensor& x, std::int64_t k, std::int64_t axis, const TopKOptions& options) {
  const char* name = "top_k";
  const Shape& shape = Access::value(name, x).shape;
  const std::size_t along = resolve_axis(name, axis, shape.size());
  if (k < 0 || k > shape[along]) {
    fail(ErrorCode::InvalidArgument, name, ": k is ", k, ", but must be from 0 to the length of axis ", along,
         " of ", shape);
  }
  const Tensor indices = ordered({name, Output::Indices, direction_of(options.largest), k}, x, along);
  return {.values = gather(name, x, indices, along), .indices = indices};
}

}  // namespace vkfuse
