// Ten times the size, or ten times the length, costs ten times as much. Every run here has to plan.

#include "bench/heap_counter.hpp"
#include "tests/runtime/loops.hpp"

namespace vkfuse::test {
namespace {

struct Cost {
  Stats stats;
  std::uint64_t heap_allocations;
};

Cost cost_of(const Loop& loop, std::int64_t rows, int turns, Emulate emulate) {
  const Device device = null_device({.emulate = emulate});
  LoopState state(rows, device);
  const Stats before = device.stats();
  const std::uint64_t allocations = bench::heap_allocations();
  for (int turn = 0; turn < turns; ++turn) loop.turn(state, turn);
  eval({state.x});
  Cost cost = {device.stats(), bench::heap_allocations() - allocations};
  cost.stats.bytes_moved -= before.bytes_moved;
  cost.stats.dispatches -= before.dispatches;
  REQUIRE(cost.stats.plan_misses > before.plan_misses);
  return cost;
}

TEST_CASE("work and memory grow linearly with the size of tensors", "[host][runtime][scaling]") {
  const Loop loop = GENERATE(from_range(kLoops));
  const Emulate emulate = GENERATE(Emulate::None, Emulate::Gpu);
  const std::int64_t rows = GENERATE(10'000, 100'000);
  CAPTURE(loop, emulate, rows);
  const Cost small = cost_of(loop, rows, 4, emulate);
  const Cost large = cost_of(loop, 10 * rows, 4, emulate);
  CHECK(large.stats.bytes_moved <= (loop.sorts ? 12 : 11) * small.stats.bytes_moved);
  CHECK(large.stats.peak_bytes <= 11 * small.stats.peak_bytes);
  CHECK(large.stats.dispatches <= 2 * small.stats.dispatches);
  CHECK(large.heap_allocations <= 2 * small.heap_allocations);
}

TEST_CASE("work grows linearly with the length of a program, and memory not at all",
          "[host][runtime][scaling]") {
  const Loop loop = GENERATE(from_range(kLoops));
  const int turns = GENERATE(30, 300);  // within one window, and past it
  CAPTURE(loop, turns);
  const Cost brief = cost_of(loop, 1000, turns, Emulate::None);
  const Cost lengthy = cost_of(loop, 1000, 10 * turns, Emulate::None);
  CHECK(lengthy.stats.bytes_moved <= 12 * brief.stats.bytes_moved);
  // Each cut between windows adds a few kernels, and the brief program may have no cut.
  CHECK(lengthy.stats.dispatches <= 12 * (brief.stats.dispatches + 3));
  CHECK(lengthy.heap_allocations <= 12 * brief.heap_allocations);
  CHECK(lengthy.stats.peak_bytes <= 2 * brief.stats.peak_bytes);
}

}  // namespace
}  // namespace vkfuse::test
