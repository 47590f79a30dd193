#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>

#include "vkfuse/export.hpp"

namespace vkfuse {

/// The type of a tensor's elements. New types are added at the end.
enum class DType : std::uint8_t { Bool, UInt8, Int32, Float32 };

inline constexpr DType bool_ = DType::Bool;  // NOLINT(readability-identifier-naming): `bool` is taken
inline constexpr DType uint8 = DType::UInt8;
inline constexpr DType int32 = DType::Int32;
inline constexpr DType float32 = DType::Float32;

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
struct DTypeOf<std::uint8_t> : Is<uint8> {};
template <>
struct DTypeOf<std::int32_t> : Is<int32> {};
template <>
struct DTypeOf<float> : Is<float32> {};
}  // namespace detail

/// A C++ type that tensors can hold.
template <class T>
concept Element = requires { detail::DTypeOf<T>::value; };

/// The `DType` of a C++ type.
template <Element T>
inline constexpr DType dtype_of = detail::DTypeOf<T>::value;

}  // namespace vkfuse
