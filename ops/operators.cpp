#include "vkfuse/operators.hpp"

#include <utility>

#include "ops/apply.hpp"

namespace vkfuse {

using namespace detail;

namespace {

Tensor& assign(const char* name, Op op, Tensor& x1, TensorOrScalar x2) {
  Tensor result = binary(name, op, x1, x2);
  const Value& before = Access::value(name, x1);
  const Value& after = Access::value(name, result);
  if (after.dtype != before.dtype) {
    fail(ErrorCode::InvalidType, name, ": would turn ", before.dtype, " into ", after.dtype,
         "; use the plain operator and assign its result");
  }
  if (after.shape != before.shape) {
    fail(ErrorCode::InvalidArgument, name, ": would turn shape ", before.shape, " into ", after.shape,
         "; use the plain operator and assign its result");
  }
  return x1 = std::move(result);
}

}  // namespace

Tensor& operator+=(Tensor& x1, TensorOrScalar x2) { return assign("operator+=", Op::Add, x1, x2); }
Tensor& operator-=(Tensor& x1, TensorOrScalar x2) { return assign("operator-=", Op::Subtract, x1, x2); }
Tensor& operator*=(Tensor& x1, TensorOrScalar x2) { return assign("operator*=", Op::Multiply, x1, x2); }
Tensor& operator/=(Tensor& x1, TensorOrScalar x2) { return assign("operator/=", Op::Divide, x1, x2); }
Tensor& operator%=(Tensor& x1, TensorOrScalar x2) { return assign("operator%=", Op::Remainder, x1, x2); }
Tensor& operator&=(Tensor& x1, TensorOrScalar x2) { return assign("operator&=", Op::BitwiseAnd, x1, x2); }
Tensor& operator|=(Tensor& x1, TensorOrScalar x2) { return assign("operator|=", Op::BitwiseOr, x1, x2); }
Tensor& operator^=(Tensor& x1, TensorOrScalar x2) { return assign("operator^=", Op::BitwiseXor, x1, x2); }

}  // namespace vkfuse
