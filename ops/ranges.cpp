// Evenly spaced values.

#include <cmath>

#include "ops/composer.hpp"
#include "vkfuse/creation.hpp"
#include "vkfuse/data_types.hpp"

namespace vkfuse {

using namespace detail;

namespace {

/// The arguments of `arange`, checked.
struct Range {
  DType dtype;
  std::int64_t count;
};

/// The number of steps from `start` that stay short of `stop`, exact for every integer.
double count_steps(Scalar start, Scalar stop, Scalar step) {
  if (is_real(start) || is_real(stop) || is_real(step)) {
    const double distance = to_double(stop) - to_double(start);
    const double steps = std::isfinite(distance)
                             ? distance / to_double(step)
                             : (to_double(stop) / to_double(step)) - (to_double(start) / to_double(step));
    // A quotient that underflows still counts `start` itself.
    if (steps == 0 && distance != 0 && !std::signbit(steps)) return 1;
    return std::ceil(steps);
  }
  const absl::int128 stride = to_integer(step);
  return static_cast<double>((to_integer(stop) - to_integer(start) + stride - (stride > 0 ? 1 : -1)) /
                             stride);
}

Range check_range(Scalar start, Scalar stop, Scalar step, const CreationOptions& options) {
  const auto refuse = [&](ErrorCode code, const auto&... why) {
    fail(code, "arange: from ", describe(start), " to ", describe(stop), " in steps of ", describe(step),
         ": ", why...);
  };
  const bool real = is_real(start) || is_real(stop) || is_real(step);
  const DType dtype = options.dtype.value_or(real ? kDefaultFloat : kDefaultInteger);
  require_kind("arange", dtype, kNumeric);
  if (real && !is_kind(dtype, kFloat)) refuse(ErrorCode::InvalidType, dtype, " needs integers for all three");
  if (to_double(step) == 0 || !std::isfinite(to_double(start)) || !std::isfinite(to_double(stop)) ||
      !std::isfinite(to_double(step))) {
    refuse(ErrorCode::InvalidArgument, "all three must be finite, and the step must not be 0");
  }
  const double steps = count_steps(start, stop, step);
  if (steps > static_cast<double>(kMaxElements)) {
    refuse(ErrorCode::Unsupported, "a tensor has at most ", kMaxElements, " elements");
  }
  if (steps <= 0) return {.dtype = dtype, .count = 0};
  const auto count = static_cast<std::int64_t>(steps);
  if (is_kind(dtype, kIntegral)) {
    const absl::int128 last = to_integer(start) + ((count - 1) * to_integer(step));
    if (fit(start, dtype) != Fit::Within || last < lowest(dtype) || last > highest(dtype)) {
      refuse(ErrorCode::InvalidArgument, "the values do not fit ", dtype);
    }
  }
  return {.dtype = dtype, .count = count};
}

Tensor real_range(const Composer& op, const Tensor& index, double start, double step, DType dtype) {
  const DType working = accumulator_type(dtype);
  // A step that is never taken might overflow the type.
  if (index.size() <= 1) step = 0;
  // So might the distance between two values that do fit it, but not half of that.
  const double scale = std::abs(step) * static_cast<double>(index.size()) > finfo(working).max ? 2 : 1;
  const Tensor distance = op.multiply(op.cast(index, working), step / scale);
  return op.cast(op.multiply(op.add(distance, start / scale), scale), dtype);
}

}  // namespace

Tensor arange(Scalar start, Scalar stop, Scalar step, const CreationOptions& options) {
  const Composer op("arange");
  const auto [dtype, count] = check_range(start, stop, step, options);
  const WideIntermediates wide(op.name(), Access::runtime(options.device), dtype, {count});
  const Tensor index = iota(op.name(), Access::runtime(options.device), {count});
  if (is_kind(dtype, kFloat)) return real_range(op, index, to_double(start), to_double(step), dtype);
  // Every value fits the type, so whatever wraps on the way there wraps back.
  const Tensor distance = op.multiply(op.cast(index, dtype), wrapped(to_integer(step), dtype));
  return op.add(distance, wrapped(to_integer(start), dtype));
}

Tensor arange(Scalar start, Scalar stop, const CreationOptions& options) {
  return arange(start, stop, 1, options);
}

Tensor arange(Scalar stop, const CreationOptions& options) {
  const Range range = check_range(0, stop, 1, options);
  const WideIntermediates wide("arange", Access::runtime(options.device), range.dtype, {range.count});
  return cast("arange", iota("arange", Access::runtime(options.device), {range.count}), range.dtype);
}

Tensor linspace(double start, double stop, std::int64_t num, const LinspaceOptions& options) {
  const Composer op("linspace");
  const DType dtype = options.dtype.value_or(kDefaultFloat);
  require_kind(op.name(), dtype, kFloat);
  const WideIntermediates wide(op.name(), Access::runtime(options.device), dtype, {num});
  const Tensor index = iota(op.name(), Access::runtime(options.device), {num});
  const std::int64_t steps = options.endpoint ? num - 1 : num;
  // A single step is never taken, and its length might overflow the type. So might the whole distance.
  const double step = steps > 1 ? ((stop / 2) - (start / 2)) / (static_cast<double>(steps) / 2) : 0;
  const auto from = [&](double end, const Tensor& distance) {
    return op.add(op.multiply(op.cast(distance, accumulator_type(dtype)), step), end);
  };
  // Each half counts from its own end, so that both ends are exact.
  const Tensor lower = from(start, index);
  const Tensor upper = from(stop, op.subtract(index, steps));
  return op.cast(op.where(op(Op::LessEqual, index, steps / 2), lower, upper), dtype);
}

}  // namespace vkfuse
