// Buffers, sequences, events, streams, index checks, custom kernels and a profiler, on a driver that fails.

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "tests/backends/vulkan/faulty_driver.hpp"
#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/checks.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

using Forged = std::optional<VkResult>;
using Values = std::vector<std::int32_t>;
using Steps = std::vector<std::function<void()>>;

// Two staging chunks.
constexpr std::int64_t kCount = 4096;
constexpr std::int64_t kBytes = 4 * kCount;

constexpr const char* kTwice = R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { int x[]; };
layout(binding = 1) writeonly buffer Y { int y[]; };
void main() { y[gl_GlobalInvocationID.x] = 2 * x[gl_GlobalInvocationID.x]; })";

Values plus(Values values, std::int32_t amount) {
  for (std::int32_t& value : values) value += amount;
  return values;
}

// Not `REQUIRE` on the spot, which would catch the errors of its operands.
void require_equal(const Values& actual, const Values& expected) {
  const bool right = actual == expected;
  REQUIRE(right);
}

// Other errors pass, but the index must never go unreported.
void require_bad_index(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::OutOfRange) return;
    throw;
  }
  FAIL("an index out of range was not reported");
}

// A program in steps, each of which can be tried again. Most change `buffer` by what it holds, so a write
// that is lost or repeated shows in the values. `expected` follows once a step has succeeded.
struct Sample {
  explicit Sample(const Device& opened) : device(opened), stream(opened) {
    std::iota(expected.begin(), expected.end(), 0);
    for (const Steps& part : {buffer_steps(), stream_steps(), index_steps(), last_steps()})
      steps.insert(steps.end(), part.begin(), part.end());
  }

  [[nodiscard]] Tensor view() const { return buffer.view(int32, {kCount}); }
  void add(std::int32_t amount) { expected = plus(expected, amount); }

  Steps buffer_steps() {
    return {[this] { profiler.emplace(device); },
            [this] { dispatches = device.stats().dispatches; },
            [this] { buffer = Buffer::allocate(kBytes, {.device = device}); },
            [this] { visible = Buffer::allocate(kBytes, {.device = device, .host_visible = true}); },
            [this] { buffer.write(std::as_bytes(std::span(expected))); },
            [this] { event = eval_into(view() + 1, buffer), add(1); },
            [this] { early = view() + 100, expected_early = plus(expected, 100); },
            [this] {
              buffer.copy_from(buffer, {4});
              std::ranges::copy(std::span(expected).subspan(1), expected.begin());
            },
            [this] { event.wait(); },
            [this] { visible.fill(std::int32_t{7}); },
            [this] { mapping = visible.map(); },
            [this] { mapping.bytes()[4] = std::byte{9}; },
            [this] { mapping.unmap(); },
            [this] { buffer.copy_from(visible, {0, 8}, 8), expected[2] = 7, expected[3] = 9; },
            [this] { mapping = buffer.map(MapMode::ReadWrite, {0, 4}); },
            [this] { mapping.bytes()[1] ^= std::byte{1}, expected[0] ^= 256; },
            [this] { mapping.unmap(); }};
  }

  // Each goes to another queue than the one before.
  Steps stream_steps() {
    const auto add_number = [this](std::span<const Tensor> numbers) {
      eval_into(view() + numbers[0], buffer);
      return std::vector<Tensor>{};
    };
    return {[this, add_number] { sequence = Sequence::record(add_number, {0}, {.device = device}); },
            [this] { sequence.replay({10}), add(10); },
            [this] {
              const StreamScope scope(stream);
              sequence.replay({20}), add(20);
            },
            [this] { event = buffer.read_async(std::as_writable_bytes(std::span(read))); },
            [this] { expected_read = expected; },
            [this] {
              const StreamScope scope(stream);
              eval_into(view() + 30, buffer), add(30);
            },
            [this] { event.wait(), require_equal(read, expected_read); },
            [this] { twice = CustomKernel::from_glsl(kTwice); },
            [this] {
              eval_into((*twice)({view()}, {{{kCount}, int32}})[0], buffer);
              for (std::int32_t& value : expected) value *= 2;
            },
            [this] { stream.synchronize(); }};
  }

  Steps index_steps() {
    return {
        [this] { picked = take(early, asarray({5, 2}, device)); },
        [this] { event = read_async(picked, std::as_writable_bytes(std::span(read).first(2))); },
        [this] { event.wait(), require_equal({read[0], read[1]}, {expected_early[5], expected_early[2]}); },
        [this] { picked = take(early, asarray({5, 9999}, device)); },
        [this] { event = eval_async({picked}); },
        [this] { require_bad_index([this] { event.wait(); }); }};
  }

  Steps last_steps() {
    return {[this] { buffer.read(std::as_writable_bytes(std::span(read))), require_equal(read, expected); },
            [this] { require_equal(early.to_vector<std::int32_t>(), expected_early); },
            [this] {
              const Profile profile = profiler->stop();
              const auto timed = std::ranges::count_if(profile.events, [](const ProfileEvent& each) {
                return each.phase == Phase::Execution && each.label != "copy" && each.label != "fill";
              });
              const bool all = std::cmp_equal(timed, device.stats().dispatches - dispatches);
              REQUIRE((all || timed == 0));  // a queue need not have timestamps
            }};
  }

  Device device;
  vkfuse::Stream stream;
  std::optional<Profiler> profiler;
  std::optional<CustomKernel> twice;
  vkfuse::Buffer buffer;
  vkfuse::Buffer visible;
  Mapping mapping;
  Sequence sequence;
  Event event;
  Tensor early;
  Tensor picked;
  Values read = Values(kCount);
  Values expected = Values(kCount);
  Values expected_early;
  Values expected_read;
  std::uint64_t dispatches = 0;
  Steps steps;
};

// Runs every step, and again if it runs out of memory.
void run_with_retries(const Sample& sample, const std::function<void()>& after_error) {
  for (std::size_t step = 0; step < sample.steps.size(); ++step) {
    CAPTURE(step);
    while (const std::optional<ErrorCode> code = failure_of(sample.steps[step])) {
      REQUIRE(code == ErrorCode::OutOfMemory);
      after_error();
    }
  }
}

// Calls `use` with a new device, of which nothing may be left afterwards.
void with_device(const std::function<void(FaultyDriver&, const Device&)>& use) {
  FaultyDriver driver;
  {
    const Device device = driver.open_busy(2);
    use(driver, device);
    CHECK(device.stats().live_bytes == 0);
  }
  for (const auto& leak : driver.alive) FAIL(leak.second << " left of the kind " << leak.first);
}

// Runs `attempt` for one turn after another, until one is never reached. To save compiling, they share a
// device that has run the sample before. Gives the calls that were failed.
std::set<std::string> for_each_turn(const std::function<void(FaultyDriver&, Sample&, Turn&)>& attempt) {
  std::set<std::string> failed;
  with_device([&](FaultyDriver& driver, const Device& device) {
    for (int number = -1;; ++number) {
      CAPTURE(number);
      Turn turn{.number = number};
      {
        Sample sample(device);
        const absl::Cleanup mend = [&] { driver.forge = nullptr; };
        attempt(driver, sample, turn);
      }
      device.trim();
      REQUIRE(device.stats().live_bytes == 0);
      if (number >= 0 && turn.first.empty()) return;
      failed.insert(turn.first);
    }
  });
  return failed;
}

TEST_CASE("memory that runs out at any call loses no write to a buffer and repeats none",
          "[vulkan][faults]") {
  const std::set<std::string> failed = for_each_turn([](FaultyDriver& driver, Sample& sample, Turn& turn) {
    driver.forge = [&](std::string_view call) {
      return turn.reached_by(call) ? Forged(VK_ERROR_OUT_OF_HOST_MEMORY) : std::nullopt;
    };
    run_with_retries(sample, [&] {
      REQUIRE((driver.forge != nullptr));  // one shortage, one error
      driver.forge = nullptr;
    });
  });
  for (const char* call : {"vkAllocateMemory", "vkQueueSubmit", "vkWaitSemaphores"})
    CHECK(failed.contains(call));
}

TEST_CASE("memory that is short for one call fails no buffer or replay or event", "[vulkan][faults]") {
  for_each_turn([](FaultyDriver& driver, Sample& sample, Turn& turn) {
    driver.forge = [&](std::string_view call) {
      return turn.first.empty() && turn.reached_by(call) ? Forged(VK_ERROR_OUT_OF_DEVICE_MEMORY)
                                                         : std::nullopt;
    };
    run_with_retries(sample, [&] { FAIL_CHECK(turn.first << " was not tried again"); });
  });
}

// A used device has its pipelines, its second queue and its query pools. Here each call that makes something
// runs out of memory, one further after each error.
TEST_CASE("a new device that runs out of memory again and again loses no write", "[vulkan][faults]") {
  std::set<std::string> failed;
  with_device([&](FaultyDriver& driver, const Device& device) {
    Turn turn;
    driver.forge = [&](std::string_view call) {
      const bool makes = call.starts_with("vkCreate") || call == "vkAllocateCommandBuffers";
      return makes && turn.reached_by(call) ? Forged(VK_ERROR_OUT_OF_HOST_MEMORY) : std::nullopt;
    };
    const absl::Cleanup mend = [&] { driver.forge = nullptr; };
    Sample sample(device);
    for (const auto& step : sample.steps) {
      for (turn = {}; const std::optional<ErrorCode> code = failure_of(step);
           turn = {.number = turn.number + 1}) {
        REQUIRE((code == ErrorCode::OutOfMemory && !turn.first.empty()));
        failed.insert(turn.first);
      }
    }
  });
  for (const char* call : {"vkCreateSemaphore", "vkCreateComputePipelines"}) CHECK(failed.contains(call));
}

void check_everything_is_lost(Sample& sample) {
  CHECK_FAILS(sample.stream.synchronize(), DeviceLost, "lost");
  CHECK_FAILS(synchronize_async(sample.device), DeviceLost, "lost");
  CHECK_FAILS(vkfuse::Buffer::allocate(4, {.device = sample.device}), DeviceLost, "lost");
  sample.mapping = {};
  if (sample.buffer == vkfuse::Buffer()) return;
  const std::span bytes = std::as_writable_bytes(std::span(sample.read));
  CHECK_FAILS(sample.buffer.read(bytes), DeviceLost, "lost");
  CHECK_FAILS(sample.buffer.read_async(bytes), DeviceLost, "lost");
  CHECK_FAILS(sample.buffer.write(bytes), DeviceLost, "lost");
  CHECK_FAILS(sample.buffer.clear(), DeviceLost, "lost");
  CHECK_FAILS(sample.buffer.map(), DeviceLost, "lost");
  CHECK_FAILS(eval_into(sample.view() + 1, sample.buffer), DeviceLost, "lost");
}

// Each turn takes a new device, so only every other is tried, with one kind of loss.
TEST_CASE("a device that is lost gives no wrong value from a buffer or an event", "[vulkan][faults]") {
  constexpr std::array kLosses = {Loss::SaysSoOnce, Loss::CounterStops, Loss::CounterJumps};
  int errors = 0;
  bool reached = true;
  for (int number = 0; reached; number += 2) {
    CAPTURE(number);
    Turn turn{.number = number};
    with_device([&](FaultyDriver& driver, const Device& device) {
      Sample sample(device);
      lose_device_at(driver, turn, kLosses[number % kLosses.size()]);
      for (const auto& step : sample.steps) {
        const std::optional<ErrorCode> code = failure_of(step);
        if (!code) continue;
        REQUIRE(code == ErrorCode::DeviceLost);
        ++errors;
        check_everything_is_lost(sample);
        return;
      }
    });
    reached = !turn.first.empty();
  }
  CHECK(errors >= 10);
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
