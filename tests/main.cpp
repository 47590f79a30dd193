// Runs the tests, and fails the run for what no single test can see.

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include "vkfuse/device.hpp"
#include "vkfuse/log.hpp"

namespace {

std::atomic<int> validation_messages = 0;

void watch_log(vkfuse::LogLevel level, std::string_view message) {
  if (level < vkfuse::LogLevel::Warning || !message.starts_with("validation:")) return;
  ++validation_messages;
  std::fprintf(stderr, "%.*s\n", static_cast<int>(message.size()), message.data());
}

/// Gives the run an empty kernel cache of its own, unless the caller chose one.
class TemporaryCache {
 public:
  TemporaryCache() {
    if (std::getenv("VKFUSE_CACHE_DIR") != nullptr) return;
    folder_ = std::filesystem::temp_directory_path() / "vkfuse-tests-XXXXXX";
    if (mkdtemp(folder_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), folder_);
    setenv("VKFUSE_CACHE_DIR", folder_.c_str(), 1);
  }
  TemporaryCache(const TemporaryCache&) = delete;
  TemporaryCache& operator=(const TemporaryCache&) = delete;
  ~TemporaryCache() {
    std::error_code ignored;
    if (!folder_.empty()) std::filesystem::remove_all(folder_, ignored);
  }

 private:
  std::string folder_;
};

/// A GPU's driver often fails to load in a container, and the tests would then pass on a CPU driver.
bool gpu_requirement_met() {
  const char* required = std::getenv("VKFUSE_TEST_REQUIRE_GPU");
  if (required == nullptr || std::string_view(required) != "1") return true;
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
  const TemporaryCache cache;
  vkfuse::set_log_callback(watch_log);
  if (!gpu_requirement_met()) return EXIT_FAILURE;
  const int status = Catch::Session().run(argc, argv);
  if (validation_messages == 0) return status;
  std::fprintf(stderr, "FAILED: %d messages from the validation layer\n", validation_messages.load());
  return EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
