#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "vkfuse/device.hpp"

namespace vkfuse::detail {

/// `DeviceOptions` with every gap filled.
struct Settings {
  std::string name;  ///< Empty for the best device.
  bool fusion;
  std::int64_t memory_budget;
  std::filesystem::path cache_dir;  ///< Empty for none.
  Emulate emulate;
  bool verify;
  bool autotune;
};

/// Whether a variable says on or off. Throws if it says anything else.
bool switch_from_environment(const char* name, bool otherwise);

/// Each field from the options, or else the environment, or else its default. Throws on a malformed variable.
Settings resolve(const DeviceOptions& options);

}  // namespace vkfuse::detail
