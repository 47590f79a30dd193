#pragma once

#include "vkfuse/export.hpp"

namespace vkfuse {

/// Runs on a thread that is about to drain or to wait for a device, and every 20 ms while it waits. False
/// ends the wait: the call throws `ErrorCode::Cancelled`, and its work stays queued. Locks may be held, so it
/// must neither use vkfuse nor wait for a thread that does.
using WaitCallback = bool (*)() noexcept;

/// Sets the callback of all threads (none, if it is null) and returns the one it replaces.
VKFUSE_API WaitCallback set_wait_callback(WaitCallback callback) noexcept;

}  // namespace vkfuse
