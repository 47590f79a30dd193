#include "backends/vulkan/instance.hpp"

#include <string>

#include "backends/vulkan/platform.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                               VkDebugUtilsMessageTypeFlagsEXT types,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data,
                                               void* /*user*/) noexcept {
  const char* const text = data->pMessage != nullptr ? data->pMessage : "";
  const char* const rule = data->pMessageIdName != nullptr ? data->pMessageIdName : "";
  try {
    if ((types & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT) == 0) {
      // The loader calls it an error when one of several installed drivers finds no hardware.
      log(LogLevel::Debug, cat("vulkan: ", text));
    } else {
      const bool error = severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
      log(error ? LogLevel::Error : LogLevel::Warning, cat("validation: ", rule, ": ", text));
    }
  } catch (const std::bad_alloc&) {
    log(LogLevel::Error, text);  // nothing may unwind through the driver
  }
  return VK_FALSE;
}

VkDebugUtilsMessengerCreateInfoEXT messenger_info() {
  auto info =
      structure<VkDebugUtilsMessengerCreateInfoEXT>(VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT);
  info.messageSeverity =
      VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
  info.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT;
  info.pfnUserCallback = forward_message;
  return info;
}

PFN_vkGetInstanceProcAddr load_entry_point() {
  std::string why;
  const auto find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(load_vulkan_library(why));
  if (find == nullptr) fail(ErrorCode::NoDevice, "no Vulkan loader (", why, "): ", kDriverAdvice);
  return find;
}

}  // namespace

#define VKFUSE_FIND(instance, name) reinterpret_cast<PFN_##name>(find(instance, #name))

Instance create_instance(PFN_vkGetInstanceProcAddr find) {
  const auto available = enumerate<VkExtensionProperties>([&](auto* count, VkExtensionProperties* items) {
    return VKFUSE_FIND(nullptr, vkEnumerateInstanceExtensionProperties)(nullptr, count, items);
  });

  auto application = structure<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pEngineName = "vkfuse";
  application.apiVersion = VK_API_VERSION_1_3;  // the most we use: 1.3 reports limits that 1.2 hides
  auto info = structure<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;

  std::vector<const char*> extensions;
  if (contains(available, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {  // or MoltenVK stays hidden
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    info.flags |= VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  }
  const VkDebugUtilsMessengerCreateInfoEXT messages = messenger_info();
  Instance instance{.find = find, .debug_utils = contains(available, VK_EXT_DEBUG_UTILS_EXTENSION_NAME)};
  if (instance.debug_utils) {
    extensions.push_back(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
    info.pNext = &messages;
  }
  info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
  info.ppEnabledExtensionNames = extensions.data();

  if (const VkResult result = VKFUSE_FIND(nullptr, vkCreateInstance)(&info, nullptr, &instance.handle);
      result != VK_SUCCESS) {
    if (is_out_of_memory(result)) fail_call(result, "vkCreateInstance");
    fail(ErrorCode::NoDevice, "no Vulkan driver (vkCreateInstance gave ", describe(result),
         "): ", kDriverAdvice);
  }
  try {
    instance.vk = load_functions(find, instance.handle);
  } catch (...) {
    VKFUSE_FIND(instance.handle, vkDestroyInstance)(instance.handle, nullptr);
    throw;
  }
  if (instance.debug_utils) {
    static VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;  // lives as long as the instance
    if (VKFUSE_FIND(instance.handle, vkCreateDebugUtilsMessengerEXT)(instance.handle, &messages, nullptr,
                                                                     &messenger) != VK_SUCCESS) {
      log(LogLevel::Warning, "the messages of Vulkan layers cannot be forwarded");
    }
  }
  return instance;
}

const Instance& shared_instance() {
  static const Instance instance = create_instance(load_entry_point());  // tried again if it throws
  return instance;
}

}  // namespace vkfuse::detail::vulkan
