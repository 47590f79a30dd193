#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>

#include "vkfuse/export.hpp"
#include "vkfuse/float16.hpp"

namespace vkfuse {

/// The type of a tensor's elements. New types are added at the end.
enum class DType : std::uint8_t {
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float16,
  BFloat16,
  Float32,
  Float64
};

inline constexpr DType bool_ = DType::Bool;  // NOLINT(readability-identifier-naming): `bool` is taken
inline constexpr DType int8 = DType::Int8;
inline constexpr DType int16 = DType::Int16;
inline constexpr DType int32 = DType::Int32;
inline constexpr DType int64 = DType::Int64;
inline constexpr DType uint8 = DType::UInt8;
inline constexpr DType uint16 = DType::UInt16;
inline constexpr DType uint32 = DType::UInt32;
inline constexpr DType uint64 = DType::UInt64;
inline constexpr DType float16 = DType::Float16;
inline constexpr DType bfloat16 = DType::BFloat16;
inline constexpr DType float32 = DType::Float32;
inline constexpr DType float64 = DType::Float64;

/// The type's name in the array API standard, such as "float32".
VKFUSE_API std::string_view to_string(DType dtype);
VKFUSE_API std::ostream& operator<<(std::ostream& out, DType dtype);

/// The bytes that one element takes, on the host and on the device.
VKFUSE_API std::size_t itemsize(DType dtype);

namespace detail {
template <class T>
struct DTypeOf;
template <DType Type>
struct Is {
  static constexpr DType value = Type;
};
template <>
struct DTypeOf<bool> : Is<bool_> {};
template <>
struct DTypeOf<std::int8_t> : Is<int8> {};
template <>
struct DTypeOf<std::int16_t> : Is<int16> {};
template <>
struct DTypeOf<std::int32_t> : Is<int32> {};
template <>
struct DTypeOf<std::int64_t> : Is<int64> {};
template <>
struct DTypeOf<std::uint8_t> : Is<uint8> {};
template <>
struct DTypeOf<std::uint16_t> : Is<uint16> {};
template <>
struct DTypeOf<std::uint32_t> : Is<uint32> {};
template <>
struct DTypeOf<std::uint64_t> : Is<uint64> {};
template <>
struct DTypeOf<Float16> : Is<float16> {};
template <>
struct DTypeOf<BFloat16> : Is<bfloat16> {};
template <>
struct DTypeOf<float> : Is<float32> {};
template <>
struct DTypeOf<double> : Is<float64> {};
}  // namespace detail

/// A C++ type that tensors can hold.
template <class T>
concept Element = requires { detail::DTypeOf<T>::value; };

/// The `DType` of a C++ type.
template <Element T>
inline constexpr DType dtype_of = detail::DTypeOf<T>::value;

}  // namespace vkfuse
