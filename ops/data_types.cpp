#include "vkfuse/data_types.hpp"

#include <limits>

#include "ops/apply.hpp"

namespace vkfuse {

using namespace detail;

Tensor astype(const Tensor& x, DType dtype) { return cast("astype", x, dtype); }

DType result_type(DType a, DType b) { return promote("result_type", a, b); }
DType result_type(TensorOrScalar x1, TensorOrScalar x2) { return common_type("result_type", x1, x2); }
DType result_type(std::span<const DType> dtypes) {
  if (dtypes.empty()) fail(ErrorCode::InvalidArgument, "result_type: needs at least one type");
  return promote("result_type", dtypes);
}

bool can_cast(DType from, DType to) { return try_promote(from, to) == to; }

bool isdtype(DType dtype, DTypeKind kind) {
  switch (kind) {
    case DTypeKind::Bool: return is_kind(dtype, kBool);
    case DTypeKind::SignedInteger: return is_kind(dtype, kSigned);
    case DTypeKind::UnsignedInteger: return is_kind(dtype, kUnsigned);
    case DTypeKind::Integral: return is_kind(dtype, kIntegral);
    case DTypeKind::RealFloating: return is_kind(dtype, kFloat);
    case DTypeKind::Numeric: return is_kind(dtype, kNumeric);
  }
  fail(ErrorCode::InvalidArgument, "isdtype: ", static_cast<int>(kind), " is not a DTypeKind");
}

FloatInfo finfo(DType dtype) {
  require_kind("finfo", dtype, kFloat);
  // Neighbouring floats have neighbouring bits, and those of infinity are the exponent's.
  const ScalarBits infinity = encode_element("finfo", std::numeric_limits<double>::infinity(), dtype);
  const double max = decode_real(infinity - 1, dtype);
  return {.bits = 8 * info(dtype).bytes,
          .eps = decode_real(encode_element("finfo", 1, dtype) + 1, dtype) - 1,
          .max = max,
          .min = -max,
          .smallest_normal = decode_real(infinity & ~(infinity - 1), dtype),
          .dtype = dtype};
}

IntegerInfo iinfo(DType dtype) {
  require_kind("iinfo", dtype, kIntegral);
  return {.bits = 8 * info(dtype).bytes, .max = highest(dtype), .min = lowest(dtype), .dtype = dtype};
}

}  // namespace vkfuse
