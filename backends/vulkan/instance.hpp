#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "backends/vulkan/functions.hpp"

namespace vkfuse::detail::vulkan {

/// Borrows a Vulkan instance.
struct Instance {
  VkInstance handle = VK_NULL_HANDLE;
  InstanceFunctions vk;
  /// For the functions of extensions. Null for the application's instance, on whose device we enable none.
  PFN_vkGetInstanceProcAddr find = nullptr;
  /// Whether it has VK_EXT_debug_utils. We cannot see that of the application's, and a layer may offer the
  /// extension's functions regardless.
  bool debug_utils = false;
};

/// A new instance, from the loader's entry point.
Instance create_instance(PFN_vkGetInstanceProcAddr find);

/// The instance that all our devices share. It is never destroyed, because unloading a driver is slow, and
/// many do not survive being loaded again. Throws `ErrorCode::NoDevice` if there is no loader or driver.
const Instance& shared_instance();

/// Ends every message about a missing driver.
inline constexpr const char* kDriverAdvice =
    "install your GPU's Vulkan driver, or a CPU driver (Debian, Ubuntu: apt install libvulkan1 "
    "mesa-vulkan-drivers), and check that VK_DRIVER_FILES, if set, names its manifest";

/// What `list(&count, items)` lists, by Vulkan's convention of asking twice. Empty if there is no driver
/// to ask. Other failures throw: a device whose extensions went unseen would be given the wrong limits.
template <class Item, class List>
std::vector<Item> enumerate(List list) {
  std::uint32_t count = 0;
  const auto ask = [&](Item* items) {
    const VkResult result = list(&count, items);
    if (result == VK_ERROR_INITIALIZATION_FAILED || result == VK_ERROR_INCOMPATIBLE_DRIVER) return false;
    if (result < 0) fail_call(result, "listing devices and extensions");
    return true;
  };
  if (!ask(nullptr)) return {};
  std::vector<Item> items(count);
  if (!ask(items.data())) return {};
  items.resize(count);
  return items;
}

inline bool contains(std::span<const VkExtensionProperties> extensions, std::string_view name) {
  return std::ranges::any_of(extensions,
                             [&](const auto& extension) { return extension.extensionName == name; });
}

}  // namespace vkfuse::detail::vulkan
