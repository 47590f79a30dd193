// A program that never reads levels off: in device memory, heap, plans and kernels.

#include <malloc.h>

#include "runtime/runtime.hpp"
#include "runtime/value.hpp"
#include "tests/runtime/loops.hpp"

namespace vkfuse::test {
namespace {

struct Level {
  explicit Level(const Device& device)
      : stats(device.stats()), plans(detail::Access::runtime(device).plans().size()) {
    const struct mallinfo2 info = mallinfo2();
    heap_bytes = info.uordblks + info.hblkhd;
  }

  Stats stats;
  std::size_t plans;
  std::size_t heap_bytes = 0;
};

/// Compares the end of a loop with its middle. Returns the number of turns.
std::int64_t check_levels_off(const Loop& loop, LoopState& state, std::uint64_t operations,
                              std::size_t heap_slack) {
  const Device device = state.x.device();
  std::int64_t turns = run_loop(loop, state, operations / 2);
  const Level middle(device);
  turns = run_loop(loop, state, operations / 2, turns);
  const Level end(device);
  CHECK(end.stats.plan_hits >= middle.stats.plan_hits + (operations / 2 / detail::Window::kCapacity));
  CHECK(end.stats.plan_misses == middle.stats.plan_misses);
  CHECK(end.plans <= 32);
  CHECK(end.stats.compiles == middle.stats.compiles);
  CHECK(end.stats.peak_bytes == middle.stats.peak_bytes);
  CHECK(end.stats.device_allocations == middle.stats.device_allocations);
  CHECK(end.heap_bytes <= middle.heap_bytes + heap_slack);
  return turns;
}

void check_on_device(const Loop& loop, std::uint64_t operations) {
  CAPTURE(loop);
  LoopState state(16, Device::open({.cache_dir = ""}));
  // The driver's command buffers are on the heap too, and how full they are depends on timing.
  const std::int64_t turns = check_levels_off(loop, state, operations, 16 << 20);
  LoopState expected(16, reference_device());
  for (std::int64_t turn = 0; turn < turns; ++turn) loop.turn(expected, turn);
  CHECK_THAT(state.x, Matches(expected.x));
}

TEST_CASE("a million operations with no read level off", "[host][runtime][endurance]") {
  const Loop loop = GENERATE(from_range(kLoops));
  CAPTURE(loop);
  LoopState state(16, null_device());
  check_levels_off(loop, state, 1'000'000, 256 << 10);
}

TEST_CASE("a loop with no read stops compiling, and gives the right values", "[runtime][endurance]") {
  check_on_device(GENERATE(from_range(kLoops)), 20'000);
}

TEST_CASE("a million operations on the device", "[.][long][runtime][endurance]") {
  check_on_device(GENERATE(from_range(kLoops)), 1'000'000);
}

TEST_CASE("a loop that never repeats fills the plan store, and no more", "[host][runtime][endurance]") {
  const Device device = null_device();
  Tensor x = zeros({1 << 20}, {.device = device});
  std::int64_t position = 0;
  const auto run = [&](int turns) {
    for (int turn = 0; turn < turns; ++turn) {
      setitem(x, {position++}, 1);
      eval({x});
    }
    return Level(device);
  };
  const Level middle = run(3000);
  const Level end = run(3000);
  CHECK(end.stats.plan_misses > middle.stats.plan_misses);
  CHECK(end.plans == middle.plans);
  CHECK(end.stats.peak_bytes == middle.stats.peak_bytes);
  CHECK(end.heap_bytes <= middle.heap_bytes + (256 << 10));
}

}  // namespace
}  // namespace vkfuse::test
