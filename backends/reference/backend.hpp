#pragma once

#include <cstdint>
#include <memory>

#include "runtime/backend.hpp"

namespace vkfuse::detail::reference {

/// The oracle: runs each trace operation by operation on the host, with floats computed in double precision
/// and rounded to their type. It holds at most `memory_budget` bytes of tensors.
std::unique_ptr<Backend> open(std::int64_t memory_budget);

}  // namespace vkfuse::detail::reference
