#pragma once

// Where a device's time goes. See docs/profiling.md.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"

namespace vkfuse {

namespace detail {
class Timeline;
}  // namespace detail

/// The stages of an operation's life. All but the last are the host's.
enum class Phase : std::uint8_t { Recording, Planning, Compiling, Execution };

/// One stretch of time.
struct ProfileEvent {
  Phase phase = Phase::Execution;
  std::string label;  ///< Of a kernel: its skeleton and its operations.
  double start = 0;   ///< In seconds since the profiler was made.
  double duration = 0;
  int thread = 0;                ///< Host threads are numbered from 1 as they appear. The device is 0.
  std::int64_t bytes_moved = 0;  ///< By a dispatch.
};

/// What a `Profiler` saw.
struct VKFUSE_API Profile {
  std::vector<ProfileEvent> events;  ///< By their starts.

  /// A table of the host's phases, and of the kernels with the slowest first.
  [[nodiscard]] std::string summary() const;
  /// JSON in the Trace Event format, which Perfetto opens.
  [[nodiscard]] std::string trace() const;
};

/// Times all that a device does, for every thread, until it is stopped or destroyed. A device has one at
/// most.
class VKFUSE_API Profiler {
 public:
  /// Work that was pending is run first, untimed.
  explicit Profiler(const Device& device = default_device());
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler();

  /// Runs what is pending, and waits for it. Throws the second time.
  Profile stop();

 private:
  Device device_;
  std::shared_ptr<detail::Timeline> timeline_;
};

}  // namespace vkfuse
