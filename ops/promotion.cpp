#include "ops/promotion.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

/// The narrowest type of a kind that has at least `bytes`.
std::optional<DType> narrowest(Kind kind, int bytes) {
  const DTypeInfo* best = nullptr;
  for (const DTypeInfo& row : kDTypes) {
    if (row.kind == kind && row.bytes >= bytes && (best == nullptr || row.bytes < best->bytes)) best = &row;
  }
  return best == nullptr ? std::nullopt : std::optional(best->dtype);
}

std::optional<DType> promote_distinct(const DTypeInfo& low, const DTypeInfo& high) {
  if (low.kind == high.kind) {
    // Two formats of one width, such as float16 and bfloat16, meet in a wider one.
    if (low.bytes == high.bytes) return narrowest(low.kind, 2 * low.bytes);
    return low.bytes > high.bytes ? low.dtype : high.dtype;
  }
  if (low.kind == kUnsigned && high.kind == kSigned) {
    return narrowest(kSigned, std::max(2 * low.bytes, high.bytes));
  }
  return high.dtype;
}

}  // namespace

std::optional<DType> try_promote(DType a, DType b) {
  if (a == b) return a;
  return info(a).kind <= info(b).kind ? promote_distinct(info(a), info(b))
                                      : promote_distinct(info(b), info(a));
}

DType promote(const char* name, DType a, DType b) {
  const std::optional<DType> common = try_promote(a, b);
  if (!common) {
    fail(ErrorCode::InvalidType, name, ": no type holds both ", a, " and ", b, "; convert one with astype");
  }
  return *common;
}

DType promote(const char* name, std::span<const DType> dtypes) {
  // From the highest kind: beside a float, the integers need no common type of their own.
  DType common = std::ranges::max(dtypes, {}, [](DType dtype) { return info(dtype).kind; });
  for (const DType dtype : dtypes) common = promote(name, common, dtype);
  return common;
}

DType integer_type(Kind kind, int bytes) { return narrowest(kind, bytes).value(); }

DType accumulator_type(DType dtype) {
  constexpr int kBytes = info(kDefaultInteger).bytes;
  if (info(dtype).bytes >= kBytes) return dtype;
  return narrowest(info(dtype).kind, kBytes).value_or(kDefaultInteger);
}

void fail_kind(const char* name, DType dtype, std::uint8_t kinds) {
  std::vector<std::string> allowed;
  for (const DTypeInfo& row : kDTypes) {
    if (is_kind(row.dtype, kinds)) allowed.emplace_back(row.name);
  }
  fail(ErrorCode::InvalidType, name, ": not defined for ", dtype, "; convert with astype to one of ",
       absl::StrJoin(allowed, ", "));
}

}  // namespace vkfuse::detail
