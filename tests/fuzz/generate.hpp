#pragma once

#include <cstdint>
#include <vector>

#include "tests/fuzz/program.hpp"

namespace vkfuse::fuzz {

/// A valid random program whose values all have one of `types`. It is short, as each new kernel costs far
/// more to compile than to check, and built around one operation or pattern, at which the seeds take turns.
Program generate(std::uint64_t seed, const std::vector<DType>& types);

}  // namespace vkfuse::fuzz
