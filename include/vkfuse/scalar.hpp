#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include "vkfuse/tensor.hpp"

namespace vkfuse {

namespace detail {
struct ScalarAccess;

template <class T>
concept Number = std::is_arithmetic_v<T> && sizeof(T) <= sizeof(std::uint64_t);

/// How 64 bits are read. An integer is `Signed` unless it is too large for that.
enum class Holds : std::uint8_t { Bool, Signed, Unsigned, Real, Tensor };
}  // namespace detail

/// A weak number, like Python's: a bool, an integer or a real, which takes the type of the tensor it meets.
class Scalar {
 public:
  /// Only the kind of `T` counts, not its width: `0.5` and `0.5f` are the same scalar.
  template <detail::Number T>
  constexpr Scalar(T number) noexcept {
    if constexpr (std::is_same_v<T, bool>) {
      bits_ = number ? 1 : 0;
    } else if constexpr (std::floating_point<T>) {
      holds_ = detail::Holds::Real;
      bits_ = std::bit_cast<std::uint64_t>(static_cast<double>(number));
    } else if constexpr (std::is_signed_v<T>) {
      holds_ = detail::Holds::Signed;
      bits_ = static_cast<std::uint64_t>(std::int64_t{number});
    } else {
      bits_ = number;
      holds_ = (bits_ >> 63U) == 0 ? detail::Holds::Signed : detail::Holds::Unsigned;
    }
  }

 private:
  friend class TensorOrScalar;
  friend struct detail::ScalarAccess;

  detail::Holds holds_ = detail::Holds::Bool;
  std::uint64_t bits_ = 0;
};

/// A parameter that takes a tensor or a weak scalar. It only refers to the tensor, so do not store one.
class TensorOrScalar {
 public:
  constexpr TensorOrScalar(const Tensor& tensor) noexcept : holds_(detail::Holds::Tensor), tensor_(&tensor) {}
  constexpr TensorOrScalar(Scalar scalar) noexcept : holds_(scalar.holds_), bits_(scalar.bits_) {}
  template <detail::Number T>
  constexpr TensorOrScalar(T number) noexcept : TensorOrScalar(Scalar(number)) {}

 private:
  friend struct detail::ScalarAccess;

  detail::Holds holds_;
  union {
    const Tensor* tensor_;
    std::uint64_t bits_;
  };
};

}  // namespace vkfuse
