#include <numbers>

#include "autodiff/step.hpp"
#include "ops/promotion.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::detail::autodiff {
namespace {

Tensor pull_unary(const Step& step, const Tensor& g) {
  const Tensor& x = step.operands[0].tensor;
  const Tensor& y = step.result();
  switch (step.op) {
    case Op::Copy: return g;
    case Op::Cast: return astype(g, step.operands[0].dtype);
    case Op::Negative: return -g;
    case Op::Abs: return g * sign(x);
    case Op::Sqrt: return g / (2 * y);
    case Op::Rsqrt: return -0.5 * g * y * y * y;
    case Op::Exp: return g * y;
    case Op::Expm1: return g * exp(x);
    case Op::Log: return g / x;
    case Op::Log1p: return g / (1 + x);
    case Op::Log2: return g / (x * std::numbers::ln2);
    case Op::Log10: return g / (x * std::numbers::ln10);
    case Op::Sin: return g * cos(x);
    case Op::Cos: return -g * sin(x);
    case Op::Tan: return g * (1 + y * y);
    case Op::Asin: return g * rsqrt((1 - x) * (1 + x));
    case Op::Acos: return -g * rsqrt((1 - x) * (1 + x));
    case Op::Atan: return g / (1 + x * x);
    case Op::Sinh: return g * cosh(x);
    case Op::Cosh: return g * sinh(x);
    case Op::Tanh: return g * ((1 - y) * (1 + y));
    case Op::Asinh: return g / hypot(x, 1);
    case Op::Acosh: return g * rsqrt(x - 1) * rsqrt(x + 1);
    case Op::Atanh: return g / ((1 - x) * (1 + x));
    case Op::Erf: return g * (2 * std::numbers::inv_sqrtpi) * exp(-x * x);
    case Op::Sigmoid: return g * (y * (1 - y));
    default: fail_no_rule(step.name);
  }
}

// Equal tensors share the gradient. A tensor that equals a number gets none, as PyTorch's relu has it.
// A NaN never loses, so it cannot turn a broken gradient into a plausible zero.
Tensor pull_extreme(const Step& step, std::size_t number, const Tensor& g) {
  const Tensor own = step.operand(number);
  const Tensor other = step.operand(1 - number);
  const bool greatest = step.op == Op::Maximum;
  if (step.operands[1 - number].scalar) return where(greatest ? own <= other : own >= other, 0, g);
  return where(greatest ? own < other : own > other, 0, where(own == other, 0.5 * g, g));
}

// The plain formulas would give 0 * inf at a base of zero.
Tensor pull_power(const Step& step, std::size_t number, const Tensor& g) {
  const Tensor base = step.operand(0);
  const Tensor exponent = step.operand(1);
  if (number == 1) return g * step.result() * log(where(base == 0, 1, base));
  Tensor vanishes = exponent == 0;
  // There the gradient is zero, but its own derivative by the exponent is 1 / base.
  if (!observers_of(std::array{argument(exponent)}).empty())
    vanishes = vanishes & (abs(base) < finfo(base).smallest_normal);
  return g * exponent * pow(base, where(vanishes, 0, exponent - 1));
}

// Not by the sum of the squares, which overflows and underflows.
Tensor pull_angle(const Step& step, std::size_t number, const Tensor& g) {
  const Tensor radius = hypot(step.operand(0), step.operand(1));
  const Tensor divisor = where(radius == 0, 1, radius);
  return (number == 0 ? g : -g) * (step.operand(1 - number) / divisor / divisor);
}

Tensor pull_in_own_type(const Step& step, std::size_t number, const Tensor& g) {
  const bool first = number == 0;
  const auto x = [&](std::size_t which) { return step.operand(which); };
  switch (step.op) {
    case Op::Add: return g;
    case Op::Subtract: return first ? g : -g;
    case Op::Multiply: return g * x(1 - number);
    case Op::Divide: return first ? g / x(1) : -(g / x(1)) * step.result();
    case Op::Remainder: return first ? g : -g * floor_divide(x(0), x(1));
    case Op::Pow: return pull_power(step, number, g);
    case Op::Atan2: return pull_angle(step, number, g);
    case Op::Hypot: return g * (x(number) / where(step.result() == 0, 1, step.result()));
    case Op::LogAddExp: return g * sigmoid(where((x(0) == x(1)) & isinf(x(0)), 0, x(number) - x(1 - number)));
    case Op::CopySign: return first ? where(signbit(x(0)) == signbit(x(1)), g, -g) : zeros_like(g);
    case Op::Maximum:
    case Op::Minimum: return pull_extreme(step, number, g);
    case Op::Where: return number == 1 ? where(x(0), g, 0) : where(x(0), 0, g);
    default: return pull_unary(step, g);
  }
}

}  // namespace

// A rule of several operations runs in 32 bits at least: in 16, its terms overflow long before its result.
Tensor pull_elementwise(const Step& step, std::size_t number, const Tensor& g) {
  const DType wide = accumulator_type(g.dtype());
  if (wide == g.dtype() || is_one_of(step.op, {Op::Copy, Op::Cast, Op::Negative, Op::Add, Op::Subtract,
                                               Op::Multiply, Op::Where, Op::Maximum, Op::Minimum})) {
    return pull_in_own_type(step, number, g);
  }
  const WideIntermediates scope("grad", *step.runtime, g.dtype(), g.shape());
  Step widened = step;
  for (std::size_t k = 0; k < step.operands.size(); ++k) {
    if (!needs_operand(step, k)) continue;
    widened.operands[k].tensor = astype(step.operand(k), wide);
    widened.operands[k].scalar.reset();
  }
  if (needs_result(step.op)) widened.results[0].tensor = astype(step.result(), wide);
  return astype(pull_in_own_type(widened, number, astype(g, wide)), g.dtype());
}

}  // namespace vkfuse::detail::autodiff
