#include "tests/backends/vulkan/faulty_driver.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "api/settings.hpp"
#include "backends/vulkan/backend.hpp"
#include "backends/vulkan/logical_device.hpp"
#include "runtime/runtime.hpp"
#include "tests/support/strict/layer.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

constexpr std::int64_t kBudget = 1 << 20;

FaultyDriver* active = nullptr;
VkDevice newest_device = VK_NULL_HANDLE;

// Command buffers and descriptor sets go with their pools.
void count_objects(std::string_view call) {
  const auto count = [](std::string_view kind, int change) {
    const std::string key(kind == "ComputePipelines" ? "Pipeline" : kind);
    active->alive[key] += change;
    if (active->alive[key] == 0) active->alive.erase(key);
  };
  constexpr std::string_view kCreate = "vkCreate";
  constexpr std::string_view kDestroy = "vkDestroy";
  if (call.starts_with(kCreate)) count(call.substr(kCreate.size()), 1);
  if (call.starts_with(kDestroy)) count(call.substr(kDestroy.size()), -1);
  if (call == "vkAllocateMemory") count("Memory", 1);
  if (call == "vkFreeMemory") count("Memory", -1);
}

// Follows each call that succeeded.
template <class... Arguments>
void hide_progress(Arguments... /*arguments*/) {}
void hide_progress(VkDevice /*device*/, const VkSemaphoreWaitInfo* info, std::uint64_t /*timeout*/) {
  std::uint64_t& known = (*active->awaited)[*info->pSemaphores];
  known = std::max(known, *info->pValues);
}
void hide_progress(VkDevice /*device*/, VkSemaphore semaphore, std::uint64_t* value) {
  *value = (*active->awaited)[semaphore];
}

// Each entry of a table gets statics of its own, since a function pointer carries no state.
template <auto Entry, class Result, class... Arguments>
auto hook(std::string_view call, Result (*function)(Arguments...)) -> Result (*)(Arguments...) {
  static std::string_view name;
  static Result (*real)(Arguments...) = nullptr;
  name = call;
  real = function;
  return [](Arguments... arguments) -> Result {
    if constexpr (std::is_same_v<Result, VkResult>) {
      const std::optional<VkResult> forged = active->forge ? active->forge(name) : std::nullopt;
      if constexpr (std::is_same_v<decltype(real), PFN_vkGetSemaphoreCounterValue>) {
        if (forged) *std::get<2>(std::tie(arguments...)) = std::numeric_limits<std::uint64_t>::max();
      }
      if (forged) return *forged;
      const VkResult result = real(arguments...);
      if (result == VK_SUCCESS) count_objects(name);
      if (result == VK_SUCCESS && active->awaited) hide_progress(arguments...);
      return result;
    } else {
      count_objects(name);
      return real(arguments...);
    }
  };
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_hooked(VkDevice device, const char* wanted) {
  newest_device = device;
  const PFN_vkVoidFunction real = shared_instance().vk.vkGetDeviceProcAddr(device, wanted);
  if (real == nullptr || wanted == active->missing) return nullptr;
#define VKFUSE_HOOK(name)                                                         \
  if (std::string_view(wanted) == #name) {                                        \
    return reinterpret_cast<PFN_vkVoidFunction>(                                  \
        hook<&DeviceFunctions::name>(#name, reinterpret_cast<PFN_##name>(real))); \
  }
  VKFUSE_DEVICE_FUNCTIONS(VKFUSE_HOOK)
#undef VKFUSE_HOOK
  return real;
}

}  // namespace

FaultyDriver::FaultyDriver() : instance_(shared_instance()) {
  active = this;
#define VKFUSE_HOOK(name) instance_.vk.name = hook<&InstanceFunctions::name>(#name, instance_.vk.name);
  VKFUSE_INSTANCE_FUNCTIONS(VKFUSE_HOOK)
#undef VKFUSE_HOOK
  instance_.vk.vkGetDeviceProcAddr = find_hooked;
}

FaultyDriver::~FaultyDriver() { active = nullptr; }

Device FaultyDriver::open() const {
  // Guards make Vulkan calls of their own, which must neither fail nor be counted.
  const vkfuse::test::ScopedChecks checks(vkfuse::test::Checks::Hazards);
  const Settings settings = resolve({.memory_budget = kBudget});
  std::unique_ptr<Backend> backend = vulkan::open(instance_, {.name = settings.name,
                                                              .memory_budget = settings.memory_budget,
                                                              .cache_dir = settings.cache_dir,
                                                              .emulate = settings.emulate,
                                                              .compile_threads = 1});
  return detail::Access::device(
      std::make_shared<Runtime>(std::move(backend), settings.fusion, settings.memory_budget));
}

Device FaultyDriver::open_busy(std::size_t queues) {
  const vkfuse::test::ScopedChecks checks(vkfuse::test::Checks::Hazards);
  const Settings settings = resolve({});
  PhysicalDevice chosen = choose_device(find_devices(instance_), settings.name);
  chosen.capabilities = emulated(chosen.capabilities, settings.emulate);
  chosen.capabilities.limits.runs = false;  // the checker cannot follow device addresses across queues
  awaited.emplace();

  auto device = std::make_unique<LogicalDevice>(instance_, std::move(chosen));
  device->queues = std::vector(queues, device->queues[0]);
  std::unique_ptr<Backend> backend = make_backend(
      std::move(device), {.memory_budget = kBudget, .cache_dir = settings.cache_dir, .compile_threads = 1});
  return detail::Access::device(std::make_shared<Runtime>(std::move(backend), settings.fusion, kBudget));
}

void FaultyDriver::stop_work() const {
  const PFN_vkVoidFunction wait = instance_.vk.vkGetDeviceProcAddr(newest_device, "vkDeviceWaitIdle");
  reinterpret_cast<PFN_vkDeviceWaitIdle>(wait)(newest_device);
}

void lose_device_at(FaultyDriver& driver, Turn& turn, Loss loss) {
  driver.forge = [&driver, &turn, loss](std::string_view call) -> std::optional<VkResult> {
    const bool counter = call == "vkGetSemaphoreCounterValue";
    if (!counter && call != "vkQueueSubmit" && call != "vkWaitSemaphores") return std::nullopt;
    const bool known = !turn.first.empty();
    if (!turn.reached_by(call)) return std::nullopt;
    if (!known) driver.stop_work();
    if (loss == Loss::SaysSoOnce && !known) return VK_ERROR_DEVICE_LOST;
    if (counter && loss != Loss::CounterJumps) return std::nullopt;
    return VK_SUCCESS;
  };
}

}  // namespace vkfuse::detail::vulkan::test
