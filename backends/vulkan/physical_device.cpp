#include "backends/vulkan/physical_device.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "backends/vulkan/cooperative_matrices.hpp"
#include "ir/diagnostics.hpp"
#include "vkfuse/vulkan.hpp"

namespace vkfuse::detail::vulkan {
namespace {

// Kernels count bytes in 32 bits.
constexpr std::uint64_t kMaxBufferBytes = std::uint64_t{1} << 32U;
// Drivers pad a buffer, and then refuse the allocation if that takes it over their limit.
constexpr std::int64_t kHeadroom = 65536;
// Metal has 31 buffer slots, of which MoltenVK needs some for push constants, our parameters and its own use.
constexpr std::uint32_t kMaxBindings = 28;
// Some drivers offer more, but only by spilling to memory.
constexpr std::uint32_t kMaxPushConstantBytes = 256;

// Everything the driver reports. The structures point at each other, so it stays where it is made.
struct Report {
  Report(const Instance& instance, VkPhysicalDevice device, std::uint32_t api_version)
      : extensions(enumerate<VkExtensionProperties>([&](auto* count, VkExtensionProperties* items) {
          return instance.vk.vkEnumerateDeviceExtensionProperties(device, nullptr, count, items);
        })) {
    const bool has_1_3 = api_version >= VK_API_VERSION_1_3;
    chain(core, v11);
    chain(core, v12);
    if (has_1_3 || contains(extensions, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) chain(core, subgroups);
    if (has_1_3 || contains(extensions, VK_KHR_MAINTENANCE_4_EXTENSION_NAME)) chain(core, maintenance4);
    instance.vk.vkGetPhysicalDeviceProperties2(device, &core);
    chain(features, features12);
    instance.vk.vkGetPhysicalDeviceFeatures2(device, &features);
  }

  std::vector<VkExtensionProperties> extensions;
  VkPhysicalDeviceProperties2 core =
      structure<decltype(core)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  VkPhysicalDeviceVulkan11Properties v11 =
      structure<decltype(v11)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
  VkPhysicalDeviceVulkan12Properties v12 =
      structure<decltype(v12)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES);
  // These two stay zero where the driver does not know them.
  VkPhysicalDeviceSubgroupSizeControlProperties subgroups =
      structure<decltype(subgroups)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
  VkPhysicalDeviceMaintenance4Properties maintenance4 =
      structure<decltype(maintenance4)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES);
  VkPhysicalDeviceFeatures2 features =
      structure<decltype(features)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  VkPhysicalDeviceVulkan12Features features12 =
      structure<decltype(features12)>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
};

DeviceType device_type(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return DeviceType::DiscreteGpu;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return DeviceType::IntegratedGpu;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return DeviceType::VirtualGpu;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return DeviceType::Cpu;
    default: return DeviceType::Other;
  }
}

int smallest_subgroup(const Report& report) {
  constexpr VkSubgroupFeatureFlags kNeeded = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  if ((report.v11.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT) == 0) return 1;
  if ((report.v11.subgroupSupportedOperations & kNeeded) != kNeeded) return 1;
  const std::uint32_t least = report.subgroups.minSubgroupSize;
  return static_cast<int>(least != 0 ? std::min(least, report.v11.subgroupSize) : report.v11.subgroupSize);
}

// With 16 lanes (LP_NATIVE_VECTOR_WIDTH=512), lavapipe 26 crashes on compiling `packUint2x32`, and on
// multiplying the cooperative matrices that it reports.
bool is_wide_lavapipe(const Report& report) {
  return report.v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE && report.v11.subgroupSize > 8;
}

Capabilities capabilities(const Report& report, const FeatureSet& allowed) {
  const VkPhysicalDeviceProperties& properties = report.core.properties;
  const VkPhysicalDeviceLimits& offered = properties.limits;
  Capabilities result;
  result.binding_alignment =
      std::max<std::int64_t>(static_cast<std::int64_t>(offered.minStorageBufferOffsetAlignment), 4);
  result.map_tensors = properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  result.trust_coherence = true;

  std::uint64_t buffer_bytes = std::min<std::uint64_t>(report.v11.maxMemoryAllocationSize, kMaxBufferBytes);
  if (report.maintenance4.maxBufferSize != 0) {
    buffer_bytes = std::min<std::uint64_t>(buffer_bytes, report.maintenance4.maxBufferSize);
  }

  DeviceLimits& limits = result.limits;
  limits.cpu = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  if (limits.cpu) limits.max_work = kCpuWork;
  if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) limits.max_work = kDiscreteGpuWork;
  limits.device_addresses = allowed.device_addresses && report.features12.bufferDeviceAddress == VK_TRUE;
  limits.readable_slack = limits.device_addresses ? static_cast<int>(kAlignment) : 0;
  const std::int64_t largest = static_cast<std::int64_t>(buffer_bytes) - kHeadroom - limits.readable_slack;
  limits.max_binding_bytes =
      round_down(std::min<std::int64_t>(offered.maxStorageBufferRange, largest), kAlignment);
  limits.max_tensor_bytes =
      limits.device_addresses ? round_down(largest, kAlignment) : limits.max_binding_bytes;
  limits.max_bindings = static_cast<int>(
      std::min({offered.maxPerStageDescriptorStorageBuffers, offered.maxDescriptorSetStorageBuffers,
                offered.maxPerStageResources - 1, kMaxBindings}));
  limits.max_push_constant_bytes =
      static_cast<int>(std::min(offered.maxPushConstantsSize, kMaxPushConstantBytes));
  limits.max_group_size =
      static_cast<int>(std::min(offered.maxComputeWorkGroupInvocations, offered.maxComputeWorkGroupSize[0]));
  limits.max_groups = offered.maxComputeWorkGroupCount[0];
  limits.custom.max_invocations = static_cast<int>(offered.maxComputeWorkGroupInvocations);
  std::ranges::copy(offered.maxComputeWorkGroupSize, limits.custom.max_group_shape.begin());
  std::ranges::copy(offered.maxComputeWorkGroupCount, limits.custom.max_groups.begin());
  limits.custom.max_shared_bytes = offered.maxComputeSharedMemorySize;
  limits.custom.subgroup_operations = report.v11.subgroupSupportedOperations;
  limits.subgroup_size = smallest_subgroup(report);
  const bool lavapipe = report.v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  limits.ieee_divide_sqrt = lavapipe;
  limits.int64 =
      allowed.int64 && report.features.features.shaderInt64 == VK_TRUE && !is_wide_lavapipe(report);
  limits.float64 = allowed.float64 && limits.int64 && report.features.features.shaderFloat64 == VK_TRUE;
  limits.runs = lavapipe && VK_API_VERSION_MAJOR(properties.driverVersion) >= 26 && limits.int64 &&
                limits.subgroup_size > 1 && limits.readable_slack >= limits.subgroup_size * kStorageGranule;
  limits.preserves_nan_float32 = report.v12.shaderSignedZeroInfNanPreserveFloat32 == VK_TRUE;
  limits.preserves_nan_float64 =
      limits.preserves_nan_float32 && report.v12.shaderSignedZeroInfNanPreserveFloat64 == VK_TRUE;
  return result;
}

std::vector<VkQueueFamilyProperties> queue_families(const Instance& instance, VkPhysicalDevice device) {
  return enumerate<VkQueueFamilyProperties>([&](auto* count, VkQueueFamilyProperties* items) {
    instance.vk.vkGetPhysicalDeviceQueueFamilyProperties(device, count, items);
    return VK_SUCCESS;
  });
}

void examine(const Instance& instance, VkPhysicalDevice handle, const FeatureSet& allowed,
             DeviceList& devices) {
  VkPhysicalDeviceProperties properties{};
  instance.vk.vkGetPhysicalDeviceProperties(handle, &properties);
  const std::string name = properties.deviceName;
  if (properties.apiVersion < VK_API_VERSION_1_2) {
    devices.unusable.push_back(cat(name, " has only Vulkan 1.", VK_API_VERSION_MINOR(properties.apiVersion)));
    return;
  }
  const Report report(instance, handle, properties.apiVersion);
  const std::vector<VkQueueFamilyProperties> families = queue_families(instance, handle);
  const auto family = std::ranges::find_if(
      families, [](const auto& candidate) { return (candidate.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0; });
  const bool computes = family != families.end();
  if (!computes || report.features12.timelineSemaphore == VK_FALSE) {
    devices.unusable.push_back(cat(name, " has no ", computes ? "timeline semaphores" : "compute queue"));
    return;
  }

  std::string driver = cat(std::string(report.v12.driverName), " ", std::string(report.v12.driverInfo));
  absl::StripAsciiWhitespace(&driver);
  PhysicalDevice& device = devices.usable.emplace_back();
  device.handle = handle;
  device.info = {.name = name, .driver = driver, .type = device_type(properties.deviceType)};
  device.api_version = properties.apiVersion;
  device.driver_version = properties.driverVersion;
  device.queue_family = static_cast<std::uint32_t>(family - families.begin());
  device.families = families;
  device.seconds_per_tick = 1e-9 * properties.limits.timestampPeriod;
  device.portability_subset = contains(report.extensions, kPortabilitySubset);
  instance.vk.vkGetPhysicalDeviceMemoryProperties(handle, &device.memory);
  device.capabilities = capabilities(report, allowed);
  if (is_wide_lavapipe(report)) return;
  device.capabilities.limits.cooperative =
      find_cooperative_matrix(instance, handle, report.extensions, report.v11.subgroupSize);
}

std::string describe(const DeviceList& devices) {
  std::string text;
  int index = 0;
  for (const PhysicalDevice& device : devices.usable) {
    append(text, "\n  #", index++, " ", device.info.name, ", driver ", device.info.driver);
  }
  for (const std::string& reason : devices.unusable) append(text, "\n  unusable: ", reason);
  return text;
}

}  // namespace

DeviceList find_devices(const Instance& instance) {
  const auto handles = enumerate<VkPhysicalDevice>([&](auto* count, VkPhysicalDevice* items) {
    return instance.vk.vkEnumeratePhysicalDevices(instance.handle, count, items);
  });
  DeviceList devices;
  for (VkPhysicalDevice handle : handles) examine(instance, handle, {}, devices);
  sort_best_first(devices.usable);
  return devices;
}

PhysicalDevice examine_device(const Instance& instance, VkPhysicalDevice handle, const FeatureSet& allowed) {
  DeviceList devices;
  examine(instance, handle, allowed, devices);
  if (devices.usable.empty())
    fail(ErrorCode::NoDevice, "vkfuse cannot use this device: ", devices.unusable[0]);
  return std::move(devices.usable[0]);
}

// Not robustBufferAccess: it slows every access, and kernels are verified to stay inside their buffers.
vkfuse::vulkan::Features features_for(const PhysicalDevice& device) {
  const DeviceLimits& limits = device.capabilities.limits;
  vkfuse::vulkan::Features features;
  features.core.shaderInt64 = static_cast<VkBool32>(limits.int64);
  features.core.shaderFloat64 = static_cast<VkBool32>(limits.float64);
  features.vulkan12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  features.vulkan12.timelineSemaphore = VK_TRUE;
  features.vulkan12.bufferDeviceAddress = static_cast<VkBool32>(limits.device_addresses);
  if (device.portability_subset) features.extensions.push_back(kPortabilitySubset);
  return features;
}

void sort_best_first(std::span<PhysicalDevice> devices) {
  // `DeviceType` is declared best first. Vendors number their drivers as they like, so the version of Vulkan
  // is the better sign of age.
  std::ranges::stable_sort(devices, [](const PhysicalDevice& a, const PhysicalDevice& b) {
    return std::tie(a.info.type, b.api_version, b.driver_version) <
           std::tie(b.info.type, a.api_version, a.driver_version);
  });
}

const PhysicalDevice& choose_device(const DeviceList& devices, const std::string& name) {
  if (devices.usable.empty()) {
    fail(ErrorCode::NoDevice, "no device with Vulkan 1.2: ", kDriverAdvice, describe(devices));
  }
  if (name.starts_with('#')) {
    std::size_t index = 0;
    if (absl::SimpleAtoi(name.substr(1), &index) && index < devices.usable.size())
      return devices.usable[index];
  } else {
    const std::string part = absl::AsciiStrToLower(name);
    for (const PhysicalDevice& device : devices.usable) {
      if (absl::StrContains(absl::AsciiStrToLower(device.info.name), part)) return device;
    }
  }
  fail(ErrorCode::NoDevice, "no device matches \"", name,
       R"("; give "reference", "null", or the index or part of the name of one of these:)",
       describe(devices));
}

Capabilities emulated(Capabilities real, Emulate emulate) {
  if (emulate == Emulate::Minimal) return {};
  if (emulate == Emulate::Gpu) {
    real.limits.cpu = false;
    real.limits.runs = false;
    real.limits.ieee_divide_sqrt = false;
    real.map_tensors = false;
  }
  if (real.limits.cpu) real.limits.cooperative = {};  // only imitated there, and slowly
  return real;
}

}  // namespace vkfuse::detail::vulkan
