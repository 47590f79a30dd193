#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "vkfuse/dtype.hpp"
#include "vkfuse/export.hpp"

namespace vkfuse {

namespace detail {
class Runtime;
struct Access;
}  // namespace detail

/// What a device is.
enum class DeviceType : std::uint8_t { DiscreteGpu, IntegratedGpu, VirtualGpu, Cpu, Other, Reference, Null };

/// One entry of `devices()`.
struct DeviceInfo {
  std::string name;    ///< As the driver reports it; any part of it serves as `DeviceOptions::name`.
  std::string driver;  ///< The driver's name and version.
  DeviceType type = DeviceType::Other;
};

/// Makes a device behave like another kind, so that code for that kind can be tested.
enum class Emulate : std::uint8_t {
  None,
  Gpu,      ///< GPU schedules and staged transfers, even on a CPU driver.
  Minimal,  ///< That, with the specification's minimum limits and no optional feature.
};

/// How to open a device. A field that is set beats its environment variable.
struct DeviceOptions {
  /// `VKFUSE_DEVICE`: part of a device's name, an index into `devices()` ("#1"), "reference" or "null".
  std::optional<std::string> name = std::nullopt;
  /// `VKFUSE_FUSION`: off runs one kernel for each operation.
  std::optional<bool> fusion = std::nullopt;
  /// `VKFUSE_MEMORY_BUDGET`: the most bytes of device memory to hold.
  std::optional<std::uint64_t> memory_budget = std::nullopt;
  /// `VKFUSE_CACHE_DIR`: where compiled kernels are kept. An empty path switches the disk cache off.
  std::optional<std::filesystem::path> cache_dir = std::nullopt;
  /// `VKFUSE_EMULATE`: "gpu" or "minimal".
  std::optional<Emulate> emulate = std::nullopt;
  /// `VKFUSE_VERIFY`: check every drain against the reference backend, and name the first kernel that
  /// differs.
  std::optional<bool> verify = std::nullopt;
  /// `VKFUSE_AUTOTUNE`: use the schedules that are fastest on this device. They are timed when it is first
  /// opened so, which takes seconds, and remembered in the kernel cache.
  std::optional<bool> autotune = std::nullopt;
};

/// What a device has done since it was opened.
struct Stats {
  std::uint64_t ops = 0;                 ///< Operations recorded.
  std::uint64_t plan_hits = 0;           ///< Drains that found a stored plan.
  std::uint64_t plan_misses = 0;         ///< Drains that had to plan.
  std::uint64_t compiles = 0;            ///< Runs of the GLSL compiler.
  std::uint64_t kernels = 0;             ///< Plan steps run.
  std::uint64_t dispatches = 0;          ///< More than `kernels` when one is split.
  std::uint64_t submits = 0;             ///< Submissions to the queue.
  std::uint64_t device_allocations = 0;  ///< Blocks of memory taken from the driver.
  std::uint64_t bytes_moved = 0;         ///< Bytes read plus bytes written by kernels.
  std::uint64_t live_bytes = 0;          ///< Bytes that tensors occupy now.
  std::uint64_t peak_bytes = 0;          ///< The most that `live_bytes` has been.
  std::uint64_t buffer_allocations = 0;  ///< Buffers cut from those blocks, for tensors and intermediates.
  std::uint64_t barriers = 0;            ///< Pipeline barriers placed between conflicting commands.
  std::uint64_t allocated_bytes = 0;     ///< The bytes of all `buffer_allocations`, freed or not.
  std::uint64_t uploaded_bytes = 0;      ///< Copied from the host to the device.
  std::uint64_t downloaded_bytes = 0;    ///< Copied from the device to the host.
  std::uint64_t copied_bytes = 0;        ///< Copied within the device, other than by kernels.
  std::uint64_t reserved_bytes = 0;      ///< The memory held from the driver now, in use or not.
};

/// A shared handle to an open device. Tensors keep their device open, so handles may go in any order.
class VKFUSE_API Device {
 public:
  /// The default device.
  static Device open();
  /// A device of its own, with its own streams, plans, memory and statistics.
  static Device open(const DeviceOptions& options);

  // No moves: a handle is never empty.
  Device(const Device&) = default;
  Device& operator=(const Device&) = default;
  ~Device() = default;

  /// Its name, driver and type.
  [[nodiscard]] const DeviceInfo& info() const;
  /// Whether it has a type. Only the 64-bit ones may be missing.
  [[nodiscard]] bool supports(DType dtype) const;
  /// Drains every thread's stream and waits until the device is idle.
  void synchronize() const;
  /// Gives the driver back the memory that no tensor or buffer uses. May wait for work in flight.
  void trim() const;
  /// Its counters. Runs nothing.
  [[nodiscard]] Stats stats() const;

  friend bool operator==(const Device&, const Device&) = default;

 private:
  friend struct detail::Access;
  explicit Device(std::shared_ptr<detail::Runtime> runtime) : runtime_(std::move(runtime)) {}

  std::shared_ptr<detail::Runtime> runtime_;
};

/// The device that serves where none is given: opened on first use, as the environment says.
VKFUSE_API Device default_device();

/// The Vulkan devices that vkfuse can use, best first. Empty if there is no driver.
VKFUSE_API std::vector<DeviceInfo> devices();

}  // namespace vkfuse
