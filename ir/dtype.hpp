#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "vkfuse/dtype.hpp"

namespace vkfuse::detail {

/// The families of types that share their rules. Each is one bit, so that a set of them is a mask.
using Kind = std::uint8_t;
inline constexpr Kind kBool = 1;
inline constexpr Kind kUnsigned = 2;
inline constexpr Kind kSigned = 4;
inline constexpr Kind kFloat = 8;
inline constexpr std::uint8_t kIntegral = kUnsigned | kSigned;
inline constexpr std::uint8_t kNumeric = kIntegral | kFloat;
inline constexpr std::uint8_t kAnyKind = kNumeric | kBool;

struct DTypeInfo {
  DType dtype;
  std::string_view name;
  Kind kind;
  int bytes;
};

/// One row for each `DType`, in its order. A bool is one byte that holds 0 or 1.
inline constexpr std::array kDTypes = {
    DTypeInfo{DType::Bool, "bool", kBool, 1},          DTypeInfo{DType::Int8, "int8", kSigned, 1},
    DTypeInfo{DType::Int16, "int16", kSigned, 2},      DTypeInfo{DType::Int32, "int32", kSigned, 4},
    DTypeInfo{DType::Int64, "int64", kSigned, 8},      DTypeInfo{DType::UInt8, "uint8", kUnsigned, 1},
    DTypeInfo{DType::UInt16, "uint16", kUnsigned, 2},  DTypeInfo{DType::UInt32, "uint32", kUnsigned, 4},
    DTypeInfo{DType::UInt64, "uint64", kUnsigned, 8},  DTypeInfo{DType::Float16, "float16", kFloat, 2},
    DTypeInfo{DType::BFloat16, "bfloat16", kFloat, 2}, DTypeInfo{DType::Float32, "float32", kFloat, 4},
    DTypeInfo{DType::Float64, "float64", kFloat, 8},
};

constexpr const DTypeInfo& info(DType dtype) { return kDTypes[static_cast<std::size_t>(dtype)]; }

/// One element as it lies in memory, zero-extended to 64 bits.
using ScalarBits = std::uint64_t;

}  // namespace vkfuse::detail
