#pragma once

// The user's kernels and functions, by the rules for the host that came with them.

#include <vector>

#include "backends/reference/array.hpp"

namespace vkfuse::detail::reference {

/// What an operation of a call reads. An output's memory is the result of its `Argument`, which the `Launch`
/// changes and the `Output` then copies.
std::vector<Operand> custom_operands(const Trace& trace, const OperationDescription& operation);

void call_function(const Step& step);
void call_kernel(const Step& step);

}  // namespace vkfuse::detail::reference
