// Knows nothing of vkfuse: loads the plugin named by its argument, calls it, and must exit with status 0.

#include <dlfcn.h>

#include <cstdlib>

int main(int argc, char** argv) {
  void* plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  void* compute = plugin == nullptr ? nullptr : dlsym(plugin, "compute");
  return compute != nullptr && reinterpret_cast<bool (*)()>(compute)() ? EXIT_SUCCESS : EXIT_FAILURE;
}
