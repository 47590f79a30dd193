#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "vkfuse/export.hpp"

namespace vkfuse {

/// How much a log message matters.
enum class LogLevel : std::uint8_t { Debug, Info, Warning, Error };

/// Receives log messages, on any thread. It must not throw or call back into vkfuse.
using LogCallback = std::function<void(LogLevel, std::string_view)>;

/// Sends all messages to `callback` (none, if it is empty) and returns the callback it replaces.
VKFUSE_API LogCallback set_log_callback(LogCallback callback);

}  // namespace vkfuse
