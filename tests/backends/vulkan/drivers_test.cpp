// Faults of particular drivers, which the backend must work around.

#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

TEST_CASE("lavapipe with subgroups of 16 is given no 64-bit word to join", "[drivers]") {
  namespace rig = detail::vulkan::test;
  if (!rig::child_role()) {
    rig::check_in_child("wide", {"LP_NATIVE_VECTOR_WIDTH=512"});
    return;
  }
  const Tensor x = asarray({1.0F, 2.0F, 3.0F, 4.0F}, test_device());
  CHECK_THAT(x + x, Matches(float32, {4}, {2, 4, 6, 8}));
}

TEST_CASE("a uint32 from 2^31 on is rounded once on its way to float32", "[drivers]") {
  // Without its top bit, each of the first two rounds to what is then a tie.
  const std::vector<std::uint32_t> words = {0xC0000081, 0xC000017F, 0xC0000080, 0xFFFFFFFF, 0x1000001, 0};
  CHECK_THAT(astype(asarray(words, test_device()), float32),
             Matches(float32, {6}, {0xC0000100, 0xC0000100, 0xC0000000, 0x1p32, 0x1000000, 0}));
}

}  // namespace
}  // namespace vkfuse::test
