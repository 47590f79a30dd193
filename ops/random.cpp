// The distributions, from random words.

#include "vkfuse/random.hpp"

#include <algorithm>
#include <cmath>

#include "ops/axes.hpp"
#include "ops/composer.hpp"
#include "ops/draw.hpp"
#include "vkfuse/constants.hpp"
#include "vkfuse/data_types.hpp"

namespace vkfuse::random {

using namespace detail;

namespace {

/// From 0 up to, but without, 1, with as many random bits as float32 or float64 holds.
Tensor fraction(const Composer& op, Draw& draw, DType dtype) {
  const auto top_bits = [&](int count, int place) {
    return op.multiply(op.cast(op(Op::RightShift, draw.next_word(), 32 - count), dtype),
                       std::ldexp(1.0, -place));
  };
  if (dtype == DType::Float32) return top_bits(24, 24);
  const Tensor high = top_bits(32, 32);
  return op.add(high, top_bits(21, 53));
}

/// Above 0 and up to 1. In float32 it keeps all 32 bits near 0, where a normal's tails come from.
Tensor positive_fraction(const Composer& op, Draw& draw, DType dtype) {
  if (dtype == DType::Float64) return op.subtract(1, fraction(op, draw, dtype));
  return op.multiply(op.add(op.cast(draw.next_word(), dtype), 0.5), 0x1p-32);
}

double rounded(double value, DType dtype) { return decode_real(encode_element("", value, dtype), dtype); }

/// The greatest value of `dtype` below `high`, which is one too. Below 0 it skips what may be flushed to 0.
double value_below(double high, DType dtype) {
  const ScalarBits bits = encode_element("", high == 0 ? -0.0 : high, dtype);
  const double below = decode_real(high > 0 ? bits - 1 : bits + 1, dtype);
  return high > 0 ? below : std::min(below, -finfo(accumulator_type(dtype)).smallest_normal);
}

/// All the bits of a uint32 or a uint64.
Tensor random_bits(const Composer& op, Draw& draw, DType dtype) {
  Tensor word = op.cast(draw.next_word(), dtype);
  if (dtype == DType::UInt32) return word;
  return op(Op::BitwiseOr, op(Op::LeftShift, word, 32), op.cast(draw.next_word(), dtype));
}

/// The upper half of the double-width product of unsigned integers, from the products of their halves.
Tensor multiply_high(const Composer& op, const Tensor& x, std::uint64_t factor) {
  const unsigned half = 4 * info(x.dtype()).bytes;
  const std::uint64_t mask = highest(x.dtype()) >> half;
  const auto upper = [&](const Tensor& y) { return op(Op::RightShift, y, half); };
  const auto lower = [&](const Tensor& y) { return op(Op::BitwiseAnd, y, mask); };
  const Tensor x_high = upper(x);
  const Tensor x_low = lower(x);
  const Tensor lowest_part = upper(op.multiply(x_low, factor & mask));
  const Tensor first_cross = op.add(op.multiply(x_high, factor & mask), lowest_part);
  const Tensor second_cross = op.add(op.multiply(x_low, factor >> half), lower(first_cross));
  return op.add(op.add(op.multiply(x_high, factor >> half), upper(first_cross)), upper(second_cross));
}

/// From 0 to `last`, in the unsigned type `dtype`: the whole part of their number times a random fraction of
/// twice the type's width. So no two values' chances differ by more than one part in 2^32.
Tensor random_up_to(const Composer& op, Draw& draw, std::uint64_t last, DType dtype) {
  const std::uint64_t count = wrap(last + 1, dtype);
  const Tensor high = random_bits(op, draw, dtype);
  const Tensor from_low = multiply_high(op, random_bits(op, draw, dtype), count);
  const Tensor carry = op.less(op.add(op.multiply(high, count), from_low), from_low);
  const Tensor scaled = op.add(multiply_high(op, high, count), carry);
  // For the whole range, the count has wrapped to 0 and so has the product.
  return op.add(scaled, op.multiply(high, count == 0));
}

}  // namespace

Tensor uniform(const Shape& shape, const UniformOptions& options) {
  const Composer op("uniform");
  const DType dtype = options.dtype.value_or(kDefaultFloat);
  require_kind(op.name(), dtype, kFloat);
  const double low = rounded(options.low, dtype);
  const double high = rounded(options.high, dtype);
  if (!std::isfinite(low) || !std::isfinite(high) || low >= high) {
    fail(ErrorCode::InvalidArgument, "uniform: from ", options.low, " to ", options.high, ": in ", dtype,
         " both must be finite, and low must be below high");
  }
  Draw draw(op.name(), Access::runtime(options.device), shape, dtype, options.generator);
  const DType working = accumulator_type(dtype);
  // The width may overflow the type, but not half of it.
  const double scale = high - low > finfo(working).max ? 2 : 1;
  const Tensor offset = op.multiply(fraction(op, draw, working), (high / scale) - (low / scale));
  const Tensor values = op.multiply(op.add(offset, low / scale), scale);
  // Rounding, here or in the cast, may carry a value up to `high`.
  return op.cast(op(Op::Minimum, values, std::max(low, value_below(high, dtype))), dtype);
}

Tensor normal(const Shape& shape, const NormalOptions& options) {
  const Composer op("normal");
  const DType dtype = options.dtype.value_or(kDefaultFloat);
  require_kind(op.name(), dtype, kFloat);
  if (!std::isfinite(rounded(options.loc, dtype)) || !std::isfinite(rounded(options.scale, dtype)) ||
      options.scale < 0) {
    fail(ErrorCode::InvalidArgument, "normal: loc is ", options.loc, " and scale ", options.scale, ": in ",
         dtype, " both must be finite, and scale must not be negative");
  }
  Draw draw(op.name(), Access::runtime(options.device), shape, dtype, options.generator);
  const DType working = accumulator_type(dtype);
  // Box and Muller's transform. Half a turn gives every cosine.
  const Tensor radius = op(Op::Sqrt, op.multiply(op(Op::Log, positive_fraction(op, draw, working)), -2));
  const Tensor standard = op.multiply(radius, op(Op::Cos, op.multiply(fraction(op, draw, working), pi)));
  const Tensor values = op.add(op.multiply(standard, options.scale), options.loc);
  const FloatInfo limits = finfo(dtype);
  return op.cast(op(Op::Minimum, op(Op::Maximum, values, limits.min), limits.max), dtype);
}

Tensor integers(Scalar low, Scalar high, const Shape& shape, const IntegersOptions& options) {
  const Composer op("integers");
  const DType dtype = options.dtype.value_or(kDefaultInteger);
  require_kind(op.name(), dtype, kIntegral);
  const auto refuse = [&](ErrorCode code, const auto&... why) {
    fail(code, "integers: from ", describe(low), " to ", describe(high), ": ", why...);
  };
  if (is_real(low) || is_real(high)) refuse(ErrorCode::InvalidType, "both must be integers");
  const absl::int128 first = to_integer(low);
  const absl::int128 last = to_integer(high) - (options.endpoint ? 0 : 1);
  if (last < first) refuse(ErrorCode::InvalidArgument, "there are none");
  if (first < lowest(dtype) || last > highest(dtype))
    refuse(ErrorCode::InvalidArgument, "the values do not fit ", dtype);

  Draw draw(op.name(), Access::runtime(options.device), shape, dtype, options.generator);
  const DType working = integer_type(kUnsigned, info(accumulator_type(dtype)).bytes);
  const Tensor offset = random_up_to(op, draw, absl::Int128Low64(last - first), working);
  return op.cast(op.add(offset, wrapped(first, working)), dtype);
}

Tensor bernoulli(TensorOrScalar p, const Shape& shape, const BernoulliOptions& options) {
  const Composer op("bernoulli");
  const Value* chances = value_of(op.name(), p);
  if (chances == nullptr) {
    const double chance = to_double(ScalarAccess::scalar(p));
    if (std::isnan(chance) || chance < 0 || chance > 1) {
      fail(ErrorCode::InvalidArgument, "bernoulli: p is ", chance, ", but must be from 0 to 1");
    }
    const Device device = options.device ? *options.device : default_device();
    Draw draw(op.name(), Access::runtime(device), shape, DType::Bool, options.generator);
    // The threshold for 1 is one past the greatest word.
    const double threshold = std::min(std::floor(chance * 0x1p32), 0x1p32 - 1);
    return op(Op::BitwiseOr, op.less(draw.next_word(), static_cast<std::uint32_t>(threshold)), chance == 1);
  }

  if (!broadcasts_to(chances->shape, shape)) {
    fail(ErrorCode::InvalidArgument, "bernoulli: p has the shape ", chances->shape,
         ", which does not broadcast to ", shape);
  }
  if (options.device && &Access::runtime(*options.device) != chances->runtime) {
    fail(ErrorCode::InvalidArgument,
         "bernoulli: p is not on the device that is asked for; move it with to_device");
  }
  Draw draw(op.name(), *chances->runtime, shape, DType::Bool, options.generator);
  const Tensor chance = op.widen(*ScalarAccess::tensor(p), floating_type(chances->dtype));
  const Tensor threshold = op.cast(op.multiply(chance, 0x1p32), DType::UInt32);  // saturates
  const Tensor certain = op(Op::LessEqual, 1, chance);
  return op(Op::BitwiseOr, op.less(draw.next_word(), threshold), certain);
}

}  // namespace vkfuse::random
