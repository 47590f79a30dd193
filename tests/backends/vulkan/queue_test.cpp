#include "backends/vulkan/queue.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/catch.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

constexpr std::uint32_t kBatch = Queue::kCommandsInBatch;

// A rig with one buffer, to which every dispatch adds in place: one that is lost or repeated shows in the
// sum.
struct Counter : Rig {
  explicit Counter(Emulate emulate = Emulate::None) : Rig({.emulate = emulate}), value(upload(ramp(64))) {
    backend->wait();
    before = stats();
  }
  void count(const std::vector<Step>& steps) const { run(*prepare(steps), value, value, 1); }
  [[nodiscard]] std::uint64_t submits() const { return stats().submits - before.submits; }

  Held value;
  Stats before;
};

TEST_CASE("dispatches are batched until there are many", "[vulkan]") {
  const Counter rig(EVERY_EMULATION);
  for (std::uint32_t i = 1; i < kBatch; ++i) rig.count({add_step(64)});
  CHECK(rig.submits() == 0);
  rig.count({add_step(64)});
  CHECK(rig.submits() == 1);
  rig.backend->submit();
  rig.backend->wait();
  CHECK(rig.submits() == 1);
  CHECK(rig.stats().dispatches == kBatch);
  CHECK(rig.read(rig.value) == ramp(64, kBatch));
}

TEST_CASE("each dispatch lies inside a debug label that says what it computes", "[vulkan]") {
  const Counter rig;
  std::string calls;
  const Intercept<&DeviceFunctions::vkCmdBeginDebugUtilsLabelEXT> begin(
      rig, [&](auto real, VkCommandBuffer commands, const VkDebugUtilsLabelEXT* label) {
        calls += std::string("[") + label->pLabelName;
        real(commands, label);
      });
  const Intercept<&DeviceFunctions::vkCmdEndDebugUtilsLabelEXT> end(rig, [&](auto real, auto commands) {
    calls += "]";
    real(commands);
  });
  Step step = add_step(64);
  step.shader.glsl.insert(step.shader.glsl.find('\n'), "\n// Map: add");
  rig.count({step, add_step(64)});
  CHECK(rig.read(rig.value) == ramp(64, 2));
  CHECK(calls == "[Map: add][kernel]");
}

TEST_CASE("a long plan is cut into submissions by its estimated work", "[vulkan]") {
  const Counter rig(EVERY_EMULATION);
  Step step = add_step(64);
  step.work = rig.backend->limits().max_work * 2 / 5;
  rig.count(std::vector(40, step));
  CHECK(rig.submits() == 20);
  CHECK(rig.read(rig.value) == ramp(64, 40));
}

TEST_CASE("only so many submissions are in flight", "[vulkan]") {
  const Counter rig;
  Serial awaited = 0;
  std::uint64_t waits = 0;
  // A device that finishes nothing until it is waited for.
  const Intercept<&DeviceFunctions::vkWaitSemaphores> wait(
      rig, [&](auto real, VkDevice device, const VkSemaphoreWaitInfo* info, std::uint64_t timeout) {
        awaited = *info->pValues;
        ++waits;
        return real(device, info, timeout);
      });
  const Intercept<&DeviceFunctions::vkGetSemaphoreCounterValue> poll(
      rig, [&](auto real, VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
        const VkResult result = real(device, semaphore, value);
        *value = std::min(*value, awaited);
        return result;
      });
  for (std::size_t i = 0; i < Queue::kBatchesInFlight + 3; ++i) {
    rig.count({add_step(64)});
    rig.backend->submit();
  }
  CHECK(waits == 3);
}

TEST_CASE("a read waits for the submission that holds its writer and no later one", "[vulkan]") {
  const Rig rig;
  const Held a = rig.upload(ramp(64));
  const Held b = rig.upload(ramp(64));
  if (!is_mapped(a)) SKIP("this device stages its transfers");
  Serial awaited = 0;
  const Intercept<&DeviceFunctions::vkWaitSemaphores> wait(
      rig, [&](auto real, VkDevice device, const VkSemaphoreWaitInfo* info, std::uint64_t timeout) {
        awaited = *info->pValues;
        return real(device, info, timeout);
      });
  rig.add(a, a, 1);
  for (int i = 0; i < 2; ++i) {
    rig.add(b, b, 1);
    rig.backend->submit();
  }
  CHECK(rig.read(a) == ramp(64, 1));
  CHECK(awaited == 2);
}

TEST_CASE("each dispatch keeps its own parameters in a buffer", "[vulkan]") {
  const Counter rig(EVERY_EMULATION);
  Step large = add_step(64, true);
  large.shader.parameters.resize(Queue::kMaxParameterBytes / 4);
  const std::array executables = {rig.prepare({add_step(64, true)}), rig.prepare({large})};
  for (std::uint32_t i = 0; i < 1000; ++i)
    rig.run(*executables[i % 100 == 0 ? 1 : 0], rig.value, rig.value, i);
  CHECK(rig.read(rig.value) == ramp(64, 999 * 1000 / 2));
}

TEST_CASE("a buffer can be reached by its address", "[vulkan]") {
  const Rig rig({.emulate = GENERATE(Emulate::None, Emulate::Gpu)});
  if (!rig.backend->limits().device_addresses) SKIP("this device has no addresses");
  Step step = add_step(64);
  step.shader.glsl = R"(#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Words { uint at[]; };
layout(push_constant) uniform Parameters { Words source; Words target; };
void main() { target.at[gl_GlobalInvocationID.x] = source.at[gl_GlobalInvocationID.x] + 5; })";
  step.shader.descriptors = {};
  step.shader.scalars = {};
  step.shader.parameters = {0, 0, 0, 0};
  step.shader.addresses = {{.word = 0, .source = 0}, {.word = 2, .source = 1}};
  const Held target = rig.allocate(256);
  const Held source = rig.upload(ramp(64));
  rig.run(*rig.prepare({step}), source, target, 0);
  CHECK(rig.read(target) == ramp(64, 5));
}

TEST_CASE("a run with a bad argument queues none of its steps", "[vulkan]") {
  const Counter rig;
  Step bad = add_step(64);
  SECTION("a missing buffer") { bad.bindings[1].buffer = 2; }
  SECTION("a short buffer") { bad.bindings[1].bytes = 512; }
  SECTION("a missing scalar") { bad.shader.scalars[0].source = 1; }
  SECTION("too many push constants") { bad.shader.parameters.resize(100); }
  CHECK(failure_of([&] { rig.count({add_step(64), bad}); }) == ErrorCode::Internal);
  CHECK(rig.stats().dispatches == 0);
  CHECK(rig.read(rig.value) == ramp(64));
}

template <auto Function>
void check_retry_after_failure_of() {
  const Counter rig(Emulate::Minimal);
  {
    const Intercept<Function> failing(rig, [](auto...) { return VK_ERROR_OUT_OF_HOST_MEMORY; });
    rig.count({add_step(64, true)});
    CHECK(failure_of([&] { rig.backend->wait(); }) == ErrorCode::OutOfMemory);
    rig.count(std::vector(kBatch, add_step(64)));  // is queued, so its own submission fails quietly
    CHECK(failure_of([&] { rig.count({add_step(64)}); }) == ErrorCode::OutOfMemory);
    CHECK(failure_of([&] { static_cast<void>(rig.read(rig.value)); }) == ErrorCode::OutOfMemory);
  }
  CHECK(rig.read(rig.value) == ramp(64, kBatch + 1));
}

TEST_CASE("after a failed submission every dispatch runs exactly once", "[vulkan]") {
  check_retry_after_failure_of<&DeviceFunctions::vkBeginCommandBuffer>();
  check_retry_after_failure_of<&DeviceFunctions::vkAllocateDescriptorSets>();
  check_retry_after_failure_of<&DeviceFunctions::vkFlushMappedMemoryRanges>();
  check_retry_after_failure_of<&DeviceFunctions::vkEndCommandBuffer>();
  check_retry_after_failure_of<&DeviceFunctions::vkQueueSubmit>();
}

TEST_CASE("a lost device stays lost and another can be opened", "[vulkan]") {
  const Counter rig;
  const std::unique_ptr<Executable> executable = rig.prepare({add_step(64)});
  rig.run(*executable, rig.value, rig.value, 1);
  SECTION("in a submission") {
    const Intercept<&DeviceFunctions::vkQueueSubmit> lost(rig, [](auto...) { return VK_ERROR_UNKNOWN; });
    CHECK(failure_of([&] { rig.backend->wait(); }) == ErrorCode::DeviceLost);
  }
  SECTION("behind a wait that succeeds") {
    const Intercept<&DeviceFunctions::vkGetSemaphoreCounterValue> lost(
        rig, [](auto...) { return VK_ERROR_DEVICE_LOST; });
    CHECK(failure_of([&] { rig.backend->wait(); }) == ErrorCode::DeviceLost);
  }
  CHECK(failure_of([&] { rig.backend->wait(); }) == ErrorCode::DeviceLost);
  CHECK(failure_of([&] { rig.backend->allocate(16); }) == ErrorCode::DeviceLost);
  CHECK(failure_of([&] { rig.run(*executable, rig.value, rig.value, 1); }) == ErrorCode::DeviceLost);
  CHECK(failure_of([&] { static_cast<void>(rig.read(rig.value)); }) == ErrorCode::DeviceLost);
  const Counter next;
  CHECK(next.read(next.value) == ramp(64));
}

TEST_CASE("threads share one queue and one pool", "[vulkan]") {
  const Rig rig({.memory_budget = 2 * kMiB, .emulate = EVERY_EMULATION});
  std::atomic<int> right = 0;
  {
    std::array<std::jthread, 4> threads;
    for (std::uint32_t t = 0; t < threads.size(); ++t) {
      threads[t] = std::jthread([&, t] {
        for (std::uint32_t i = 0; i < 40; ++i) {
          const std::int64_t count = 256 * std::int64_t{1 + ((i * 7) % 40)};
          Held x = rig.upload(ramp(count, t));
          const Held y = rig.allocate(4 * count);
          rig.add(x, y, i);
          x.reset();
          rig.add(y, y, 1);
          if (rig.read(y) == ramp(count, t + i + 1)) ++right;
        }
      });
    }
  }
  CHECK(right == 160);
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
