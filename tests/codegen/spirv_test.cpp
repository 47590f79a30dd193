#include "codegen/spirv.hpp"

#include <string>
#include <thread>
#include <vector>

#include "ir/text.hpp"
#include "tests/support/catch.hpp"

namespace vkfuse::detail {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string storing(const std::string& value, const std::string& layout = "std430") {
  return cat(
      "#version 450\n#extension GL_EXT_scalar_block_layout : enable\nlayout(local_size_x = 1) in;\nlayout(",
      layout, ", binding = 0) buffer B { uint head; uvec4 tail[]; };\nvoid main() { head = ", value, "; }\n");
}

TEST_CASE("GLSL compiles to SPIR-V 1.5 and disassembles", "[host][spirv]") {
  const Spirv spirv = compile_glsl(storing("42u"));
  CHECK(spirv.at(0) == 0x07230203);
  CHECK(spirv.at(1) == 0x00010500);
  CHECK_THAT(disassemble(spirv),
             ContainsSubstring("OpEntryPoint GLCompute") && ContainsSubstring("%uint 42"));
  CHECK_THAT(compiler_version(), ContainsSubstring("glslang 1"));
}

TEST_CASE("a compile error quotes the compiler and the source", "[host][spirv]") {
  CHECK_THROWS_WITH(compile_glsl(storing("missing")),
                    ContainsSubstring("'missing' : undeclared identifier") && ContainsSubstring("void main"));
}

TEST_CASE("SPIR-V that Vulkan forbids is refused", "[host][spirv]") {
  // glslang accepts this layout, but it needs a feature that we do not enable.
  CHECK_THROWS_WITH(compile_glsl(storing("1u", "scalar")), ContainsSubstring("SPIR-V is invalid"));
  CHECK_THROWS_WITH(disassemble(Spirv{1, 2, 3, 4, 5}), ContainsSubstring("cannot disassemble"));
}

TEST_CASE("threads that compile at once get the same SPIR-V as one alone", "[host][spirv]") {
  std::vector<Spirv> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      threads.emplace_back([&results, i] { results[i] = compile_glsl(storing(cat(i, "u"))); });
    }
  }
  for (std::size_t i = 0; i < results.size(); ++i) CHECK(results[i] == compile_glsl(storing(cat(i, "u"))));
}

}  // namespace
}  // namespace vkfuse::detail
