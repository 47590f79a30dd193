#include "bench/workloads.hpp"

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

TEST_CASE("each benchmark workload stays within its dispatch bound, and is planned once", "[host]") {
  for (const bench::Workload& workload : bench::workloads()) {
    INFO(workload.name);
    const Device device = null_device({.fusion = true, .emulate = Emulate::None});
    std::vector<Tensor> inputs = bench::zero_inputs(workload, device);

    for (int round = 0; round < 3; ++round) {
      const Stats before = device.stats();
      eval(workload.run(inputs));
      const Stats after = device.stats();
      CHECK(after.dispatches > before.dispatches);
      CHECK(after.dispatches - before.dispatches <= workload.max_dispatches);
      if (workload.in_place) CHECK(after.buffer_allocations == before.buffer_allocations);
      if (round > 0) CHECK(after.plan_misses == before.plan_misses);
    }
  }
}

}  // namespace
}  // namespace vkfuse::test
