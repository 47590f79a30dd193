#include <algorithm>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "backends/vulkan/hazard_tracker.hpp"
#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/strict/layer.hpp"
#include "vkfuse/log.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

bool conflict(Access first, Access second) {
  HazardTracker tracker;
  REQUIRE_FALSE(tracker.needs_barrier({&first, 1}));
  return tracker.needs_barrier({&second, 1});
}

TEST_CASE("only overlapping bytes with a write need a barrier", "[host][vulkan]") {
  CHECK(conflict({0, 10, true}, {9, 20, false}));
  CHECK(conflict({0, 10, false}, {9, 20, true}));
  CHECK(conflict({4, 6, true}, {0, 10, true}));
  CHECK_FALSE(conflict({0, 10, false}, {0, 10, false}));
  CHECK_FALSE(conflict({0, 10, true}, {10, 20, true}));
  CHECK_FALSE(conflict({10, 20, true}, {0, 10, true}));
}

TEST_CASE("the hazard tracker agrees with comparing every pair", "[host][vulkan]") {
  std::mt19937 random(2);
  HazardTracker tracker;
  std::vector<Access> since_barrier;
  for (int command = 0; command < 5000; ++command) {
    std::vector<Access> accesses(1 + (random() % 3));
    bool expected = false;
    for (Access& a : accesses) {
      a.begin = random() % 500;
      a.end = a.begin + 1 + (random() % 12);
      a.written = random() % 4 == 0;
      for (const Access& b : since_barrier)
        expected |= (a.written || b.written) && a.begin < b.end && b.begin < a.end;
    }
    REQUIRE(tracker.needs_barrier(accesses) == expected);
    if (expected) since_barrier.clear();
    since_barrier.insert(since_barrier.end(), accesses.begin(), accesses.end());
  }
}

TEST_CASE("a full hazard tracker places a barrier instead of forgetting", "[host][vulkan]") {
  HazardTracker tracker;
  for (std::uint64_t i = 0; i <= HazardTracker::kCapacity; ++i) {
    const Access access = {2 * i, (2 * i) + 1, true};
    REQUIRE(tracker.needs_barrier({&access, 1}) == (i == HazardTracker::kCapacity));
  }
}

TEST_CASE("barriers go between conflicting dispatches and nowhere else", "[vulkan]") {
  const Rig rig({.emulate = EVERY_EMULATION});
  const Held a = rig.upload(ramp(64));
  const Held b = rig.allocate(256);
  Held c = rig.allocate(256);
  const Held d = rig.allocate(256);
  rig.backend->wait();
  const auto barriers_before = [&](const Held& source, const Held& target) {
    const std::uint64_t before = rig.stats().barriers;
    rig.add(source, target, 1);
    return rig.stats().barriers - before;
  };

  CHECK(barriers_before(a, b) == 0);
  CHECK(barriers_before(a, c) == 0);  // read after read
  CHECK(barriers_before(b, d) == 1);  // read after write
  CHECK(barriers_before(c, b) == 1);  // write after read
  CHECK(barriers_before(a, b) == 1);  // write after write
  rig.backend->submit();
  CHECK(barriers_before(b, c) == 1);  // across submissions
  c.reset();
  c = rig.allocate(256);
  CHECK(barriers_before(d, c) == 1);  // across owners of the same memory
  rig.backend->wait();
  CHECK(barriers_before(c, b) == 0);
  CHECK(rig.read(b) == ramp(64, 4));
}

TEST_CASE("four additions in place in one submission are ordered", "[vulkan]") {
  const Rig rig({.emulate = EVERY_EMULATION});
  const Held a = rig.upload(Words(8, 0));
  rig.backend->wait();
  const Stats before = rig.stats();
  std::string encoded;
  {
    const Intercept<&DeviceFunctions::vkCmdDispatch> dispatches(rig, [&](auto real, auto... arguments) {
      encoded += "dispatch ";
      real(arguments...);
    });
    const Intercept<&DeviceFunctions::vkCmdPipelineBarrier> barriers(
        rig, [&](auto real, VkCommandBuffer commands, auto from, auto to, auto... rest) {
          encoded += to == VK_PIPELINE_STAGE_HOST_BIT ? "host" : "| ";
          real(commands, from, to, rest...);
        });
    for (int i = 0; i < 4; ++i) rig.add(a, a, 2);
    rig.backend->submit();
  }
  CHECK(encoded == "dispatch | dispatch | dispatch | dispatch host");
  CHECK(rig.stats().submits - before.submits == 1);
  CHECK(rig.stats().barriers - before.barriers == 3);
  CHECK(rig.read(a) == Words(8, 8));
}

TEST_CASE("synchronization validation reports a dropped barrier", "[vulkan]") {
  const char* const validation = std::getenv("VKFUSE_TEST_VALIDATION");
  if (validation == nullptr || std::string(validation) != "1") SKIP("the validation layer is off");

  std::string messages;
  {
    const LogCallback previous = set_log_callback([&](LogLevel level, std::string_view message) {
      if (level >= LogLevel::Warning) messages += message;
    });
    const absl::Cleanup restore = [&] { set_log_callback(previous); };
    const vkfuse::test::ScopedChecks unchecked(vkfuse::test::Checks::None);
    const Rig rig;
    const Held a = rig.allocate(256);
    const Held b = rig.allocate(256);
    const Held c = rig.allocate(256);
    const Intercept<&DeviceFunctions::vkCmdPipelineBarrier> dropped(rig, [](auto...) {});
    rig.add(a, b, 1);
    rig.add(b, c, 1);
    rig.backend->wait();
  }
  CHECK_THAT(messages, Catch::Matchers::StartsWith("validation: SYNC-HAZARD-READ"));
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
