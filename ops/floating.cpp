// The elementwise operations that work in floating point, whatever the type of their operands.

#include <limits>

#include "ops/composer.hpp"
#include "vkfuse/elementwise.hpp"

namespace vkfuse {

using namespace detail;

Tensor sqrt(const Tensor& x) { return unary("sqrt", Op::Sqrt, x); }
Tensor rsqrt(const Tensor& x) { return unary("rsqrt", Op::Rsqrt, x); }
Tensor exp(const Tensor& x) { return unary("exp", Op::Exp, x); }
Tensor expm1(const Tensor& x) { return unary("expm1", Op::Expm1, x); }
Tensor log(const Tensor& x) { return unary("log", Op::Log, x); }
Tensor log1p(const Tensor& x) { return unary("log1p", Op::Log1p, x); }
Tensor log2(const Tensor& x) { return unary("log2", Op::Log2, x); }
Tensor log10(const Tensor& x) { return unary("log10", Op::Log10, x); }
Tensor erf(const Tensor& x) { return unary("erf", Op::Erf, x); }
Tensor sigmoid(const Tensor& x) { return unary("sigmoid", Op::Sigmoid, x); }

Tensor sin(const Tensor& x) { return unary("sin", Op::Sin, x); }
Tensor cos(const Tensor& x) { return unary("cos", Op::Cos, x); }
Tensor tan(const Tensor& x) { return unary("tan", Op::Tan, x); }
Tensor asin(const Tensor& x) { return unary("asin", Op::Asin, x); }
Tensor acos(const Tensor& x) { return unary("acos", Op::Acos, x); }
Tensor atan(const Tensor& x) { return unary("atan", Op::Atan, x); }
Tensor sinh(const Tensor& x) { return unary("sinh", Op::Sinh, x); }
Tensor cosh(const Tensor& x) { return unary("cosh", Op::Cosh, x); }
Tensor tanh(const Tensor& x) { return unary("tanh", Op::Tanh, x); }
Tensor asinh(const Tensor& x) { return unary("asinh", Op::Asinh, x); }
Tensor acosh(const Tensor& x) { return unary("acosh", Op::Acosh, x); }
Tensor atanh(const Tensor& x) { return unary("atanh", Op::Atanh, x); }

Tensor atan2(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::Atan2>("atan2", x1, x2); }
Tensor hypot(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::Hypot>("hypot", x1, x2); }
Tensor logaddexp(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::LogAddExp>("logaddexp", x1, x2); }
Tensor copysign(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::CopySign>("copysign", x1, x2); }

Tensor signbit(const Tensor& x) {
  const Composer op("signbit");
  return op.less(op(Op::CopySign, 1, x), 0);
}

// Works on the bits, since comparisons of floats may take a denormal for zero.
Tensor nextafter(TensorOrScalar x1, TensorOrScalar x2) {
  const Composer op("nextafter");
  Runtime& runtime = *some_tensor(op.name(), x1, x2).runtime;
  const DType dtype = floating_type(common_type(op.name(), x1, x2));
  const DType whole = integer_type(kSigned, info(dtype).bytes);
  const auto bits_of = [&](TensorOrScalar x) {
    const Tensor value = ScalarAccess::is_tensor(x)
                             ? op.cast(*ScalarAccess::tensor(x), dtype)
                             : fill(op.name(), runtime, {}, ScalarAccess::scalar(x), dtype);
    return bitcast(op.name(), value, whole);
  };
  const Tensor from = bits_of(x1);
  const Tensor to = bits_of(x2);
  const Tensor from_size = op(Op::BitwiseAnd, from, highest(whole));
  const Tensor to_size = op(Op::BitwiseAnd, to, highest(whole));
  const Tensor grows = op.less(from_size, to_size);

  // A zero starts on its target's side. From there, adding 1 to the bits leads away from zero.
  const Tensor start = op.where(op.equal(from_size, 0), op(Op::BitwiseXor, to, to_size), from);
  const Tensor same_side = op(Op::LessEqual, 0, op(Op::BitwiseXor, start, to));
  const Tensor moved =
      op.where(op(Op::BitwiseAnd, grows, same_side), op.add(start, 1), op.subtract(start, 1));
  const Tensor next = op.where(op.equal(start, to), to, moved);

  // The bits of a NaN are above those of infinity.
  const Tensor greatest = op(Op::Maximum, from_size, to_size);
  const ScalarBits infinity = encode_element(op.name(), std::numeric_limits<double>::infinity(), dtype);
  return bitcast(op.name(), op.where(op.less(infinity, greatest), greatest, next), dtype);
}

}  // namespace vkfuse
