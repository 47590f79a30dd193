#pragma once

// The primitives of neural networks, straight from their definitions, with sums in extended precision.

#include "backends/reference/array.hpp"

namespace vkfuse::detail::reference {

void convolve(const Step& step);
void attend(const Step& step);

}  // namespace vkfuse::detail::reference
