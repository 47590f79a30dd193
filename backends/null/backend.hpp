#pragma once

#include <memory>

#include "runtime/backend.hpp"

namespace vkfuse::detail::null {

/// A backend that plans and counts but runs nothing, for kernel-count tests and for measuring the host's
/// share. It plans as for lavapipe, or as `emulate` says. Reading from it is an error: it has no values.
std::unique_ptr<Backend> open(Emulate emulate);

}  // namespace vkfuse::detail::null
