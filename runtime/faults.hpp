#pragma once

// Errors that are found on the device. Each sticks to one result and to all that is computed from it.

#include <cstdint>
#include <memory>

#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

/// The checks that a value depends on. Immutable, and shared between values.
struct Faults;
using SharedFaults = std::shared_ptr<const Faults>;

/// Makes reading `indices`, which has just been recorded and is not shared yet, throw `OutOfRange` for the
/// operation `name` (a literal) unless `flag` is zero. That is one uint32: the bits of an int32 index that
/// lies outside an axis of `length`.
void attach_fault(const Tensor& indices, const char* name, Tensor flag, std::int64_t length);

/// The checks of both. Either may be null. May record operations, so the caller holds no stream's lock.
SharedFaults merge(const SharedFaults& a, const SharedFaults& b);

/// Waits for the checks, and throws for the first that failed.
void raise_faults(const Faults& faults);

}  // namespace vkfuse::detail
