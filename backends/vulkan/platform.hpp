#pragma once

#include <string>

// All that the backend needs from the operating system. A port rewrites platform.cpp.

namespace vkfuse::detail::vulkan {

/// Loads the Vulkan loader for good and returns its `vkGetInstanceProcAddr`. Null, and `why`, on failure.
void* load_vulkan_library(std::string& why);

/// Has the child of every later `fork` call `handler` first.
void call_in_forked_children(void (*handler)());

/// Whether this is the thread that runs `main`.
bool is_main_thread();

}  // namespace vkfuse::detail::vulkan
