#include <numbers>

#include "autodiff/step.hpp"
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
Tensor pull_extreme(const Step& step, std::size_t number, const Tensor& g) {
  const Tensor own = step.operand(number);
  const Tensor other = step.operand(1 - number);
  const Tensor wins = step.op == Op::Maximum ? own > other : own < other;
  return step.operands[1 - number].scalar ? where(wins, g, 0)
                                          : where(wins, g, where(own == other, 0.5 * g, 0));
}

// The plain formulas would give 0 * inf at a base of zero.
Tensor pull_power(const Step& step, std::size_t number, const Tensor& g) {
  const Tensor base = step.operand(0);
  const Tensor exponent = step.operand(1);
  if (number == 1) return g * step.result() * log(where(base == 0, 1, base));
  return g * exponent * pow(base, where(exponent == 0, 1, exponent - 1));
}

}  // namespace

Tensor pull_elementwise(const Step& step, std::size_t number, const Tensor& g) {
  const bool first = number == 0;
  const auto x = [&](std::size_t which) { return step.operand(which); };
  switch (step.op) {
    case Op::Add: return g;
    case Op::Subtract: return first ? g : -g;
    case Op::Multiply: return g * x(1 - number);
    case Op::Divide: return first ? g / x(1) : -(g / x(1)) * step.result();
    case Op::Remainder: return first ? g : -g * floor_divide(x(0), x(1));
    case Op::Pow: return pull_power(step, number, g);
    case Op::Atan2: return (first ? g * x(1) : -g * x(0)) / (square(x(0)) + square(x(1)));
    case Op::Hypot: return g * x(number) / where(step.result() == 0, 1, step.result());
    case Op::LogAddExp: return g * sigmoid(where((x(0) == x(1)) & isinf(x(0)), 0, x(number) - x(1 - number)));
    case Op::CopySign: return first ? where(signbit(x(0)) == signbit(x(1)), g, -g) : zeros_like(g);
    case Op::Maximum:
    case Op::Minimum: return pull_extreme(step, number, g);
    case Op::Where: return number == 1 ? where(x(0), g, 0) : where(x(0), 0, g);
    default: return pull_unary(step, g);
  }
}

}  // namespace vkfuse::detail::autodiff
