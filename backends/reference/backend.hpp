#pragma once

#include <functional>
#include <memory>

#include "backends/reference/array.hpp"
#include "runtime/backend.hpp"

namespace vkfuse::detail::reference {

/// The oracle: runs each trace operation by operation on the host, with floats computed in double precision
/// and rounded to their type.
std::unique_ptr<Backend> open();

/// Computes one operation, as `evaluate` does.
using Evaluator = std::function<void(Op op, const Step& step)>;

/// The same interpreter, standing in for a device with these limits, with another way to compute.
std::unique_ptr<Backend> open(const DeviceLimits& limits, Evaluator evaluator);

}  // namespace vkfuse::detail::reference
