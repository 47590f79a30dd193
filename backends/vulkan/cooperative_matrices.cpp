#include "backends/vulkan/cooperative_matrices.hpp"

#include "codegen/spirv.hpp"

namespace vkfuse::detail::vulkan {

#ifdef VK_KHR_cooperative_matrix

namespace {

auto feature() {
  return structure<VkPhysicalDeviceCooperativeMatrixFeaturesKHR>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR);
}

bool has_features(const Instance& instance, VkPhysicalDevice device) {
  auto features = structure<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  auto v12 =
      structure<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  auto matrices = feature();
  chain(features, v12);
  chain(features, matrices);
  instance.vk.vkGetPhysicalDeviceFeatures2(device, &features);
  return (matrices.cooperativeMatrix & v12.shaderFloat16 & v12.vulkanMemoryModel &
          v12.vulkanMemoryModelDeviceScope) != 0;
}

}  // namespace

DeviceLimits::CooperativeMatrix find_cooperative_matrix(const Instance& instance, VkPhysicalDevice device,
                                                        const std::vector<VkExtensionProperties>& extensions,
                                                        std::uint32_t subgroup_size) {
  if (instance.find == nullptr || !contains(extensions, VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME) ||
      !compiles_cooperative_matrices() || !has_features(instance, device))
    return {};
  const auto list = reinterpret_cast<PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR>(
      instance.find(instance.handle, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
  std::uint32_t count = 0;
  if (list == nullptr || list(device, &count, nullptr) != VK_SUCCESS) return {};
  std::vector offered(count, structure<VkCooperativeMatrixPropertiesKHR>(
                                 VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR));
  if (list(device, &count, offered.data()) != VK_SUCCESS) return {};

  DeviceLimits::CooperativeMatrix best;
  for (const VkCooperativeMatrixPropertiesKHR& each : offered) {
    const DeviceLimits::CooperativeMatrix shape{static_cast<int>(each.MSize), static_cast<int>(each.NSize),
                                                static_cast<int>(each.KSize),
                                                static_cast<int>(subgroup_size)};
    const bool suits = each.AType == VK_COMPONENT_TYPE_FLOAT16_KHR && each.BType == each.AType &&
                       each.CType == VK_COMPONENT_TYPE_FLOAT32_KHR && each.ResultType == each.CType &&
                       each.scope == VK_SCOPE_SUBGROUP_KHR && shape.share() != 0;
    if (suits && shape.rows * shape.columns * shape.depth > best.rows * best.columns * best.depth)
      best = shape;
  }
  return best;
}

std::shared_ptr<void> enable_cooperative_matrices(VkPhysicalDeviceVulkan12Features& features,
                                                  std::vector<const char*>& extensions) {
  auto matrices = std::make_shared<decltype(feature())>(feature());
  matrices->cooperativeMatrix = features.shaderFloat16 = features.vulkanMemoryModel =
      features.vulkanMemoryModelDeviceScope = VK_TRUE;
  chain(features, *matrices);
  extensions.push_back(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME);
  return matrices;
}

#else

DeviceLimits::CooperativeMatrix find_cooperative_matrix(
    const Instance& /*instance*/, VkPhysicalDevice /*device*/,
    const std::vector<VkExtensionProperties>& /*extensions*/, std::uint32_t /*subgroup_size*/) {
  return {};
}

std::shared_ptr<void> enable_cooperative_matrices(VkPhysicalDeviceVulkan12Features& /*features*/,
                                                  std::vector<const char*>& /*extensions*/) {
  return nullptr;
}

#endif

}  // namespace vkfuse::detail::vulkan
