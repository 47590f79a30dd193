#include "backends/vulkan/functions.hpp"

#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

PFN_vkVoidFunction required(PFN_vkVoidFunction function, const char* name) {
  if (function == nullptr) {
    fail(ErrorCode::NoDevice, "the Vulkan driver lacks ", name,
         "; both it and the instance must support Vulkan 1.2");
  }
  return function;
}

}  // namespace

#define VKFUSE_LOAD(name) table.name = reinterpret_cast<PFN_##name>(required(find(owner, #name), #name));
#define VKFUSE_LOAD_OPTIONAL(name) table.name = reinterpret_cast<PFN_##name>(find(owner, #name));

InstanceFunctions load_functions(PFN_vkGetInstanceProcAddr find, VkInstance owner) {
  InstanceFunctions table;
  VKFUSE_INSTANCE_FUNCTIONS(VKFUSE_LOAD)
  return table;
}

DeviceFunctions load_functions(PFN_vkGetDeviceProcAddr find, VkDevice owner) {
  DeviceFunctions table;
  VKFUSE_DEVICE_FUNCTIONS(VKFUSE_LOAD)
  VKFUSE_OPTIONAL_DEVICE_FUNCTIONS(VKFUSE_LOAD_OPTIONAL)
  return table;
}

std::string describe(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "VK_ERROR_OUT_OF_HOST_MEMORY";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
    case VK_ERROR_OUT_OF_POOL_MEMORY: return "VK_ERROR_OUT_OF_POOL_MEMORY";
    case VK_ERROR_TOO_MANY_OBJECTS: return "VK_ERROR_TOO_MANY_OBJECTS";
    case VK_ERROR_MEMORY_MAP_FAILED: return "VK_ERROR_MEMORY_MAP_FAILED";
    case VK_ERROR_DEVICE_LOST: return "VK_ERROR_DEVICE_LOST";
    case VK_ERROR_INITIALIZATION_FAILED: return "VK_ERROR_INITIALIZATION_FAILED";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "VK_ERROR_INCOMPATIBLE_DRIVER";
    case VK_ERROR_LAYER_NOT_PRESENT: return "VK_ERROR_LAYER_NOT_PRESENT";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "VK_ERROR_EXTENSION_NOT_PRESENT";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "VK_ERROR_FEATURE_NOT_PRESENT";
    case VK_ERROR_UNKNOWN: return "VK_ERROR_UNKNOWN";
    default: return cat("VkResult ", static_cast<int>(result));
  }
}

bool is_out_of_memory(VkResult result) {
  return result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
         result == VK_ERROR_OUT_OF_POOL_MEMORY || result == VK_ERROR_TOO_MANY_OBJECTS ||
         result == VK_ERROR_MEMORY_MAP_FAILED;
}

void fail_call(VkResult result, const char* call) {
  if (is_out_of_memory(result)) {
    fail(ErrorCode::OutOfMemory, "out of memory: ", call, " gave ", describe(result),
         "; drop some tensors and try again");
  }
  if (result == VK_ERROR_DEVICE_LOST) {
    fail(ErrorCode::DeviceLost, "the device was lost in ", call,
         "; its tensors are gone, open a new one with Device::open({})");
  }
  fail(ErrorCode::Internal, "the Vulkan driver failed: ", call, " gave ", describe(result));
}

}  // namespace vkfuse::detail::vulkan
