#pragma once

#include <optional>
#include <string>

#include "bench/report.hpp"
#include "vkfuse/device.hpp"

namespace vkfuse::bench {

struct SpeedOptions {
  int rounds = 31;
  double scale = 1;
  std::optional<std::string> device;
  bool explain = false;
  bool profile = false;
  bool driver_math = false;

  /// With no disk cache, so that a first run is cold.
  [[nodiscard]] Device open(bool fusion) const {
    return Device::open({.name = device, .fusion = fusion, .cache_dir = ""});
  }
};

/// Registers device/NAME for each workload: fused, unfused and hand-written, checked and then timed in turns.
void register_device_benchmarks(const SpeedOptions& options, Report& report);

}  // namespace vkfuse::bench
