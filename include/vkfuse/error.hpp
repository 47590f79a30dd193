#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "vkfuse/export.hpp"

namespace vkfuse {

/// The kind of a failure. New kinds are added at the end.
enum class ErrorCode : std::uint8_t {
  InvalidArgument,  ///< A shape, axis, option or value that the operation cannot take.
  InvalidType,      ///< An element type that the operation is not defined for.
  OutOfRange,       ///< An index outside its axis.
  Unsupported,      ///< A valid request that this device cannot serve, such as a tensor too large for it.
  NoDevice,         ///< No driver, or no device of that name.
  OutOfMemory,      ///< The device or the memory budget is full. The device stays usable.
  DeviceLost,       ///< The driver reset the device. Open a new one.
  Internal,         ///< A fault in vkfuse or in the driver.
  Io,               ///< A file that cannot be opened, read or written, or that is damaged.
  Cancelled,        ///< The caller asked for the work to stop.
};

/// What every vkfuse failure throws. The message names the operation and the values at fault.
class VKFUSE_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  /// The kind of failure.
  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace vkfuse
