#pragma once

// Stretches of program that chance alone would rarely build. Each returns its last value.

#include <span>

#include "tests/fuzz/builder.hpp"

namespace vkfuse::fuzz {

using Pattern = int (*)(Builder& b, int x);

/// Between them they reach every skeleton and every reason for a cut.
std::span<const Pattern> patterns();

/// An arithmetic operation on two values.
int combine(Builder& b, int x, int y);

}  // namespace vkfuse::fuzz
