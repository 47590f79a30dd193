// The elementwise operations that give bool.

#include <algorithm>
#include <limits>

#include "ops/apply.hpp"
#include "vkfuse/elementwise.hpp"

namespace vkfuse {

using namespace detail;

namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

constexpr bool answer_if_unequal(Op op, bool first_is_less) {
  return op == Op::NotEqual || (op != Op::Equal && first_is_less);
}

/// Compares integers with an integer scalar, which unlike arithmetic must also work outside their range.
Tensor compare_integers(const char* name, Op op, const Tensor& x, Scalar scalar, bool scalar_first) {
  // Narrow types are always widened, so that a scalar which leaves their range needs no other kernel.
  const Value& value = Access::value(name, x);
  const DType dtype = info(value.dtype).bytes < info(kDefaultInteger).bytes ? kDefaultInteger : value.dtype;
  const Fit side = fit(scalar, dtype);
  if (side == Fit::Within) {
    return scalar_first ? binary_as(name, op, dtype, scalar, x) : binary_as(name, op, dtype, x, scalar);
  }
  const bool answer = answer_if_unequal(op, scalar_first == (side == Fit::Below));
  return fill(name, *value.runtime, value.shape, answer, DType::Bool);
}

/// Whether `a` is unsigned and `b` signed, and their common type would be wider than 32 bits and than both.
bool signs_clash(DType a, DType b) {
  return is_kind(a, kUnsigned) && is_kind(b, kSigned) &&
         info(a).bytes >= std::max(info(b).bytes, info(kDefaultInteger).bytes);
}

/// Compares such integers in the unsigned type, which holds all that are not negative.
Tensor compare_across_signs(const char* name, Op op, const Tensor& x1, const Tensor& x2) {
  const bool signed_first = is_kind(x1.dtype(), kSigned);
  const Tensor plain = binary_as(name, op, (signed_first ? x2 : x1).dtype(), x1, x2);
  return select(name, binary(name, Op::Less, signed_first ? x1 : x2, 0), answer_if_unequal(op, signed_first),
                plain);
}

template <Op Primitive>
[[gnu::always_inline]] inline Tensor compare(const char* name, TensorOrScalar x1, TensorOrScalar x2) {
  const Tensor* a = ScalarAccess::tensor(x1);
  const Tensor* b = ScalarAccess::tensor(x2);
  if ((a == nullptr) != (b == nullptr)) {
    const Tensor& tensor = a != nullptr ? *a : *b;
    const Scalar scalar = ScalarAccess::scalar(a != nullptr ? x2 : x1);
    if (!is_real(scalar) && !is_kind(Access::value(name, tensor).dtype, kFloat)) {
      return compare_integers(name, Primitive, tensor, scalar, a == nullptr);
    }
  } else if (a != nullptr) {
    const DType first = Access::value(name, *a).dtype;
    const DType second = Access::value(name, *b).dtype;
    if (first != second && (signs_clash(first, second) || signs_clash(second, first))) {
      return compare_across_signs(name, Primitive, *a, *b);
    }
  }
  return binary<Primitive>(name, x1, x2);
}

/// Compares the magnitude with infinity, which gives `for_integers` for every type but the floats.
Tensor compare_with_infinity(const char* name, Op op, const Tensor& x, bool for_integers) {
  const Value& value = Access::value(name, x);
  if (!is_kind(value.dtype, kFloat))
    return fill(name, *value.runtime, value.shape, for_integers, DType::Bool);
  return binary(name, op, unary(name, Op::Abs, x), kInfinity);
}

}  // namespace

Tensor equal(TensorOrScalar x1, TensorOrScalar x2) { return compare<Op::Equal>("equal", x1, x2); }
Tensor not_equal(TensorOrScalar x1, TensorOrScalar x2) { return compare<Op::NotEqual>("not_equal", x1, x2); }
Tensor less(TensorOrScalar x1, TensorOrScalar x2) { return compare<Op::Less>("less", x1, x2); }
Tensor less_equal(TensorOrScalar x1, TensorOrScalar x2) {
  return compare<Op::LessEqual>("less_equal", x1, x2);
}

Tensor greater(TensorOrScalar x1, TensorOrScalar x2) { return compare<Op::Less>("greater", x2, x1); }
Tensor greater_equal(TensorOrScalar x1, TensorOrScalar x2) {
  return compare<Op::LessEqual>("greater_equal", x2, x1);
}

Tensor isnan(const Tensor& x) { return binary<Op::NotEqual>("isnan", x, x); }
Tensor isinf(const Tensor& x) { return compare_with_infinity("isinf", Op::Equal, x, false); }
Tensor isfinite(const Tensor& x) { return compare_with_infinity("isfinite", Op::Less, x, true); }

Tensor logical_and(TensorOrScalar x1, TensorOrScalar x2) {
  return binary_as("logical_and", Op::BitwiseAnd, DType::Bool, x1, x2);
}
Tensor logical_or(TensorOrScalar x1, TensorOrScalar x2) {
  return binary_as("logical_or", Op::BitwiseOr, DType::Bool, x1, x2);
}
Tensor logical_xor(TensorOrScalar x1, TensorOrScalar x2) {
  return binary_as("logical_xor", Op::BitwiseXor, DType::Bool, x1, x2);
}
Tensor logical_not(const Tensor& x) { return binary<Op::Equal>("logical_not", x, false); }

}  // namespace vkfuse
