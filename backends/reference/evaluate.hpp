#pragma once

#include "backends/reference/array.hpp"
#include "ir/op.hpp"

namespace vkfuse::detail::reference {

/// Computes every element of the step's result.
void evaluate(Op op, const Step& step);

}  // namespace vkfuse::detail::reference
