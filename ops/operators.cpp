#include "vkfuse/operators.hpp"

#include <utility>

#include "ops/apply.hpp"

namespace vkfuse {

using namespace detail;

namespace {

template <Op Primitive>
Tensor& assign(const char* name, Tensor& x1, TensorOrScalar x2) {
  Tensor result = binary<Primitive>(name, x1, x2);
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

Tensor& operator+=(Tensor& x1, TensorOrScalar x2) { return assign<Op::Add>("operator+=", x1, x2); }
Tensor& operator-=(Tensor& x1, TensorOrScalar x2) { return assign<Op::Subtract>("operator-=", x1, x2); }
Tensor& operator*=(Tensor& x1, TensorOrScalar x2) { return assign<Op::Multiply>("operator*=", x1, x2); }
Tensor& operator/=(Tensor& x1, TensorOrScalar x2) { return assign<Op::Divide>("operator/=", x1, x2); }
Tensor& operator%=(Tensor& x1, TensorOrScalar x2) { return assign<Op::Remainder>("operator%=", x1, x2); }
Tensor& operator&=(Tensor& x1, TensorOrScalar x2) { return assign<Op::BitwiseAnd>("operator&=", x1, x2); }
Tensor& operator|=(Tensor& x1, TensorOrScalar x2) { return assign<Op::BitwiseOr>("operator|=", x1, x2); }
Tensor& operator^=(Tensor& x1, TensorOrScalar x2) { return assign<Op::BitwiseXor>("operator^=", x1, x2); }
Tensor& operator<<=(Tensor& x1, TensorOrScalar x2) { return assign<Op::LeftShift>("operator<<=", x1, x2); }
Tensor& operator>>=(Tensor& x1, TensorOrScalar x2) { return assign<Op::RightShift>("operator>>=", x1, x2); }

}  // namespace vkfuse
