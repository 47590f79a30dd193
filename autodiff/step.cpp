#include "autodiff/step.hpp"

#include <algorithm>

namespace vkfuse::detail::autodiff {

bool is_one_of(Op op, std::initializer_list<Op> ops) { return std::ranges::count(ops, op) > 0; }

Tensor Step::operand(std::size_t number) const {
  const Port& port = operands[number];
  if (!port.scalar) return port.tensor;
  const Argument scalar{.scalar_dtype = port.dtype, .scalar = *port.scalar};
  return primitive(Op::Broadcast, port.dtype, {}, {&scalar, 1}, {});
}

Tensor Step::primitive(Op other, DType dtype, const Shape& shape, std::span<const Argument> arguments,
                       std::span<const std::int64_t> settings) const {
  return record("grad", *runtime, other, dtype, shape, arguments, settings);
}

bool is_piecewise_constant(Op op) {
  return is_one_of(op, {Op::Sign, Op::Floor, Op::Ceil, Op::Trunc, Op::Round, Op::FloorDivide});
}

bool needs_result(Op op) {
  return is_one_of(op, {Op::Sqrt, Op::Exp, Op::Tanh, Op::Rsqrt, Op::Tan, Op::Sigmoid, Op::Divide, Op::Pow,
                        Op::Hypot, Op::Max, Op::Min});
}

bool needs_operand(const Step& step, std::size_t number) {
  const Op op = step.op;
  const OpClass kind = info(op).op_class;
  if (step.own_rule != nullptr) return true;
  if (info(step.operands[number].dtype).kind != kFloat)
    return !is_custom(op);  // conditions, indices and masks
  if (is_one_of(op, {Op::Multiply, Op::MatMul, Op::Convolve}))
    return number < 2 && step.operands[1 - number].id >= 0;
  if (op == Op::Divide) return number == 1;
  if (op == Op::Scan) return static_cast<Op>(step.attributes[0]) == Op::Multiply;
  if (is_custom(op) || (kind == OpClass::Elementwise && info(op).arity == 1 && needs_result(op)))
    return false;
  if (is_one_of(op, {Op::Copy, Op::Cast, Op::Negative, Op::Add, Op::Subtract, Op::Where, Op::Sum}))
    return false;
  return kind == OpClass::Elementwise || kind == OpClass::Reduction || op == Op::Attention;
}

void fail_no_rule(const std::string& name) {
  fail(ErrorCode::Unsupported, name,
       " has no gradient rule; give it one with custom_vjp, or use stop_gradient");
}

}  // namespace vkfuse::detail::autodiff
