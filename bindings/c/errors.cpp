// Statuses, error text and the log.

#include <array>
#include <new>

#include "bindings/c/call.hpp"
#include "vkfuse/error.hpp"
#include "vkfuse/log.hpp"

namespace vkfuse::c_api {
namespace {

vkfuse_status status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::InvalidArgument: return VKFUSE_INVALID_ARGUMENT;
    case ErrorCode::InvalidType: return VKFUSE_INVALID_TYPE;
    case ErrorCode::OutOfRange: return VKFUSE_OUT_OF_RANGE;
    case ErrorCode::Unsupported: return VKFUSE_UNSUPPORTED;
    case ErrorCode::NoDevice: return VKFUSE_NO_DEVICE;
    case ErrorCode::OutOfMemory: return VKFUSE_OUT_OF_MEMORY;
    case ErrorCode::DeviceLost: return VKFUSE_DEVICE_LOST;
    case ErrorCode::Io: return VKFUSE_IO;
    case ErrorCode::Cancelled: return VKFUSE_CANCELLED;
    case ErrorCode::Internal: break;
  }
  return VKFUSE_INTERNAL;
}

/// Compilers give a function's whole signature.
std::string_view name_of(std::source_location caller) {
  std::string_view name = caller.function_name();
  name = name.substr(0, name.find('('));
  return name.substr(name.rfind(' ') + 1);
}

constexpr std::array kKindNames = {"a tensor",        "a device",          "a text",    "a generator",
                                   "a buffer",        "an event",          "a stream",  "a sequence",
                                   "a custom kernel", "a custom function", "a mapping", "a safetensors file"};
static_assert(kKindNames.size() == static_cast<std::size_t>(Kind::Bool));

const char* name_of(Kind kind) {
  return kind >= Kind::Bool ? "a scalar" : kKindNames[static_cast<std::size_t>(kind)];
}

}  // namespace

void refuse_handle(std::uint64_t id, Kind expected) {
  const auto kind = static_cast<Kind>(id >> kKindShift);
  const bool ours = kind <= Kind::Real && id >> kKindShift == first_id(kind) >> kKindShift;
  const char* found = "something that is no handle";
  if (id == 0) found = "a null handle";
  if (ours) found = kind == expected ? "one that has been freed" : name_of(kind);
  throw Refusal(VKFUSE_INVALID_HANDLE, absl::StrCat("expected ", name_of(expected), ", but got ", found));
}

void write_text(std::span<char> place, std::initializer_list<std::string_view> parts) noexcept {
  std::size_t length = 0;
  for (const std::string_view part : parts) length += part.copy(place.data() + length, place.size() - length);
  if (length == place.size()) {
    constexpr std::string_view kCut = "...";
    length -= kCut.size() + 1;
    while (length > 0 && (static_cast<unsigned char>(place[length]) & 0xC0U) == 0x80U)
      --length;  // inside UTF-8
    length += kCut.copy(place.data() + length, kCut.size());
  }
  place[length] = '\0';
}

vkfuse_status guard(vkfuse_context* context, absl::FunctionRef<void()> body,
                    std::source_location caller) noexcept {
  // Nothing is known of such a context, not even that it has room for a message.
  if (context != nullptr && context->size != sizeof(vkfuse_context)) return VKFUSE_INVALID_ARGUMENT;
  const auto fail = [&](vkfuse_status status, std::initializer_list<std::string_view> parts) {
    if (context != nullptr) write_text(context->error, parts);
    return status;
  };
  try {
    std::optional<StreamScope> scope;
    if (context != nullptr && context->stream.id != 0) scope.emplace(get(context->stream));
    body();
    return VKFUSE_OK;
  } catch (const Error& error) {
    return fail(status_of(error.code()), {error.what()});
  } catch (const Refusal& refusal) {
    return fail(refusal.status, {name_of(caller), ": ", refusal.what()});
  } catch (const std::bad_alloc&) {
    return fail(VKFUSE_OUT_OF_MEMORY, {name_of(caller), ": the host is out of memory"});
  } catch (const std::exception& error) {
    return fail(VKFUSE_INTERNAL, {name_of(caller), ": ", error.what()});
  } catch (...) {
    return fail(VKFUSE_INTERNAL, {name_of(caller), ": something threw that is no std::exception"});
  }
}

}  // namespace vkfuse::c_api

using namespace vkfuse;
using namespace vkfuse::c_api;

const char* vkfuse_status_name(vkfuse_status status) {
  static constexpr std::array kNames = {"VKFUSE_OK",
                                        "VKFUSE_INVALID_HANDLE",
                                        "VKFUSE_INVALID_ARGUMENT",
                                        "VKFUSE_INVALID_TYPE",
                                        "VKFUSE_OUT_OF_RANGE",
                                        "VKFUSE_UNSUPPORTED",
                                        "VKFUSE_NO_DEVICE",
                                        "VKFUSE_OUT_OF_MEMORY",
                                        "VKFUSE_DEVICE_LOST",
                                        "VKFUSE_INTERNAL",
                                        "VKFUSE_IO",
                                        "VKFUSE_CANCELLED"};
  static_assert(kNames.size() == VKFUSE_CANCELLED + 1);
  return status >= 0 && status <= VKFUSE_CANCELLED ? kNames[status] : "an unknown status";
}

vkfuse_status vkfuse_set_log_callback(vkfuse_context* c, vkfuse_log_callback callback, void* user) {
  static_assert(static_cast<int>(LogLevel::Error) == VKFUSE_LOG_ERROR);
  const auto forward = [callback, user](LogLevel level, std::string_view message) {
    callback(user, static_cast<int32_t>(level), std::string(message).c_str());
  };
  return guard(c, [&] { set_log_callback(callback == nullptr ? LogCallback() : forward); });
}
