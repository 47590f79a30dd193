// One limit at a time, which `Emulate::Minimal` cannot show: it lowers them all.

#include "tests/support/lowered.hpp"

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

using detail::vulkan::Capabilities;

// A kernel of each skeleton, in whole numbers so that every order of a sum gives the same.
std::vector<Tensor> every_skeleton(Inputs& in) {
  const auto small = [&](const Shape& shape) { return astype(in.tensor(shape, uint8) & 3, float32); };
  const Tensor x = small({37, 301});
  Tensor many = x;
  for (int k = 0; k < 5; ++k) many = many + (small({301}) * in.integer());
  return {many,
          x - max(x, {1}, {.keepdims = true}),
          sum(x, {0}),
          matmul(x, small({301, 41})),
          cumulative_sum(x, 1),
          sort(in.tensor({3, 301}, int32))};
}

void check_with(const std::function<void(Capabilities&)>& lower) {
  check_against_reference(every_skeleton, {}, lowered_device(lower));
}

TEST_CASE("right with four bindings", "[lowered]") {
  check_with([](Capabilities& c) { c.limits.max_bindings = 4; });
}

TEST_CASE("right with every kernel's parameters in a buffer", "[lowered]") {
  check_with([](Capabilities& c) { c.limits.max_push_constant_bytes = 0; });
}

TEST_CASE("right with groups of at most 128 invocations", "[lowered]") {
  check_with([](Capabilities& c) { c.limits.max_group_size = 128; });
}

TEST_CASE("right with at most 23 groups in a dispatch", "[lowered]") {
  check_with([](Capabilities& c) { c.limits.max_groups = 23; });
}

TEST_CASE("right with every kernel split for its time", "[lowered]") {
  const Device device = lowered_device([](Capabilities& c) { c.limits.max_work = 20000; });
  check_against_reference(every_skeleton, {}, device);
  CHECK(device.stats().dispatches > 2 * device.stats().kernels);
}

TEST_CASE("right with some tensors larger than a binding", "[lowered]") {
  const Device device = lowered_device([](Capabilities& c) {
    c.limits.max_binding_bytes = 4096;
    c.limits.runs = false;  // or all would go by address
  });
  if (limits_of(device).device_addresses) {
    check_against_reference(every_skeleton, {}, device);
  } else {
    CHECK_FAILS(ramp({1025}, device), Unsupported, "4.0 KiB");
  }
}

TEST_CASE("right without device addresses", "[lowered]") {
  check_with([](Capabilities& c) { c.limits.device_addresses = false; });
}

TEST_CASE("right without subgroup operations", "[lowered]") {
  check_with([](Capabilities& c) { c.limits.subgroup_size = 1; });
}

TEST_CASE("right without 64-bit integers", "[lowered]") {
  check_with([](Capabilities& c) { c.limits.int64 = false; });
}

TEST_CASE("right with mapped memory that is not coherent", "[lowered]") {
  check_with([](Capabilities& c) { c.trust_coherence = false; });
}

TEST_CASE("a tensor over a lowered largest size is refused", "[lowered]") {
  const Device device = lowered_device([](Capabilities& c) { c.limits.max_tensor_bytes = 4096; });
  const Tensor x = asarray(std::vector<float>(1024, 1), device);
  CHECK(sum(x).item<float>() == 1024);
  CHECK_FAILS(concat({x, x}) + 1, Unsupported, "4.0 KiB");
}

}  // namespace
}  // namespace vkfuse::test
