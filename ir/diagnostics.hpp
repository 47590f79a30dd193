#pragma once

#include <source_location>
#include <string_view>

#include "ir/text.hpp"
#include "vkfuse/error.hpp"
#include "vkfuse/log.hpp"

namespace vkfuse::detail {

/// Throws an `Error` whose message is the parts joined.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(ErrorCode code, const Parts&... parts) {
  throw Error(code, cat(parts...));
}

[[noreturn]] void fail_invariant(const char* invariant, std::source_location where);

/// Throws `ErrorCode::Internal` unless our own `invariant` holds. Users' mistakes go through `fail`.
inline void ensure(bool holds, const char* invariant,
                   std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]] {
    fail_invariant(invariant, where);
  }
}

/// Passes a message to the user's callback, if there is one.
void log(LogLevel level, std::string_view message) noexcept;

}  // namespace vkfuse::detail
