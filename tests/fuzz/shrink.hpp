#pragma once

#include <functional>

#include "tests/fuzz/program.hpp"

namespace vkfuse::fuzz {

/// A shorter program that still `fails`, found in a bounded number of tries.
Program shrink(Program program, const std::function<bool(const Program&)>& fails);

}  // namespace vkfuse::fuzz
