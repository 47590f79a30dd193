#pragma once

// The checks that operations on images share. Errors name `name`.

#include <cstddef>
#include <cstdint>

#include "ir/diagnostics.hpp"
#include "ir/shape.hpp"
#include "ir/sweep.hpp"
#include "vkfuse/nn.hpp"

namespace vkfuse::detail {

/// The setting for the height (0) or the width (1).
constexpr std::int64_t along(nn::Pair pair, std::size_t axis) { return axis == 0 ? pair.height : pair.width; }

inline void check_pair(const char* name, const char* role, nn::Pair pair, std::int64_t least) {
  for (const std::int64_t value : {pair.height, pair.width}) {
    if (value < least || value > kMaxElements) {
      fail(ErrorCode::InvalidArgument, name, ": the ", role, " is ", value, ", but must be from ", least,
           " to ", kMaxElements);
    }
  }
}

inline void check_image(const char* name, const Shape& shape) {
  if (shape.size() < 2 || shape[shape.size() - 2] == 0 || shape[shape.size() - 1] == 0) {
    fail(ErrorCode::InvalidArgument, name,
         ": needs a height and a width as the last two axes, neither of them 0, not ", shape);
  }
}

/// How many windows of `taps` fit an axis that is padded on both sides. Throws if none does.
inline std::int64_t window_count(const char* name, std::int64_t length, std::int64_t taps,
                                 const Sweep& sweep) {
  const std::int64_t padded = length + (2 * sweep.before);
  const std::int64_t window = reach(taps, sweep.dilation);
  if (window > padded) {
    fail(ErrorCode::InvalidArgument, name, ": a window that spans ", window, " does not fit a length of ",
         length, " with a padding of ", sweep.before);
  }
  return ((padded - window) / sweep.stride) + 1;
}

}  // namespace vkfuse::detail
