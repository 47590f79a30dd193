#include "ir/diagnostics.hpp"

#include <filesystem>
#include <mutex>
#include <utility>

namespace vkfuse {
namespace {

struct Logger {
  std::mutex mutex;
  LogCallback callback;
};

// Never destroyed: devices may log while static destructors run.
Logger& logger() {
  static auto* const instance = new Logger;
  return *instance;
}

}  // namespace

LogCallback set_log_callback(LogCallback callback) {
  const std::scoped_lock lock(logger().mutex);
  return std::exchange(logger().callback, std::move(callback));
}

void detail::log(LogLevel level, std::string_view message) noexcept {
  const std::scoped_lock lock(logger().mutex);
  if (logger().callback) logger().callback(level, message);
}

void detail::fail_invariant(const char* invariant, std::source_location where) {
  fail(ErrorCode::Internal, "internal error, please report it: expected that ", invariant, " (",
       std::filesystem::path(where.file_name()).filename().string(), ":", where.line(), ")");
}

}  // namespace vkfuse
