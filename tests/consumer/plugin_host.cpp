// Knows nothing of vkfuse. Loads the plugin named by its argument, calls it and unloads it, on another thread
// and on the main one. Then it leaves one loaded, and must exit with status 0.

#include <dlfcn.h>

#include <cstdlib>
#include <future>

namespace {

bool computes(void* plugin) {
  void* compute = plugin == nullptr ? nullptr : dlsym(plugin, "compute");
  return compute != nullptr && reinterpret_cast<bool (*)()>(compute)();
}

bool computes_and_unloads(const char* path) {
  void* plugin = dlopen(path, RTLD_NOW);
  return computes(plugin) && dlclose(plugin) == 0;
}

}  // namespace

int main(int argc, char** argv) {
  const bool right = argc == 2 && std::async(std::launch::async, computes_and_unloads, argv[1]).get() &&
                     computes_and_unloads(argv[1]) && computes(dlopen(argv[1], RTLD_NOW));
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
