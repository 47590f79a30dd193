#pragma once

#include <memory>

#include "runtime/backend.hpp"

namespace vkfuse::detail::reference {

/// The oracle: runs each trace operation by operation on the host, with floats computed in double precision
/// and rounded to their type.
std::unique_ptr<Backend> open();

}  // namespace vkfuse::detail::reference
