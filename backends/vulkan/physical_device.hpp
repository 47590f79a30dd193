#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "backends/vulkan/alignment.hpp"
#include "backends/vulkan/instance.hpp"
#include "ir/device_limits.hpp"
#include "vkfuse/device.hpp"

namespace vkfuse::vulkan {
struct Features;
}

namespace vkfuse::detail::vulkan {

/// Named here because its macro is in a header of provisional extensions.
inline constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";

/// What we may use of a device: all that it offers, or less under emulation. The defaults are the minimums.
struct Capabilities {
  DeviceLimits limits;
  std::int64_t binding_alignment = kAlignment;  ///< Of the offset of a storage descriptor. At least 4.
  bool map_tensors = false;      ///< Tensors may lie in memory that the host maps, if there is a fast kind.
  bool trust_coherence = false;  ///< Coherent memory needs no flush.
};

struct PhysicalDevice {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  DeviceInfo info;
  std::uint32_t api_version = 0;
  std::uint32_t driver_version = 0;
  std::uint32_t queue_family = 0;  ///< The first that can compute.
  std::vector<VkQueueFamilyProperties> families;
  bool portability_subset = false;  ///< A layered driver, such as MoltenVK, which we must acknowledge.
  double seconds_per_tick = 0;      ///< Of timestamps.
  VkPhysicalDeviceMemoryProperties memory{};
  Capabilities capabilities;
};

struct DeviceList {
  std::vector<PhysicalDevice> usable;  ///< Best first.
  std::vector<std::string> unusable;   ///< Names, each with its reason.
};

/// The features that we use, of those that a device has or that were enabled on it.
struct FeatureSet {
  bool timeline_semaphores = true;
  bool int64 = true;
  bool float64 = true;
  bool device_addresses = true;
};

DeviceList find_devices(const Instance& instance);

/// One device, of whose features only the `allowed` may be used. Throws `ErrorCode::NoDevice` if it is
/// unusable.
PhysicalDevice examine_device(const Instance& instance, VkPhysicalDevice handle,
                              const FeatureSet& allowed = {});

/// What to create a device with, for its `capabilities`.
vkfuse::vulkan::Features features_for(const PhysicalDevice& device);

/// Discrete GPUs, then integrated ones, then CPU drivers; among equals, the newest driver.
void sort_best_first(std::span<PhysicalDevice> devices);

/// The device that `Options::name` means. Throws `ErrorCode::NoDevice`, listing those there are.
const PhysicalDevice& choose_device(const DeviceList& devices, const std::string& name);

Capabilities emulated(Capabilities real, Emulate emulate);

}  // namespace vkfuse::detail::vulkan
