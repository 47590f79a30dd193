#pragma once

#include <cstdint>

#include "tests/fuzz/program.hpp"

namespace vkfuse::fuzz {

/// A valid random program. Consecutive seeds take turns at the patterns that chance alone would rarely build.
Program generate(std::uint64_t seed);

}  // namespace vkfuse::fuzz
