#pragma once

// Test data. A seed gives the same values with every standard library.

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <random>
#include <vector>

#include "vkfuse/vkfuse.hpp"

namespace vkfuse::test {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInf = std::numeric_limits<double>::infinity();

inline constexpr std::array kAllTypes = {bool_, uint8, int32, float32};

/// A tensor's content, in row-major order. A double holds every element of every type exactly.
struct HostTensor {
  DType dtype = float32;
  Shape shape;
  std::vector<double> values;
};

/// Drains, waits and reads.
HostTensor download(const Tensor& tensor);
/// Floats are rounded to the type; other values must fit it.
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

/// Uniform values: floats from -2 to 2, int32 from -100 to 100, and every value of the narrower types.
HostTensor random_values(const Shape& shape, DType dtype, Random& random);
/// `random_values`, uploaded.
Tensor random_tensor(const Shape& shape, DType dtype, const Device& device, std::uint64_t seed = 1);

/// 0, 1, 2 and so on, uploaded, so that no kernel computes them. uint8 wraps, and bool alternates.
Tensor ramp(const Shape& shape, const Device& device, DType dtype = float32);

/// The values at which operations on a type go wrong: zeros, extremes, infinities and NaN. No denormals.
const std::vector<double>& edge_values(DType dtype);

}  // namespace vkfuse::test
