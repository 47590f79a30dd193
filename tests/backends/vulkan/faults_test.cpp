// Whole programs on a driver that fails. VKFUSE_EMULATE chooses between mapped, staged and flushed memory.

#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "tests/backends/vulkan/faulty_driver.hpp"
#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/checks.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

using Forged = std::optional<VkResult>;
using Values = std::vector<std::int32_t>;

// Enough for a block of their own, and to go round the staging ring.
constexpr std::size_t kMany = 20000;

Values counting(std::size_t count, std::int32_t first) {
  Values values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

void check_values(const Tensor& tensor, const Values& expected) {
  const bool right = tensor.to_vector<std::int32_t>() == expected;  // `REQUIRE` would catch its errors
  REQUIRE(right);
}

// A program in steps, each of which can be tried again. It adds in place, so work that is lost or repeated
// shows in the values.
struct Sample {
  explicit Sample(const FaultyDriver& driver)
      : steps{[&] { device = driver.open(); },
              [&] { x = asarray(counting(kMany, 0), *device); },
              [&] { few = asarray(counting(8, 0), *device); },
              [&] { eval({y = x + 1}); },
              [&] { y = y + 1; },
              [&] { device->synchronize(); },
              [&] { few = few + 1; },
              [&] { check_values(few, counting(8, 1)); },
              [&] { check_values(y, counting(kMany, 2)); },
              [&] { check_values(x, counting(kMany, 0)); }} {}

  void drop_tensors() { x = y = few = {}; }

  std::optional<Device> device;
  Tensor x;
  Tensor y;
  Tensor few;
  std::vector<std::function<void()>> steps;
};

// Runs `attempt` for one turn after another, until one is never reached. Gives the calls that were failed.
std::set<std::string> for_each_turn(const std::function<void(FaultyDriver&, Sample&, Turn&)>& attempt) {
  std::set<std::string> failed;
  for (int number = 0;; ++number) {
    FaultyDriver driver;
    Turn turn{.number = number};
    {
      CAPTURE(number);
      Sample sample(driver);
      attempt(driver, sample, turn);
      sample.drop_tensors();
      if (sample.device) CHECK(sample.device->stats().live_bytes == 0);
    }
    CAPTURE(number, turn.first);
    for (const auto& leak : driver.alive) FAIL(leak.second << " left of the kind " << leak.first);
    if (turn.first.empty()) return failed;
    failed.insert(turn.first);
  }
}

TEST_CASE("memory that runs out at any call gives one error and loses nothing", "[vulkan][faults]") {
  const std::set<std::string> failed = for_each_turn([](FaultyDriver& driver, Sample& sample, Turn& turn) {
    driver.forge = [&](std::string_view call) {
      return turn.reached_by(call) ? Forged(VK_ERROR_OUT_OF_HOST_MEMORY) : std::nullopt;
    };
    for (const auto& step : sample.steps) {
      const std::optional<ErrorCode> code = failure_of(step);
      if (!code) continue;
      CAPTURE(turn.first);
      REQUIRE(code == ErrorCode::OutOfMemory);
      if (!sample.device) return;
      driver.forge = nullptr;
      step();
    }
    CHECK(turn.first.empty() == (driver.forge != nullptr));  // the shortage was reported
    driver.forge = nullptr;
  });
  for (const char* call :
       {"vkEnumeratePhysicalDevices", "vkEnumerateDeviceExtensionProperties", "vkCreateDevice", "vkMapMemory",
        "vkAllocateMemory", "vkCreateComputePipelines", "vkQueueSubmit", "vkGetSemaphoreCounterValue"}) {
    CAPTURE(call);
    CHECK(failed.contains(call));
  }
}

// Fails one call of the open device with `result`.
void fail_once(FaultyDriver& driver, Sample& sample, Turn& turn, VkResult result) {
  sample.steps[0]();
  driver.forge = [&turn, result](std::string_view call) {
    return turn.first.empty() && turn.reached_by(call) ? Forged(result) : std::nullopt;
  };
  sample.steps.erase(sample.steps.begin());
}

TEST_CASE("memory that is short for one call of an open device is no error", "[vulkan][faults]") {
  const std::set<std::string> failed = for_each_turn([](FaultyDriver& driver, Sample& sample, Turn& turn) {
    fail_once(driver, sample, turn, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    for (const auto& step : sample.steps) step();
  });
  CHECK(failed.contains("vkQueueSubmit"));
}

TEST_CASE("an unknown failure of any call is a typed error", "[vulkan][faults]") {
  for_each_turn([](FaultyDriver& driver, Sample& sample, Turn& turn) {
    fail_once(driver, sample, turn, VK_ERROR_UNKNOWN);
    for (const auto& step : sample.steps) {
      const std::optional<ErrorCode> code = failure_of(step);
      if (!code) continue;
      CAPTURE(turn.first);
      // Nobody can say whether the work of such a submission ran.
      REQUIRE(code == (turn.first == "vkQueueSubmit" ? ErrorCode::DeviceLost : ErrorCode::Internal));
      if (code == ErrorCode::DeviceLost) return;
      step();
    }
  });
}

TEST_CASE("a driver that lacks a function is refused and closed again", "[vulkan][faults]") {
  FaultyDriver driver;
  driver.missing = "vkWaitSemaphores";
  CHECK_FAILS(driver.open(), NoDevice, "lacks vkWaitSemaphores");
  CHECK(driver.alive.empty());
}

// A loader of which one function gives `result`, or is missing if that is a success.
struct FaultyLoader {
  static inline std::string_view call;
  static inline VkResult result = VK_SUCCESS;
  static inline int instances = 0;

  template <class... Arguments>
  static VkResult refuse(Arguments... /*arguments*/) {
    return result;
  }
  static VkResult create(const VkInstanceCreateInfo* /*info*/, const VkAllocationCallbacks* /*allocator*/,
                         VkInstance* instance) {
    *instance = shared_instance().handle;
    ++instances;
    return VK_SUCCESS;
  }
  static void destroy(VkInstance /*instance*/, const VkAllocationCallbacks* /*allocator*/) { --instances; }

  static PFN_vkVoidFunction find(VkInstance instance, const char* name) {
    const auto erased = [](auto function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
    const std::string_view wanted = name;
    if (wanted == "vkCreateInstance") return erased(wanted == call ? PFN_vkCreateInstance{refuse} : create);
    if (wanted == "vkDestroyInstance") return erased(destroy);
    if (wanted != call) return shared_instance().find(instance, name);
    if (result == VK_SUCCESS) return nullptr;
    return wanted == "vkCreateDebugUtilsMessengerEXT"
               ? erased(PFN_vkCreateDebugUtilsMessengerEXT{refuse})
               : erased(PFN_vkEnumerateInstanceExtensionProperties{refuse});
  }

  static Instance open(std::string_view failing, VkResult with) {
    call = failing;
    result = with;
    return create_instance(find);
  }
};

TEST_CASE("each call that makes the instance can fail", "[vulkan][faults]") {
  for (const char* call : {"vkEnumerateInstanceExtensionProperties", "vkCreateInstance"}) {
    CHECK_FAILS(FaultyLoader::open(call, VK_ERROR_OUT_OF_HOST_MEMORY), OutOfMemory,
                "VK_ERROR_OUT_OF_HOST_MEMORY");
  }
  CHECK_FAILS(FaultyLoader::open("vkCreateInstance", VK_ERROR_INCOMPATIBLE_DRIVER), NoDevice, "install");
  CHECK_FAILS(FaultyLoader::open("vkGetPhysicalDeviceFeatures2", VK_SUCCESS), NoDevice,
              "lacks vkGetPhysicalDeviceFeatures2");
  CHECK(FaultyLoader::instances == 0);
  CHECK(FaultyLoader::open("vkCreateDebugUtilsMessengerEXT", VK_ERROR_OUT_OF_HOST_MEMORY).handle !=
        VK_NULL_HANDLE);
}

TEST_CASE("empty blocks make way for a pipeline", "[vulkan][faults]") {
  FaultyDriver driver;
  const Device device = driver.open();
  const Tensor few = asarray(counting(8, 0), device);
  const int blocks = driver.alive["Memory"];
  static_cast<void>(asarray(counting(kMany, 0), device));
  device.synchronize();
  REQUIRE(driver.alive["Memory"] == blocks + 1);
  driver.forge = [&](std::string_view call) {
    const bool full = call == "vkCreateComputePipelines" && driver.alive["Memory"] > blocks;
    return full ? Forged(VK_ERROR_OUT_OF_DEVICE_MEMORY) : std::nullopt;
  };
  CHECK((few + 1).to_vector<std::int32_t>() == counting(8, 1));
}

TEST_CASE("a device whose waits run out of memory still closes after its work", "[vulkan][faults]") {
  FaultyDriver driver;
  int waits = 0;
  {
    const Tensor x = asarray(counting(kMany, 0), driver.open());
    eval({x + 1});
    driver.forge = [&, alive = driver.alive](std::string_view call) {
      CHECK(driver.alive.at("Device") == 1);
      const bool fails = call == "vkWaitSemaphores" && ++waits <= 3;
      if (fails) CHECK(driver.alive == alive);
      return fails ? Forged(VK_ERROR_OUT_OF_HOST_MEMORY) : std::nullopt;
    };
  }
  CHECK(waits >= 4);
  CHECK(driver.alive.empty());
}

void check_everything_is_lost(const Sample& sample) {
  const Device& device = *sample.device;
  CHECK_FAILS(device.synchronize(), DeviceLost, "open a new");
  CHECK_FAILS(asarray({1, 2}, device), DeviceLost, "lost");
  CHECK_FAILS(arange(4, {.device = device}).to_vector<std::int32_t>(), DeviceLost, "lost");
  for (const Tensor& tensor : {sample.x, sample.y}) {
    if (failure_of([&] { static_cast<void>(tensor.size()); })) continue;  // the program did not get that far
    CHECK_FAILS(tensor.to_vector<std::int32_t>(), DeviceLost, "lost");
    CHECK_FAILS(eval({tensor}), DeviceLost, "lost");
    CHECK_FAILS(to_string(tensor + 1), DeviceLost, "lost");
    CHECK_FAILS(to_device(tensor, vkfuse::test::reference_device()), DeviceLost, "lost");
  }
}

TEST_CASE("a device that is lost at any call gives no wrong value and stays lost", "[vulkan][faults]") {
  const Loss loss = GENERATE(Loss::SaysSoOnce, Loss::CounterStops, Loss::CounterJumps);
  CAPTURE(loss);
  int errors = 0;
  for_each_turn([&](FaultyDriver& driver, Sample& sample, Turn& turn) {
    lose_device_at(driver, turn, loss);
    for (const auto& step : sample.steps) {
      const std::optional<ErrorCode> code = failure_of(step);
      if (!code) continue;
      CAPTURE(turn.first);
      REQUIRE(code == ErrorCode::DeviceLost);
      ++errors;
      check_everything_is_lost(sample);
      return;
    }
  });
  CHECK(errors >= 3);
}

TEST_CASE("a lost device fails finished tensors and other threads but no other device", "[vulkan][faults]") {
  FaultyDriver driver;
  const Tensor bystander = asarray(counting(8, 0), vkfuse::test::test_device());
  Sample sample(driver);
  for (const auto& step : sample.steps) step();
  driver.forge = [](std::string_view call) {
    return call == "vkGetSemaphoreCounterValue" ? Forged(VK_ERROR_DEVICE_LOST) : std::nullopt;
  };
  CHECK_FAILS(sample.y.to_vector<std::int32_t>(), DeviceLost, "lost");
  driver.forge = nullptr;
  check_everything_is_lost(sample);

  // A loop that never reads hears of it too, and so does not grow for ever.
  std::optional<ErrorCode> code;
  std::jthread([&] {
    code = failure_of([&] {
      for (int i = 0; i < 5000; ++i) sample.y = sample.y + 1;
    });
  }).join();
  CHECK(code == ErrorCode::DeviceLost);

  CHECK((bystander + 1).to_vector<std::int32_t>() == counting(8, 1));
  Sample next(driver);
  for (const auto& step : next.steps) step();
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
