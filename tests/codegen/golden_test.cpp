// The GLSL of a few kernels, so that a change to the generator shows in review. `./dev golden` updates it.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "codegen/shader.hpp"
#include "codegen/spirv.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::test {
namespace {

void check_golden(const std::string& stem, const std::function<Tensor(const Device&)>& program) {
  const std::map<std::string, std::string> golden = {
#include "tests/golden_files.inc"
  };
  for (const Emulate emulate : {Emulate::None, Emulate::Gpu}) {
    const std::string name = stem + (emulate == Emulate::Gpu ? "_gpu" : "_cpu");
    const Device device = null_device({.fusion = true, .emulate = emulate});
    const std::string glsl = generate_shader(plan_of(program(device)).kernels.at(0), limits_of(device)).glsl;
    INFO(name << " differs from its golden file; if that is intended, run ./dev golden");
    CHECK_NOTHROW(detail::compile_glsl(glsl));
    if (const char* folder = std::getenv("VKFUSE_UPDATE_GOLDEN")) {  // NOLINT(concurrency-mt-unsafe)
      std::ofstream(std::filesystem::path(folder) / (name + ".glsl")) << glsl;
    } else {
      CHECK(glsl == (golden.contains(name) ? golden.at(name) : ""));
    }
  }
}

TEST_CASE("golden GLSL of a Map with a broadcast and a narrow result", "[host][golden]") {
  check_golden("bias",
               [](const Device& device) { return ramp({10, 12}, device) * 2 + ramp({12}, device) > 0; });
}

TEST_CASE("golden GLSL of a Row with two passes", "[host][golden]") {
  check_golden("center", [](const Device& device) {
    const Tensor x = ramp({10, 200}, device);
    return x - sum(x, {1}, {.keepdims = true});
  });
}

TEST_CASE("golden GLSL of a long sum", "[host][golden]") {
  check_golden("sum", [](const Device& device) { return sum(ramp({60000}, device)); });
}

}  // namespace
}  // namespace vkfuse::test
