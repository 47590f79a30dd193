#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "backends/vulkan/alignment.hpp"
#include "backends/vulkan/instance.hpp"
#include "ir/device_limits.hpp"
#include "vkfuse/device.hpp"

namespace vkfuse::detail::vulkan {

/// Named here because its macro is in a header of provisional extensions.
inline constexpr const char* kPortabilitySubset = "VK_KHR_portability_subset";

/// What we may use of a device: all that it offers, or less under emulation. The defaults are the minimums.
struct Capabilities {
  DeviceLimits limits;
  bool map_tensors = false;      ///< Tensors may lie in memory that the host maps, if there is a fast kind.
  bool trust_coherence = false;  ///< Coherent memory needs no flush.
};

struct PhysicalDevice {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  DeviceInfo info;
  std::uint32_t api_version = 0;
  std::uint32_t driver_version = 0;
  std::uint32_t queue_family = 0;
  bool portability_subset = false;  ///< A layered driver, such as MoltenVK, which we must acknowledge.
  VkPhysicalDeviceMemoryProperties memory{};
  Capabilities capabilities;
};

struct DeviceList {
  std::vector<PhysicalDevice> usable;  ///< Best first.
  std::vector<std::string> unusable;   ///< Names, each with its reason.
};

DeviceList find_devices(const Instance& instance);

/// Discrete GPUs, then integrated ones, then CPU drivers; among equals, the newest driver.
void sort_best_first(std::span<PhysicalDevice> devices);

/// The device that `Options::name` means. Throws `ErrorCode::NoDevice`, listing those there are.
const PhysicalDevice& choose_device(const DeviceList& devices, const std::string& name);

Capabilities emulated(Capabilities real, Emulate emulate);

}  // namespace vkfuse::detail::vulkan
