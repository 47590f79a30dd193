#include "ops/sorting.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "ops/axes.hpp"
#include "ops/composer.hpp"
#include "ops/gather.hpp"
#include "ops/lines.hpp"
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
  const DType same_width = integer_type(kUnsigned, info(x.dtype()).bytes);
  const std::uint64_t sign = sign_bit(same_width);
  const Tensor bits = op.cast(bitcast(name, x, same_width), key_type);
  const Tensor magnitude = op(Op::BitwiseAnd, bits, sign - 1);
  const Tensor early = op(direction == Direction::Ascending ? Op::NotEqual : Op::Equal, bits, magnitude);
  const Tensor keys = op.where(early, op.subtract(sign, magnitude), op.add(sign, magnitude));
  const ScalarBits infinity = encode(name, std::numeric_limits<double>::infinity(), x.dtype()).scalar;
  return op.where(op(Op::LessEqual, magnitude, infinity), keys, highest(key_type));
}

/// Keys of shape [lines, length, 1] as records: the words of each, high first, and then its position.
Tensor make_records(const char* name, const Tensor& keys) {
  const Composer op(name);
  Runtime& runtime = *Access::value(name, keys).runtime;
  const std::int64_t key_words = info(keys.dtype()).bytes / info(uint32).bytes;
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

Tensor indices_of(const char* name, const Tensor& x, std::size_t axis, std::int64_t count, bool descending) {
  const Direction direction = descending ? Direction::Descending : Direction::Ascending;
  return sorting_indices(name, sort_keys(name, x, direction), axis, count);
}

}  // namespace

namespace detail {

Tensor sort_keys(const char* name, const Tensor& x, Direction direction) {
  const DType dtype = Access::value(name, x).dtype;
  const DType key_type = info(dtype).bytes == 8 ? uint64 : uint32;
  if (is_kind(dtype, kFloat)) return float_keys(name, x, key_type, direction);
  const std::uint64_t bias = is_kind(dtype, kSigned) ? sign_bit(key_type) : 0;
  const std::uint64_t flipped = direction == Direction::Ascending ? bias : highest(key_type) - bias;
  return binary(name, Op::BitwiseXor, cast(name, x, key_type), flipped);
}

Tensor sorting_indices(const char* name, const Tensor& keys, std::size_t axis, std::int64_t count) {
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

}  // namespace detail

Tensor sort(const Tensor& x, std::int64_t axis, const SortOptions& options) {
  const char* name = "sort";
  const Shape& shape = Access::value(name, x).shape;
  const std::size_t along = resolve_axis(name, axis, shape.size());
  return gather(name, x, indices_of(name, x, along, shape[along], options.descending), along);
}

Tensor argsort(const Tensor& x, std::int64_t axis, const SortOptions& options) {
  const char* name = "argsort";
  const Shape& shape = Access::value(name, x).shape;
  const std::size_t along = resolve_axis(name, axis, shape.size());
  return indices_of(name, x, along, shape[along], options.descending);
}

TopKResult top_k(const Tensor& x, std::int64_t k, std::int64_t axis, const TopKOptions& options) {
  const char* name = "top_k";
  const Shape& shape = Access::value(name, x).shape;
  const std::size_t along = resolve_axis(name, axis, shape.size());
  if (k < 0 || k > shape[along]) {
    fail(ErrorCode::InvalidArgument, name, ": k is ", k, ", but must be from 0 to the length of axis ", along,
         " of ", shape);
  }
  const Tensor indices = indices_of(name, x, along, k, options.largest);
  return {.values = gather(name, x, indices, along), .indices = indices};
}

}  // namespace vkfuse
