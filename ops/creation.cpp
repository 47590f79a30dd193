#include "vkfuse/creation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "ops/apply.hpp"

namespace vkfuse {

using namespace detail;

namespace {

Tensor filled(const char* name, const Shape& shape, Scalar value, DType fallback,
              const CreationOptions& options) {
  return fill(name, Access::runtime(options.device), shape, value, options.dtype.value_or(fallback));
}

Tensor filled_like(const char* name, const Tensor& x, Scalar value, const LikeOptions& options) {
  const Value& model = Access::value(name, x);
  Runtime& runtime = options.device ? Access::runtime(*options.device) : *model.runtime;
  return fill(name, runtime, model.shape, value, options.dtype.value_or(model.dtype));
}

Tensor iota(const char* name, const Device& device, const Shape& shape) {
  return record(name, Access::runtime(device), Op::Iota, DType::Int32, shape, {});
}

/// The arguments of `arange`, checked.
struct Range {
  DType dtype;
  std::int64_t count;
};

/// The number of steps from `start` that stay short of `stop`, exact for every 64-bit integer.
std::uint64_t count_steps(std::int64_t start, std::int64_t stop, std::int64_t step) {
  if (step > 0 ? start >= stop : start <= stop) return 0;
  const std::uint64_t distance =
      static_cast<std::uint64_t>(std::max(start, stop)) - static_cast<std::uint64_t>(std::min(start, stop));
  const std::uint64_t stride =
      step > 0 ? static_cast<std::uint64_t>(step) : 0 - static_cast<std::uint64_t>(step);
  return ((distance - 1) / stride) + 1;
}

Range check_range(Scalar start, Scalar stop, Scalar step, const CreationOptions& options) {
  const auto refuse = [&](ErrorCode code, const auto&... why) {
    fail(code, "arange: from ", describe(start), " to ", describe(stop), " in steps of ", describe(step),
         ": ", why...);
  };
  const auto is_int64 = [](Scalar x) { return !is_real(x) && ScalarAccess::holds(x) != Holds::Unsigned; };
  const auto int64 = [](Scalar x) { return static_cast<std::int64_t>(ScalarAccess::bits(x)); };
  const bool real = is_real(start) || is_real(stop) || is_real(step);
  const bool exact = is_int64(start) && is_int64(stop) && is_int64(step);
  const DType dtype = options.dtype.value_or(real ? kDefaultFloat : kDefaultInteger);
  require_kind("arange", dtype, kNumeric);
  if (!exact && !is_kind(dtype, kFloat)) {
    refuse(ErrorCode::InvalidType, dtype, " needs signed 64-bit integers for all three");
  }
  if (to_double(step) == 0 || !std::isfinite(to_double(start)) || !std::isfinite(to_double(stop)) ||
      !std::isfinite(to_double(step))) {
    refuse(ErrorCode::InvalidArgument, "all three must be finite, and the step must not be 0");
  }
  const double count = exact ? static_cast<double>(count_steps(int64(start), int64(stop), int64(step)))
                             : std::ceil((to_double(stop) - to_double(start)) / to_double(step));
  if (count > static_cast<double>(kMaxElements)) {
    refuse(ErrorCode::Unsupported, "a tensor has at most ", kMaxElements, " elements");
  }
  if (count <= 0) return {.dtype = dtype, .count = 0};
  if (is_kind(dtype, kIntegral)) {
    const auto last = static_cast<std::int64_t>(
        ScalarAccess::bits(start) + ((static_cast<std::uint64_t>(count) - 1) * ScalarAccess::bits(step)));
    if (fit(start, dtype) != Fit::Within || fit(last, dtype) != Fit::Within) {
      refuse(ErrorCode::InvalidArgument, "the values do not fit ", dtype);
    }
  }
  return {.dtype = dtype, .count = static_cast<std::int64_t>(count)};
}

/// `op` of integers and a scalar that wraps to their type, as their arithmetic does.
Tensor wrapping(const char* name, Op op, const Tensor& x, Scalar scalar) {
  const Value& value = Access::value(name, x);
  const std::array<Argument, 2> arguments = {
      {{.value = &value},
       {.scalar_dtype = value.dtype, .scalar = wrap(ScalarAccess::bits(scalar), value.dtype)}}};
  return record(name, *value.runtime, op, value.dtype, value.shape, arguments);
}

}  // namespace

Tensor asarray(std::span<const std::byte> bytes, DType dtype, const Shape& shape, const Device& device) {
  // Kernels rely on a bool being 0 or 1.
  if (dtype == DType::Bool) {
    const auto odd = std::ranges::find_if(bytes, [](std::byte byte) { return byte > std::byte{1}; });
    if (odd != bytes.end()) {
      fail(ErrorCode::InvalidArgument, "asarray: byte ", odd - bytes.begin(), " is ",
           std::to_integer<int>(*odd), ", but a bool is 0 or 1; upload uint8 and convert it with astype");
    }
  }
  return upload("asarray", Access::runtime(device), dtype, shape, bytes);
}

Tensor asarray(Scalar value, const Device& device) {
  return fill("asarray", Access::runtime(device), {}, value, default_type(value));
}

Tensor full(const Shape& shape, Scalar fill_value, const CreationOptions& options) {
  return filled("full", shape, fill_value, default_type(fill_value), options);
}
Tensor zeros(const Shape& shape, const CreationOptions& options) {
  return filled("zeros", shape, 0, kDefaultFloat, options);
}
Tensor ones(const Shape& shape, const CreationOptions& options) {
  return filled("ones", shape, 1, kDefaultFloat, options);
}
// Zeros cost no more than nothing would, and cannot leak what another tensor left behind.
Tensor empty(const Shape& shape, const CreationOptions& options) {
  return filled("empty", shape, 0, kDefaultFloat, options);
}

Tensor full_like(const Tensor& x, Scalar fill_value, const LikeOptions& options) {
  return filled_like("full_like", x, fill_value, options);
}
Tensor zeros_like(const Tensor& x, const LikeOptions& options) {
  return filled_like("zeros_like", x, 0, options);
}
Tensor ones_like(const Tensor& x, const LikeOptions& options) {
  return filled_like("ones_like", x, 1, options);
}
Tensor empty_like(const Tensor& x, const LikeOptions& options) {
  return filled_like("empty_like", x, 0, options);
}

Tensor arange(Scalar start, Scalar stop, Scalar step, const CreationOptions& options) {
  const char* name = "arange";
  const Range range = check_range(start, stop, step, options);
  const Tensor index = cast(name, iota(name, options.device, {range.count}), range.dtype);
  if (is_kind(range.dtype, kFloat))
    return binary(name, Op::Add, binary(name, Op::Multiply, index, step), start);
  // Every value fits the type, so whatever wraps on the way there wraps back.
  return wrapping(name, Op::Add, wrapping(name, Op::Multiply, index, step), start);
}

Tensor arange(Scalar start, Scalar stop, const CreationOptions& options) {
  return arange(start, stop, 1, options);
}

Tensor arange(Scalar stop, const CreationOptions& options) {
  const Range range = check_range(0, stop, 1, options);
  return cast("arange", iota("arange", options.device, {range.count}), range.dtype);
}

Tensor linspace(double start, double stop, std::int64_t num, const LinspaceOptions& options) {
  const char* name = "linspace";
  const DType dtype = options.dtype.value_or(kDefaultFloat);
  require_kind(name, dtype, kFloat);
  const Tensor index = iota(name, options.device, {num});
  const std::int64_t steps = options.endpoint ? num - 1 : num;
  // A single step is never taken, and its length might overflow the type.
  const double step = steps > 1 ? (stop - start) / static_cast<double>(steps) : 0;
  const auto from = [&](double end, const Tensor& distance) {
    return binary(name, Op::Add, binary_as(name, Op::Multiply, dtype, distance, step), end);
  };
  // Each half counts from its own end, so that both ends are exact.
  const Tensor lower = from(start, index);
  const Tensor upper = from(stop, binary(name, Op::Subtract, index, steps));
  return select(name, binary(name, Op::LessEqual, index, steps / 2), lower, upper);
}

Tensor eye(std::int64_t n_rows, std::int64_t n_cols, const EyeOptions& options) {
  const char* name = "eye";
  const DType dtype = options.dtype.value_or(kDefaultFloat);
  // With no elements this is the result; with a negative length, the error.
  if (n_rows <= 0 || n_cols <= 0)
    return fill(name, Access::runtime(options.device), {n_rows, n_cols}, 0, dtype);
  const Tensor rows = iota(name, options.device, {n_rows, 1});
  const Tensor columns = iota(name, options.device, {n_cols});
  const Tensor diagonal = binary(name, Op::Add, rows, std::clamp(options.k, -n_rows, n_cols));
  return cast(name, binary(name, Op::Equal, diagonal, columns), dtype);
}

Tensor eye(std::int64_t n_rows, const EyeOptions& options) { return eye(n_rows, n_rows, options); }

}  // namespace vkfuse
