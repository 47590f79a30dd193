#pragma once

// Test data. A seed gives the same values with every standard library.

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <random>
#include <vector>

#include "ir/dtype.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::test {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInf = std::numeric_limits<double>::infinity();

/// Not every device has them all: see `types_of`.
inline constexpr std::array kAllTypes = {bool_,  int8,   int16,   int32,    int64,   uint8,  uint16,
                                         uint32, uint64, float16, bfloat16, float32, float64};

constexpr bool is_float(DType dtype) { return detail::info(dtype).kind == detail::kFloat; }

/// Holds every element of every type.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

/// A tensor's content, in row-major order.
struct HostTensor {
  DType dtype = float32;
  Shape shape;
  std::vector<double> values;
  /// What each value lacks of a 64-bit integer that no double holds. Empty if there is no such element.
  std::vector<std::int16_t> rests = {};

  [[nodiscard]] Exact exact(std::size_t i) const {
    return rests.empty() || rests[i] == 0 ? values[i] : Exact{values[i]} + rests[i];
  }
  /// `value` is an element of the type, or a double.
  void set(std::size_t i, Exact value);
};

/// The nearest value of a floating-point type.
double round_to(DType dtype, double value);

/// Drains, waits and reads.
HostTensor download(const Tensor& tensor);
/// Floats are rounded to the type, and integers clamped to it.
Tensor upload(const HostTensor& host, const Device& device);

/// A seeded source of choices.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  /// From `low` to `high`, both included.
  std::int64_t integer(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }
  /// Below `count`.
  std::size_t index(std::size_t count) { return bits() % count; }
  double real(double low, double high) {
    return low + ((high - low) * 0x1p-53 * static_cast<double>(bits() >> 11U));
  }
  bool chance(double probability) { return real(0, 1) < probability; }

  template <class Choices>
  auto pick(const Choices& choices) {
    return choices[index(std::size(choices))];
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[index(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

/// Uniform values: floats from -2 to 2, signed integers from -100 to 100, and unsigned ones up to 255.
HostTensor random_values(const Shape& shape, DType dtype, Random& random);
/// `random_values`, uploaded.
Tensor random_tensor(const Shape& shape, DType dtype, const Device& device, std::uint64_t seed = 1);

/// 0, 1, 2 and so on, uploaded, so that no kernel computes them. Integers start again past their greatest.
Tensor ramp(const Shape& shape, const Device& device, DType dtype = float32);

/// The values at which operations on a type go wrong: zeros, extremes, infinities and NaN. No denormals.
const HostTensor& edge_tensor(DType dtype);
/// The same, as the nearest doubles.
inline const std::vector<double>& edge_values(DType dtype) { return edge_tensor(dtype).values; }

}  // namespace vkfuse::test
