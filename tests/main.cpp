// Runs the tests, and fails the run for what no single test can see.

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>
#include <string_view>

#include "tests/support/strict/layer.hpp"
#include "tests/support/temporary_folder.hpp"
#include "vkfuse/device.hpp"
#include "vkfuse/log.hpp"

namespace {

std::atomic<int> validation_messages = 0;
std::atomic<bool> finished = false;

void watch_log(vkfuse::LogLevel level, std::string_view message) {
  if (level < vkfuse::LogLevel::Warning || !message.starts_with("validation:")) return;
  ++validation_messages;
  std::fprintf(stderr, "%.*s\n", static_cast<int>(message.size()), message.data());
  // A device that is closed at exit reports its leaks after main() has given its verdict.
  if (finished) std::_Exit(EXIT_FAILURE);
}

vkfuse::test::Checks checks_from_environment() {
  using enum vkfuse::test::Checks;
  const char* const value = std::getenv("VKFUSE_TEST_CHECKS");
  const std::string_view name = value != nullptr ? value : "all";
  if (name == "all") return All;
  if (name == "hazards") return Hazards;
  if (name == "none") return None;
  throw std::invalid_argument("VKFUSE_TEST_CHECKS must be all, hazards or none");
}

/// For the bundle: a GPU's driver often fails to load in a container, and the tests would pass on a CPU
/// driver.
bool default_device_is_gpu() {
  using enum vkfuse::DeviceType;
  const vkfuse::DeviceInfo info = vkfuse::default_device().info();
  std::fprintf(stderr, "device: %s (%s)\n", info.name.c_str(), info.driver.c_str());
  if (info.type == DiscreteGpu || info.type == IntegratedGpu || info.type == VirtualGpu) return true;
  std::fputs(
      "That is not a GPU. Set VK_DRIVER_FILES to the GPU driver's manifest; VK_LOADER_DEBUG=driver shows "
      "why a driver does not load.\n",
      stderr);
  return false;
}

}  // namespace

int main(int argc, char** argv) try {
  // An empty kernel cache for each run, unless the caller chose one.
  const vkfuse::test::TemporaryFolder cache;
  setenv("VKFUSE_CACHE_DIR", cache.path().c_str(), 0);
  vkfuse::set_log_callback(watch_log);
  vkfuse::test::set_checks(checks_from_environment());
  if (argc == 2 && std::string_view(argv[1]) == "--check-gpu") {
    return default_device_is_gpu() ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  const int status = Catch::Session().run(argc, argv);
  finished = true;
  if (validation_messages == 0) return status;
  std::fprintf(stderr, "FAILED: %d messages from the validation layer or the strict checks\n",
               validation_messages.load());
  return EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
