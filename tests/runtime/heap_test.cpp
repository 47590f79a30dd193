#include "bench/heap_counter.hpp"
#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

TEST_CASE("plan hits allocate nothing on the heap", "[host][runtime]") {
  const Device device = null_device();
  const Tensor weights = ramp({16, 64}, device);
  Tensor x = ramp({16, 64}, device);
  const auto turn = [&] {
    x = tanh(x * weights + 0.5);
    eval({x});
    const Tensor turned = matrix_transpose(slice(x, {{2, 10}}));
    eval({turned - mean(turned, {0}, {.keepdims = true})});
    device.synchronize();
  };
  const std::uint64_t cold = bench::heap_allocations();
  for (int warm_up = 0; warm_up < 3; ++warm_up) turn();
  const std::uint64_t warm = bench::heap_allocations();
  for (int round = 0; round < 100; ++round) turn();
  const std::uint64_t after = bench::heap_allocations();
  CHECK(warm > cold);
  CHECK(after == warm);
}

}  // namespace
}  // namespace vkfuse::test
