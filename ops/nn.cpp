#include "vkfuse/nn.hpp"

#include <bit>
#include <cmath>
#include <numbers>

#include "ops/composer.hpp"
#include "ops/reduction.hpp"
#include "vkfuse/constants.hpp"
#include "vkfuse/data_types.hpp"

namespace vkfuse::nn {

using namespace detail;

namespace {

/// `compute(values)` for the values of `x` in at least 32 bits, rounded to the floating-point type `dtype`.
template <class Compute>
Tensor in_floats(const Composer& op, const Tensor& x, DType dtype, Compute compute) {
  const WideIntermediates wide(op.name(), *Access::value(op.name(), x).runtime, dtype, x.shape());
  return op.cast(x.size() == 0 ? x : compute(op.cast(x, accumulator_type(dtype))), dtype);
}

/// The same, in the type of `x` if that is a float.
template <class Compute>
Tensor in_floats(const Composer& op, const Tensor& x, Compute compute) {
  return in_floats(op, x, floating_type(Access::value(op.name(), x).dtype), compute);
}

/// `x * gate`, for a gate that has fallen to 0 by -1000 in every type. There -inf must give -0, not NaN.
Tensor gated(const Composer& op, const Tensor& x, const Tensor& gate) {
  return op.multiply(op(Op::Maximum, x, -1000), gate);
}

/// The mean of rows, which are scaled down exactly, by a power of two, so that their sum cannot overflow.
Tensor safe_mean(const Composer& op, const Reduction& rows, const Tensor& x) {
  const double scale = 1 / static_cast<double>(std::bit_ceil(static_cast<std::uint64_t>(rows.count())));
  return rows.divided_sum(op.multiply(x, scale), static_cast<double>(rows.count()) * scale);
}

/// `(x - centre) / sqrt(mean((x - centre)^2) + eps)`, where `centre` is absent or the mean of `x`. It must be
/// small: then all the sums here can be taken in one pass.
Tensor standardize(const Composer& op, const Reduction& rows, const Tensor& x,
                   const std::optional<Tensor>& centre, double eps) {
  // Where the squares overflow, those of a shrunken copy serve: it leaves room for 2^32 of the greatest.
  const FloatInfo limits = finfo(x.dtype());
  const double shrink = std::ldexp(1.0, -(std::ilogb(limits.max) / 2) - 17);
  const Tensor shrunken = op.multiply(x, shrink);
  const Tensor plain_power = rows.mean(op.multiply(x, x));
  const Tensor fits = op.less(plain_power, inf);
  const auto either = [&](double plain, double otherwise) {
    return op.where(fits, fill(op.name(), *rows.input().runtime, {}, plain, x.dtype()), otherwise);
  };
  const Tensor scale = either(1, shrink);
  Tensor power = op.where(fits, plain_power, rows.mean(op.multiply(shrunken, shrunken)));
  Tensor values = op.multiply(x, scale);
  if (centre) {
    const Tensor offset = op.multiply(*centre, scale);
    power = op(Op::Maximum, op.subtract(power, op.multiply(offset, offset)), 0);
    values = op.subtract(values, offset);
  }
  return op.multiply(values, op(Op::Rsqrt, op.add(power, either(eps, limits.smallest_normal))));
}

/// Checks the options of a norm, and applies them around `normalize(rows, values)`.
template <class Normalize>
Tensor norm(const Composer& op, const Tensor& x, const NormOptions& options, Normalize normalize) {
  const Reduction rows(op.name(), x, options.axes, {.keepdims = true});
  if (!std::isfinite(options.eps) || options.eps < 0) {
    fail(ErrorCode::InvalidArgument, op.name(), ": eps is ", options.eps,
         ", but must be finite and not negative");
  }
  DType dtype = floating_type(x.dtype());
  const auto check = [&](const char* role, const std::optional<Tensor>& parameter) {
    if (!parameter) return;
    const Value& value = Access::value(op.name(), *parameter);
    require_same_device(op.name(), rows.input(), value);
    if (!broadcasts_to(value.shape, x.shape())) {
      fail(ErrorCode::InvalidArgument, op.name(), ": the ", role, " ", value.shape, " does not broadcast to ",
           x.shape());
    }
    dtype = promote(op.name(), dtype, value.dtype);
  };
  check("weight", options.weight);
  check("bias", options.bias);
  return in_floats(op, x, dtype, [&](const Tensor& values) {
    Tensor result = normalize(rows, values);
    if (options.weight) result = op.multiply(result, *options.weight);
    if (options.bias) result = op.add(result, *options.bias);
    return result;
  });
}

}  // namespace

Tensor softmax(const Tensor& x, std::int64_t axis) {
  const Composer op("softmax");
  const Reduction rows(op.name(), x, {axis}, {.keepdims = true});
  return in_floats(op, x, [&](const Tensor& values) {
    const Tensor weights = op(Op::Exp, op.subtract(values, rows(Op::Max, values)));
    return op(Op::Divide, weights, rows(Op::Sum, weights));
  });
}

Tensor log_softmax(const Tensor& x, std::int64_t axis) {
  const Composer op("log_softmax");
  const Reduction rows(op.name(), x, {axis}, {.keepdims = true});
  return in_floats(op, x, [&](const Tensor& values) {
    const Tensor shifted = op.subtract(values, rows(Op::Max, values));
    return op.subtract(shifted, op(Op::Log, rows(Op::Sum, op(Op::Exp, shifted))));
  });
}

Tensor layer_norm(const Tensor& x, const NormOptions& options) {
  const Composer op("layer_norm");
  return norm(op, x, options, [&](const Reduction& rows, const Tensor& values) {
    // Halves, since the difference of two values may overflow. The deviations' own mean is the rounding error
    // of the first, which would otherwise be all the variance of a large constant row.
    const Tensor halves = op.multiply(values, 0.5);
    const Tensor deviations = op.subtract(halves, safe_mean(op, rows, halves));
    return standardize(op, rows, deviations, safe_mean(op, rows, deviations), options.eps / 4);
  });
}

Tensor rms_norm(const Tensor& x, const NormOptions& options) {
  const Composer op("rms_norm");
  return norm(op, x, options, [&](const Reduction& rows, const Tensor& values) {
    return standardize(op, rows, values, std::nullopt, options.eps);
  });
}

Tensor gelu(const Tensor& x, const GeluOptions& options) {
  const Composer op("gelu");
  return in_floats(op, x, [&](const Tensor& values) {
    if (options.form == GeluForm::Exact) {
      const Tensor spread = op(Op::Erf, op.multiply(values, std::numbers::sqrt2 / 2));
      return gated(op, values, op.add(op.multiply(spread, 0.5), 0.5));
    }
    // (1 + tanh(u)) / 2 is sigmoid(2 * u), which does not cancel for negative u.
    constexpr double kSlope = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    const Tensor slope = op.add(op.multiply(op.multiply(values, values), kSlope * 0.044715), kSlope);
    return gated(op, values, op(Op::Sigmoid, op.multiply(values, slope)));
  });
}

Tensor silu(const Tensor& x) {
  const Composer op("silu");
  return in_floats(op, x, [&](const Tensor& values) { return gated(op, values, op(Op::Sigmoid, values)); });
}

Tensor relu(const Tensor& x) {
  require_kind("relu", Access::value("relu", x).dtype, kNumeric);
  return binary<Op::Maximum>("relu", x, 0);
}

}  // namespace vkfuse::nn
