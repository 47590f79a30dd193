#pragma once

// Conversion, promotion, and what each type can hold.

#include <cstdint>
#include <initializer_list>
#include <span>

#include "vkfuse/dtype.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/scalar.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// `x` in another type. Floats truncate and saturate, with NaN as 0; integers wrap; a bool is `x != 0`.
VKFUSE_API Tensor astype(const Tensor& x, DType dtype);

/// The type that tensors of these two types are promoted to. Throws for uint64 with a signed integer.
VKFUSE_API DType result_type(DType a, DType b);
/// The type that two operands are promoted to. A scalar decides only if its kind is above the tensor's.
VKFUSE_API DType result_type(TensorOrScalar x1, TensorOrScalar x2);
/// The type that tensors of all these types are promoted to, whatever their order.
VKFUSE_API DType result_type(std::span<const DType> dtypes);
inline DType result_type(std::initializer_list<DType> dtypes) {
  return result_type(std::span(dtypes.begin(), dtypes.size()));
}

/// Whether promotion leads from one type to the other: whether `result_type(from, to)` is `to`.
VKFUSE_API bool can_cast(DType from, DType to);
inline bool can_cast(const Tensor& from, DType to) { return can_cast(from.dtype(), to); }

/// The families of types that `isdtype` knows.
enum class DTypeKind : std::uint8_t {
  Bool,
  SignedInteger,
  UnsignedInteger,
  Integral,  ///< Signed or unsigned.
  RealFloating,
  Numeric,  ///< All but bool.
};

/// Whether a type is of this kind.
VKFUSE_API bool isdtype(DType dtype, DTypeKind kind);

/// What a floating-point type holds.
struct FloatInfo {
  int bits = 0;
  double eps = 0;              ///< The distance from 1 to the next value above it.
  double max = 0;              ///< The greatest finite value.
  double min = 0;              ///< The least finite value, which is `-max`.
  double smallest_normal = 0;  ///< The least positive value that has full precision.
  DType dtype = float32;
};

/// The limits of a floating-point type. Throws for any other.
VKFUSE_API FloatInfo finfo(DType dtype);
inline FloatInfo finfo(const Tensor& x) { return finfo(x.dtype()); }

/// What an integer type holds.
struct IntegerInfo {
  int bits = 0;
  std::uint64_t max = 0;
  std::int64_t min = 0;
  DType dtype = int32;
};

/// The limits of an integer type. Throws for any other.
VKFUSE_API IntegerInfo iinfo(DType dtype);
inline IntegerInfo iinfo(const Tensor& x) { return iinfo(x.dtype()); }

}  // namespace vkfuse
