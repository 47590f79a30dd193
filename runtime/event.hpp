#pragma once

#include <memory>
#include <span>

#include "runtime/runtime.hpp"
#include "vkfuse/event.hpp"

namespace vkfuse::detail {

/// An event that happens with `fence`, which may be null, and then raises `faults`.
Event event_for(Runtime& runtime, std::unique_ptr<Fence> fence, SharedFaults faults = nullptr);

/// An event that delivers a range, as it is now, to `bytes`.
Event start_download(Runtime& runtime, const StorageRange& range, std::span<std::byte> bytes,
                     SharedFaults faults);

}  // namespace vkfuse::detail
