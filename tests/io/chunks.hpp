#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

#include "tests/support/checks.hpp"

namespace vkfuse::test {

using Tensors = std::vector<Tensor>;

inline constexpr std::uint64_t kKiB = 1 << 10;
inline constexpr std::uint64_t kMiB = 1 << 20;

/// 0, 1, 2 and so on.
inline std::vector<std::int32_t> counting(std::int64_t count) {
  std::vector<std::int32_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

inline std::vector<std::int32_t> ints(const HostArray& array) { return array.to_vector<std::int32_t>(); }

/// The function whose results are its inputs.
inline Tensors unchanged(const Chunk& chunk) { return chunk.inputs; }

}  // namespace vkfuse::test
