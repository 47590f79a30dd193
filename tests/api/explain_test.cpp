#include <sstream>

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

using Catch::Matchers::ContainsSubstring;

Tensor centered(const Device& device) {
  const Tensor x = ramp({64, 64}, device);
  return x - sum(exp(x), {1});
}

TEST_CASE("explain shows kernels, bytes and cuts, and runs nothing", "[host][api]") {
  const Device device = null_device({.emulate = Emulate::None});
  const Tensor y = centered(device);
  CHECK(explain({y}) ==
        "3 operations in 2 kernels on null: 48.5 KiB moved, 1 new buffer\n"
        "kernel 0: Row over 64 rows of 64, 8 of 8 invocations to a row\n"
        "  operations: exp, sum\n"
        "  moves 16.2 KiB through 2 buffers\n"
        "kernel 1: Map over 4096 elements, in groups of 256\n"
        "  operations: subtract\n"
        "  moves 32.2 KiB through 2 buffers, 1 overwritten in place\n"
        "  cut after %1 = sum float32[64] in kernel 0: the reduction is read outside its own row\n");
  CHECK(device.stats().kernels == 0);
  CHECK(device.stats().plan_misses == 0);

  eval({y});
  CHECK(device.stats().bytes_moved == (3 * 16384) + (2 * 256));
  CHECK_THAT(explain({y}), ContainsSubstring("nothing to run"));
}

TEST_CASE("explain adds GLSL and SPIR-V on request", "[host][api]") {
  const Tensor y = centered(null_device());
  CHECK_THAT(explain({y}, {.glsl = true}),
             ContainsSubstring("// Row: exp, sum") && !ContainsSubstring("OpEntryPoint"));
  CHECK_THAT(explain({y}, {.spirv = true}),
             ContainsSubstring("OpEntryPoint GLCompute") && !ContainsSubstring("void main"));
}

TEST_CASE("the stages' fingerprints are the same in every process", "[host][api]") {
  std::istringstream lines(explain({centered(null_device({.emulate = Emulate::None}))}, {.stages = true}));
  std::string headings;
  for (std::string line; std::getline(lines, line);) {
    // The golden files pin the GLSL.
    if (line.starts_with("stage ") && !line.starts_with("stage GLSL")) headings += line + "\n";
  }
  CHECK(headings ==
        "stage trace, fingerprint 02aa51208bdf88d8\n"
        "stage graph, fingerprint da324cf567208e1f\n"
        "stage tasks, fingerprint 468ad5f666c28d45\n"
        "stage partition, fingerprint 636b1d6f0939b7d3\n"
        "stage plan, fingerprint cc113b1fae294516\n");
}

}  // namespace
}  // namespace vkfuse::test
