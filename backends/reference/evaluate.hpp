#pragma once

#include <cstdint>
#include <span>

#include "backends/reference/array.hpp"
#include "ir/op.hpp"

namespace vkfuse::detail::reference {

/// Computes every element of `result`, which is dense and shares no memory with an operand.
void evaluate(Op op, std::span<const Array> operands, std::span<const std::int64_t> attributes,
              const Array& result);

/// Copies the elements of `from` to `to`, each in its own row-major order. Their types and counts are equal.
void copy(const Array& from, const Array& to);

}  // namespace vkfuse::detail::reference
