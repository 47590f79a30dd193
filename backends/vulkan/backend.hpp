#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "codegen/shader.hpp"
#include "ir/kernel.hpp"
#include "runtime/backend.hpp"
#include "vkfuse/device.hpp"

namespace vkfuse::detail::vulkan {

/// `DeviceOptions`, with the environment already applied.
struct Options {
  std::string name{};  ///< Part of a device's name, or "#1". Empty for the best device.
  std::int64_t memory_budget = kNoBudget;
  std::filesystem::path cache_dir{};  ///< Empty for no disk cache.
  Emulate emulate = Emulate::None;
  unsigned compile_threads = 0;  ///< The most that compile one plan's kernels. Zero for one to a core.
  DeviceLimits::Tuning tuning{};
};

/// The usable devices, best first; "#1" indexes this list. Empty if there is no loader or driver.
std::vector<DeviceInfo> list_devices();

/// Throws `ErrorCode::NoDevice`, saying what to install or which devices there are.
std::unique_ptr<Backend> open(const Options& options);

class LogicalDevice;
struct Instance;

/// `open`, through another table of functions.
std::unique_ptr<Backend> open(const Instance& instance, const Options& options);

/// The second half of `open`, for a caller that sets up the device itself. Ignores `name` and `emulate`.
std::unique_ptr<Backend> make_backend(std::unique_ptr<LogicalDevice> device, const Options& options);

/// One kernel, whether generated from a `Kernel` or written by hand.
struct Step {
  Shader shader;
  /// `Binding::buffer` indexes the storages given to `Backend::run`. Barriers follow `read` and `written`.
  std::vector<Binding> bindings;
  std::int64_t work = 0;  ///< As `Kernel::work`.
  std::int64_t bytes_moved = 0;
};

/// Compiles steps for `Backend::run`, as `Backend::prepare` does with a plan's kernels. `backend` must have
/// come from `open`.
std::unique_ptr<Executable> prepare_steps(Backend& backend, std::span<const Step> steps);

}  // namespace vkfuse::detail::vulkan
