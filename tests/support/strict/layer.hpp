#pragma once

#include <cstdint>

// Makes a forgiving driver as strict as hardware. A fault is logged as the validation layer's are, and so
// fails the run.

namespace vkfuse::test {

enum class Checks : std::uint8_t {
  None,
  /// Adds no command: finds hazards, holds shaders to the device's limits, and gives a device that must flush
  /// memory that really is not coherent.
  Hazards,
  /// Also poisons every new storage and guards the bytes around outputs. The barriers that this takes hide
  /// the backend's own from the validation layer, although not from the hazard checker.
  All,
};

/// Sets the checks of the devices that are opened from now on, and returns those of before.
Checks set_checks(Checks checks);

/// `set_checks`, for as long as it lives.
class ScopedChecks {
 public:
  explicit ScopedChecks(Checks checks) : previous_(set_checks(checks)) {}
  ScopedChecks(const ScopedChecks&) = delete;
  ScopedChecks& operator=(const ScopedChecks&) = delete;
  ~ScopedChecks() { set_checks(previous_); }

 private:
  Checks previous_;
};

}  // namespace vkfuse::test
