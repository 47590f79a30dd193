#include "backends/reference/evaluate.hpp"

#include <cmath>
#include <cstdint>

#include "backends/reference/accumulate.hpp"
#include "backends/reference/custom.hpp"
#include "backends/reference/layers.hpp"
#include "backends/reference/rearrange.hpp"
#include "backends/reference/rules.hpp"

namespace vkfuse::detail::reference {
namespace {

Cursor stretched(const Step& step, std::size_t operand) {
  return Cursor(broadcast(step.operands[operand], step.result.shape));
}

// A rule is passed as a pointer, so that there are six of these loops and not one for each primitive.

template <class Number>
void map(const Step& step, Number (*rule)(Number)) {
  Cursor out(step.result);
  Cursor a = stretched(step, 0);
  for (auto left = element_count(step.result.shape); left > 0; --left) out.write(rule(a.read<Number>()));
}

template <class Number>
void map(const Step& step, Number (*rule)(Number, Number)) {
  Cursor out(step.result);
  Cursor a = stretched(step, 0);
  Cursor b = stretched(step, 1);
  for (auto left = element_count(step.result.shape); left > 0; --left) {
    out.write(rule(a.read<Number>(), b.read<Number>()));
  }
}

template <class Rule>
void map_wholes(const Step& step, Rule rule) {
  info(step.operands[0].dtype).kind == kSigned ? map<Signed>(step, rule) : map<Unsigned>(step, rule);
}

template <class Rule>
void map_numbers(const Step& step, Rule rule) {
  info(step.operands[0].dtype).kind == kFloat ? map<Real>(step, rule) : map_wholes(step, rule);
}

void cast(const Step& step) {
  const DTypeInfo& type = info(step.result.dtype);
  if (info(step.operands[0].dtype).kind != kFloat || (type.kind & kIntegral) == 0) {
    return map_numbers(step, [](auto a) { return a; });
  }
  Cursor out(step.result);
  Cursor a = stretched(step, 0);
  for (auto left = element_count(step.result.shape); left > 0; --left) {
    out.write(rules::saturate(a.read<Real>(), type));
  }
}

void invert(const Step& step) {
  if (step.result.dtype == DType::Bool) return map<Unsigned>(step, [](Unsigned a) { return 1 - a; });
  map_wholes(step, [](auto a) { return ~a; });
}

void philox(const Step& step) {
  Cursor out(step.result);
  Cursor a = stretched(step, 0);
  Cursor b = stretched(step, 1);
  Cursor c = stretched(step, 2);
  const auto word = [](Cursor& cursor) { return static_cast<std::uint32_t>(cursor.read<Unsigned>()); };
  for (auto left = element_count(step.result.shape); left > 0; --left) {
    out.write(Unsigned{rules::philox(word(a), word(b), word(c))});
  }
}

void iota(const Step& step) {
  Cursor out(step.result);
  const Signed count = element_count(step.result.shape);
  for (Signed i = 0; i < count; ++i) out.write(i);
}

}  // namespace

void evaluate(Op op, const Step& step) {
  switch (op) {
    case Op::Copy:
    case Op::Bitcast:
    case Op::Broadcast: return copy(broadcast(step.operands[0], step.result.shape), step.result);
    case Op::Cast: return cast(step);
    case Op::Negative: return map_numbers(step, [](auto a) { return rules::negative(a); });
    case Op::Abs: return map_numbers(step, [](auto a) { return rules::abs(a); });
    case Op::Sign: return map_numbers(step, [](auto a) { return rules::sign(a); });
    case Op::Floor: return map<Real>(step, [](Real a) { return std::floor(a); });
    case Op::Ceil: return map<Real>(step, [](Real a) { return std::ceil(a); });
    case Op::Trunc: return map<Real>(step, [](Real a) { return std::trunc(a); });
    case Op::Round: return map<Real>(step, [](Real a) { return std::nearbyint(a); });
    case Op::Sqrt: return map<Real>(step, [](Real a) { return std::sqrt(a); });
    case Op::Exp: return map<Real>(step, [](Real a) { return std::exp(a); });
    case Op::Log: return map<Real>(step, [](Real a) { return std::log(a); });
    case Op::Tanh: return map<Real>(step, [](Real a) { return std::tanh(a); });
    case Op::Expm1: return map<Real>(step, [](Real a) { return std::expm1(a); });
    case Op::Log1p: return map<Real>(step, [](Real a) { return std::log1p(a); });
    case Op::Log2: return map<Real>(step, [](Real a) { return std::log2(a); });
    case Op::Log10: return map<Real>(step, [](Real a) { return std::log10(a); });
    case Op::Sin: return map<Real>(step, [](Real a) { return std::sin(a); });
    case Op::Cos: return map<Real>(step, [](Real a) { return std::cos(a); });
    case Op::Tan: return map<Real>(step, [](Real a) { return std::tan(a); });
    case Op::Asin: return map<Real>(step, [](Real a) { return std::asin(a); });
    case Op::Acos: return map<Real>(step, [](Real a) { return std::acos(a); });
    case Op::Atan: return map<Real>(step, [](Real a) { return std::atan(a); });
    case Op::Sinh: return map<Real>(step, [](Real a) { return std::sinh(a); });
    case Op::Cosh: return map<Real>(step, [](Real a) { return std::cosh(a); });
    case Op::Asinh: return map<Real>(step, [](Real a) { return std::asinh(a); });
    case Op::Acosh: return map<Real>(step, [](Real a) { return std::acosh(a); });
    case Op::Atanh: return map<Real>(step, [](Real a) { return std::atanh(a); });
    case Op::Erf: return map<Real>(step, [](Real a) { return std::erf(a); });
    case Op::Rsqrt: return map(step, rules::rsqrt);
    case Op::Sigmoid: return map(step, rules::sigmoid);
    case Op::BitwiseInvert: return invert(step);
    case Op::Add: return map_numbers(step, [](auto a, auto b) { return rules::add(a, b); });
    case Op::Subtract: return map_numbers(step, [](auto a, auto b) { return rules::subtract(a, b); });
    case Op::Multiply: return map_numbers(step, [](auto a, auto b) { return rules::multiply(a, b); });
    case Op::Divide: return map<Real>(step, [](Real a, Real b) { return a / b; });
    case Op::FloorDivide: return map_numbers(step, [](auto a, auto b) { return rules::floor_divide(a, b); });
    case Op::Remainder: return map_numbers(step, [](auto a, auto b) { return rules::remainder(a, b); });
    case Op::Pow: return map_numbers(step, [](auto a, auto b) { return rules::pow(a, b); });
    case Op::Atan2: return map<Real>(step, [](Real a, Real b) { return std::atan2(a, b); });
    case Op::Hypot: return map<Real>(step, [](Real a, Real b) { return std::hypot(a, b); });
    case Op::LogAddExp: return map(step, rules::logaddexp);
    case Op::CopySign: return map<Real>(step, [](Real a, Real b) { return std::copysign(a, b); });
    case Op::Maximum: return map_numbers(step, [](auto a, auto b) { return rules::maximum(a, b); });
    case Op::Minimum: return map_numbers(step, [](auto a, auto b) { return rules::minimum(a, b); });
    case Op::BitwiseAnd: return map_wholes(step, [](auto a, auto b) { return a & b; });
    case Op::BitwiseOr: return map_wholes(step, [](auto a, auto b) { return a | b; });
    case Op::BitwiseXor: return map_wholes(step, [](auto a, auto b) { return a ^ b; });
    case Op::LeftShift: return map_wholes(step, [](auto a, auto b) { return rules::left_shift(a, b); });
    case Op::RightShift: return map_wholes(step, [](auto a, auto b) { return rules::right_shift(a, b); });
    case Op::Philox: return philox(step);
    case Op::Where: return where(step);
    case Op::Equal: return map_numbers(step, []<class T>(T a, T b) -> T { return a == b; });
    case Op::NotEqual: return map_numbers(step, []<class T>(T a, T b) -> T { return a != b; });
    case Op::Less: return map_numbers(step, []<class T>(T a, T b) -> T { return a < b; });
    case Op::LessEqual: return map_numbers(step, []<class T>(T a, T b) -> T { return a <= b; });
    case Op::Argument:
    case Op::Output: return copy(broadcast(step.operands.back(), step.result.shape), step.result);
    case Op::Function: return call_function(step);
    case Op::Launch: return call_kernel(step);
    case Op::Iota: return iota(step);
    case Op::Reshape: return copy(step.operands[0], step.result);
    case Op::Permute: return copy(permute(step.operands[0], step.attributes), step.result);
    case Op::Slice: return slice(step);
    case Op::Window: return window(step);
    case Op::Pad: return pad(step);
    case Op::Concat: return concat(step);
    case Op::Gather: return gather(step);
    case Op::Assign: return assign(step);
    case Op::Scatter: return scatter(step);
    case Op::Witness: return witness(step);
    case Op::MatMul: return matmul(step);
    case Op::Convolve: return convolve(step);
    case Op::Attention: return attend(step);
    case Op::Scan:
    case Op::SegmentScan: return scan(step);
    case Op::Sort: return sort(step);
    case Op::Sum:
    case Op::Prod:
    case Op::Max:
    case Op::Min: return reduce(op, step);
    case Op::ArgMax:
    case Op::ArgMin: return find_best(op, step);
  }
}

}  // namespace vkfuse::detail::reference
