#include "backends/vulkan/platform.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <array>

#ifndef __APPLE__
#include <sys/syscall.h>
#endif

namespace vkfuse::detail::vulkan {
namespace {

#ifdef __APPLE__
constexpr std::array kLibraries = {"libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib",
                                   "libMoltenVK.dylib"};
#else
constexpr std::array kLibraries = {"libvulkan.so.1", "libvulkan.so"};
#endif

}  // namespace

void* load_vulkan_library(std::string& why) {
  for (const char* name : kLibraries) {
    if (void* library = dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
      if (void* entry = dlsym(library, "vkGetInstanceProcAddr")) return entry;
    }
    const char* error = dlerror();
    if (why.empty() && error != nullptr) why = error;
  }
  return nullptr;
}

void call_in_forked_children(void (*handler)()) { pthread_atfork(nullptr, nullptr, handler); }

bool is_main_thread() {
#ifdef __APPLE__
  return pthread_main_np() != 0;
#else
  return syscall(SYS_gettid) == getpid();
#endif
}

}  // namespace vkfuse::detail::vulkan
