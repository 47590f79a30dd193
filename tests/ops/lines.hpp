#pragma once

// For checking the operations that work along one axis against plain loops.

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "tests/support/checks.hpp"

namespace vkfuse::test {

/// The row-major positions of one line's elements.
using Line = std::vector<std::size_t>;

/// Every line along `axis`, in row-major order of the other axes.
inline std::vector<Line> lines_of(const Shape& shape, std::size_t axis) {
  const auto product = [](const std::int64_t* first, const std::int64_t* last) {
    return static_cast<std::size_t>(std::accumulate(first, last, std::int64_t{1}, std::multiplies()));
  };
  const auto length = static_cast<std::size_t>(shape[axis]);
  const std::size_t inner = product(shape.begin() + axis + 1, shape.end());
  std::vector<Line> lines(product(shape.begin(), shape.begin() + axis) * inner);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    for (std::size_t k = 0; k < length; ++k)
      lines[line].push_back((((line / inner * length) + k) * inner) + (line % inner));
  }
  return lines;
}

/// Whole numbers from `low` to `high`. Their sums are exact in any order.
inline HostTensor whole_numbers(const Shape& shape, DType dtype, std::int64_t low, std::int64_t high,
                                std::uint64_t seed = 1) {
  Random random(seed);
  HostTensor host = random_values(shape, dtype, random);
  for (double& value : host.values) value = static_cast<double>(random.integer(low, high));
  return host;
}

/// The edge values of a type, repeated in a random order.
inline HostTensor shuffled_edges(std::int64_t count, DType dtype) {
  const HostTensor& edges = edge_tensor(dtype);
  Random random(1);
  HostTensor host = random_values({count}, dtype, random);
  for (std::size_t i = 0; i < host.values.size(); ++i)
    host.set(i, edges.exact(random.index(edges.values.size())));
  return host;
}

/// Checks that `actual` is exactly `expected`.
inline void check_equal(const Tensor& actual, const HostTensor& expected) {
  const std::string wrong = difference(download(actual), expected);
  CAPTURE(wrong);
  CHECK(wrong.empty());
}

}  // namespace vkfuse::test
