#pragma once

#include <memory>

#include "runtime/backend.hpp"

namespace vkfuse::detail {

/// `backend`, with each plan run one kernel at a time and checked against the reference. A kernel that
/// differs is an `ErrorCode::Internal`.
std::unique_ptr<Backend> verifying(std::unique_ptr<Backend> backend);

}  // namespace vkfuse::detail
