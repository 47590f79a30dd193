// The elementwise operations that keep the kind of their operands, and division.

#include "vkfuse/elementwise.hpp"

#include "ops/apply.hpp"

namespace vkfuse {

using namespace detail;

namespace {

Tensor unchanged(const char* name, const Tensor& x) {
  require_kind(name, Access::value(name, x).dtype, kNumeric);
  return snapshot(name, x);
}

Tensor to_whole(const char* name, Op op, const Tensor& x) {
  return is_kind(Access::value(name, x).dtype, kFloat) ? unary(name, op, x) : unchanged(name, x);
}

/// Applies one bound of `clip`. An integer that lies beyond the type's range on side `idle` binds nothing.
Tensor clip_to(Op op, const Tensor& x, TensorOrScalar bound, Fit idle) {
  const DType dtype = x.dtype();
  if (const DType common = common_type("clip", x, bound); common != dtype) {
    fail(ErrorCode::InvalidType, "clip: a bound would turn ", dtype, " into ", common,
         "; convert the tensor or the bound with astype");
  }
  if (ScalarAccess::tensor(bound) == nullptr && is_kind(dtype, kIntegral) &&
      fit(ScalarAccess::scalar(bound), dtype) == idle) {
    bound = idle == Fit::Below ? Scalar(lowest(dtype)) : Scalar(highest(dtype));
  }
  return binary("clip", op, x, bound);
}

}  // namespace

Tensor add(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::Add>("add", x1, x2); }
Tensor subtract(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::Subtract>("subtract", x1, x2); }
Tensor multiply(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::Multiply>("multiply", x1, x2); }
Tensor divide(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::Divide>("divide", x1, x2); }
Tensor floor_divide(TensorOrScalar x1, TensorOrScalar x2) {
  return binary<Op::FloorDivide>("floor_divide", x1, x2);
}
Tensor remainder(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::Remainder>("remainder", x1, x2); }
Tensor pow(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::Pow>("pow", x1, x2); }
Tensor maximum(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::Maximum>("maximum", x1, x2); }
Tensor minimum(TensorOrScalar x1, TensorOrScalar x2) { return binary<Op::Minimum>("minimum", x1, x2); }

Tensor negative(const Tensor& x) { return unary("negative", Op::Negative, x); }
Tensor abs(const Tensor& x) { return unary("abs", Op::Abs, x); }
Tensor sign(const Tensor& x) { return unary("sign", Op::Sign, x); }

Tensor floor(const Tensor& x) { return to_whole("floor", Op::Floor, x); }
Tensor ceil(const Tensor& x) { return to_whole("ceil", Op::Ceil, x); }
Tensor trunc(const Tensor& x) { return to_whole("trunc", Op::Trunc, x); }
Tensor round(const Tensor& x) { return to_whole("round", Op::Round, x); }

Tensor square(const Tensor& x) { return binary<Op::Multiply>("square", x, x); }
Tensor reciprocal(const Tensor& x) { return binary<Op::Divide>("reciprocal", 1, x); }

Tensor positive(const Tensor& x) { return unchanged("positive", x); }
Tensor real(const Tensor& x) { return unchanged("real", x); }
Tensor conj(const Tensor& x) { return unchanged("conj", x); }

Tensor bitwise_and(TensorOrScalar x1, TensorOrScalar x2) {
  return binary<Op::BitwiseAnd>("bitwise_and", x1, x2);
}
Tensor bitwise_or(TensorOrScalar x1, TensorOrScalar x2) {
  return binary<Op::BitwiseOr>("bitwise_or", x1, x2);
}
Tensor bitwise_xor(TensorOrScalar x1, TensorOrScalar x2) {
  return binary<Op::BitwiseXor>("bitwise_xor", x1, x2);
}
Tensor bitwise_left_shift(TensorOrScalar x1, TensorOrScalar x2) {
  return binary<Op::LeftShift>("bitwise_left_shift", x1, x2);
}
Tensor bitwise_right_shift(TensorOrScalar x1, TensorOrScalar x2) {
  return binary<Op::RightShift>("bitwise_right_shift", x1, x2);
}
Tensor bitwise_invert(const Tensor& x) { return unary("bitwise_invert", Op::BitwiseInvert, x); }

Tensor where(const Tensor& condition, TensorOrScalar x1, TensorOrScalar x2) {
  return select("where", condition, x1, x2);
}

Tensor clip(const Tensor& x, std::optional<TensorOrScalar> min, std::optional<TensorOrScalar> max) {
  require_kind("clip", Access::value("clip", x).dtype, kNumeric);
  if (!min) return max ? clip_to(Op::Minimum, x, *max, Fit::Above) : snapshot("clip", x);
  Tensor raised = clip_to(Op::Maximum, x, *min, Fit::Below);
  if (!max) return raised;
  return clip_to(Op::Minimum, raised, *max, Fit::Above);
}

}  // namespace vkfuse
