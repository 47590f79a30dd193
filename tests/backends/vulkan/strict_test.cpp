// Each of the strict checks must be able to fail.

#include <array>
#include <string>
#include <utility>

#include "absl/strings/str_replace.h"
#include "backends/vulkan/buffer.hpp"
#include "backends/vulkan/range_allocator.hpp"
#include "codegen/spirv.hpp"
#include "ir/text.hpp"
#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/strict/guards.hpp"
#include "tests/support/strict/layer.hpp"
#include "tests/support/strict/shader_facts.hpp"
#include "vkfuse/log.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using vkfuse::test::BufferUse;
using vkfuse::test::Checks;
using vkfuse::test::kPoison;

/// Turns the checks on, and keeps what they report from failing the run. Outlives the rig.
class Findings {
 public:
  explicit Findings(Checks checks = Checks::All)
      : checks_(checks), previous_(set_log_callback([this](LogLevel level, std::string_view message) {
          if (level >= LogLevel::Warning) append(text_, message, "\n");
        })) {}
  Findings(const Findings&) = delete;
  Findings& operator=(const Findings&) = delete;
  ~Findings() { set_log_callback(previous_); }

  std::string take() { return std::exchange(text_, ""); }

 private:
  vkfuse::test::ScopedChecks checks_;
  std::string text_;
  LogCallback previous_;
};

/// `add_step`, by device addresses if the device has them and `wanted`.
Step add_step_by_address(const Rig& rig, std::int64_t count, bool wanted) {
  Step step = add_step(count);
  if (!wanted || !rig.backend->limits().device_addresses) return step;
  step.shader.glsl = R"(#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Words { uint at[]; };
layout(push_constant) uniform Parameters { uint count; uint scalar; Words source; Words target; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < count) target.at[i] = source.at[i] + scalar;
})";
  step.shader.descriptors.clear();
  step.shader.parameters.resize(6);
  step.shader.addresses = {{.word = 2, .source = 0}, {.word = 4, .source = 1}};
  return step;
}

const Range& range_of(const Held& buffer) { return static_cast<const Range&>(*buffer); }

TEST_CASE("a shader's accesses are followed to their buffers", "[host][strict]") {
  const auto facts = vkfuse::test::examine_shader(compile_glsl(R"(#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 32, local_size_y = 2) in;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(binding = 2) buffer Unused { uint unused[]; };
layout(buffer_reference) buffer Words { uint at[]; };
layout(push_constant) uniform Parameters { uvec2 source; uvec2 target; uint n; };
shared vec4 tile[10];
uint first(Words words) { return words.at[0]; }
void main() {
  tile[n] = vec4(a[n]);
  Words(target).at[a[0]] = first(Words(packUint2x32(source) + uint64_t(n) * 4u));
  atomicMax(b[0], 1u);
})"));
  const std::vector<BufferUse> expected = {{.place = 0, .read = true},
                                           {.place = 1, .read = true, .written = true},
                                           {.by_address = true, .place = 0, .read = true},
                                           {.by_address = true, .place = 8, .written = true}};
  CHECK((facts.buffers == expected));
  CHECK_FALSE(facts.lost_pointer);
  CHECK(facts.invocations == 64);
  CHECK(facts.shared_bytes == 160);
}

TEST_CASE("the hazard checker reports a dropped barrier", "[vulkan][strict]") {
  Findings findings;
  const Rig rig;
  const auto add = rig.prepare({add_step_by_address(rig, 64, GENERATE(false, true))});
  const Held a = rig.allocate(256);
  Held b = rig.allocate(256);
  const Held c = rig.allocate(256);
  const bool submit_between = GENERATE(false, true);
  // Nothing here may see the first dispatch finish, since then the second needs no barrier.
  const auto after_a_to_b = [&](const std::function<void()>& second) {
    rig.run(*add, a, b, 1);
    if (submit_between) rig.backend->submit();
    second();
    rig.backend->wait();
    return findings.take();
  };
  const auto read_after_write = [&] { rig.run(*add, b, c, 1); };
  CHECK(after_a_to_b(read_after_write).empty());

  const Intercept<&DeviceFunctions::vkCmdPipelineBarrier> dropped(
      rig, [](auto real, VkCommandBuffer commands, auto from, auto to, auto... rest) {
        if (to == VK_PIPELINE_STAGE_HOST_BIT) real(commands, from, to, rest...);
      });
  CHECK(after_a_to_b([&] { rig.run(*add, a, c, 1); }).empty());
  CHECK_THAT(after_a_to_b(read_after_write),
             ContainsSubstring(
                 "5 writes bytes 256 to 512, then dispatch 6 reads bytes 256 to 512, with no barrier"));
  CHECK_THAT(after_a_to_b([&] { rig.run(*add, c, a, 1); }),
             ContainsSubstring("7 reads bytes 0 to 256, then dispatch 8 writes"));
  CHECK_THAT(after_a_to_b([&] {
               b.reset();
               b = rig.allocate(256);  // the same memory
               rig.run(*add, c, b, 1);
             }),
             ContainsSubstring("9 writes bytes 256 to 512, then dispatch 10 writes"));
}

TEST_CASE("the hazard checker reports a dropped wait between queues", "[vulkan][strict]") {
  Findings findings(Checks::Hazards);
  const Rig rig;
  rig.device->queues = std::vector(2, rig.device->queues[0]);
  const auto add = rig.prepare({add_step(64)});
  const Held a = rig.allocate(256);
  const Held b = rig.allocate(256);
  const Held c = rig.allocate(256);
  // Or the second queue would have nothing to wait for, whenever the first is quick.
  bool hidden = false;
  const Intercept<&DeviceFunctions::vkGetSemaphoreCounterValue> progress(
      rig, [&](auto real, VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
        *value = 0;
        return hidden ? VK_SUCCESS : real(device, semaphore, value);
      });
  const auto after_a_to_b = [&](const Held& source, const Held& target) {
    hidden = true;
    rig.run(*add, a, b, 1);
    rig.backend->run_on(1, *add, std::array{source.get(), target.get()}, std::array{ScalarBits{1}});
    rig.backend->submit();
    hidden = false;
    rig.backend->wait();
    return findings.take();
  };
  CHECK(after_a_to_b(b, c).empty());
  CHECK(after_a_to_b(c, a).empty());
  CHECK(after_a_to_b(c, b).empty());

  const Intercept<&DeviceFunctions::vkQueueSubmit> dropped(
      rig, [](auto real, VkQueue queue, std::uint32_t count, const VkSubmitInfo* info, VkFence fence) {
        VkSubmitInfo without = *info;
        without.waitSemaphoreCount = 0;
        return real(queue, count, &without, fence);
      });
  CHECK_THAT(after_a_to_b(a, c), !ContainsSubstring("strict"));
  CHECK_THAT(after_a_to_b(b, c),
             ContainsSubstring("5 writes bytes 256 to 512, then on another queue dispatch 9 reads"));
  CHECK_THAT(after_a_to_b(c, a),
             ContainsSubstring("6 reads bytes 0 to 256, then on another queue dispatch 11 writes"));
  CHECK_THAT(after_a_to_b(c, b),
             ContainsSubstring("7 writes bytes 256 to 512, then on another queue dispatch 13 writes"));
}

TEST_CASE("the hazard checker reports a barrier that names the wrong stage", "[vulkan][strict]") {
  Findings findings;
  const Rig rig({.emulate = Emulate::Gpu});
  const Intercept<&DeviceFunctions::vkCmdPipelineBarrier> only_shaders(
      rig, [](auto real, VkCommandBuffer commands, auto /*from*/, auto... rest) {
        real(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, rest...);
      });
  const Held a = rig.upload(ramp(64));
  rig.add(a, a, 1);
  rig.backend->wait();
  CHECK_THAT(findings.take(), ContainsSubstring("copy 1 writes bytes 0 to 256, then dispatch 2 reads"));
}

TEST_CASE("the hazard checker reports a read with no barrier to the host", "[vulkan][strict]") {
  Findings findings;
  const Rig rig({.emulate = EVERY_EMULATION});
  const Held a = rig.upload(ramp(64));
  const Intercept<&DeviceFunctions::vkCmdPipelineBarrier> dropped(
      rig, [](auto real, VkCommandBuffer commands, auto from, auto to, auto... rest) {
        if (to != VK_PIPELINE_STAGE_HOST_BIT) real(commands, from, to, rest...);
      });
  rig.add(a, a, 1);
  static_cast<void>(rig.read(a));
  CHECK_THAT(findings.take(),
             ContainsSubstring("the host reads bytes 0 to 256, with no barrier to the host"));
}

TEST_CASE("the hazard checker reports the host's use of memory in flight", "[vulkan][strict]") {
  Findings findings;
  const Rig rig;
  const Held a = rig.upload(ramp(64));
  if (!is_mapped(a)) SKIP("tensors are not mapped");
  const Held b = rig.allocate(256);
  std::array<std::byte, 4> word{};
  const auto host_reads = [&](const Held& buffer) {
    read_mapped(*rig.device, *range_of(buffer).block, range_of(buffer).offset, word);
    return findings.take();
  };
  const auto host_writes = [&](const Held& buffer) {
    write_mapped(*rig.device, *range_of(buffer).block, range_of(buffer).offset, word);
    return findings.take();
  };
  rig.add(a, b, 1);
  rig.backend->submit();
  CHECK(host_reads(a).empty());
  CHECK_THAT(host_reads(b), ContainsSubstring("then the host reads bytes 256 to 260, with no wait"));
  CHECK_THAT(host_writes(a), ContainsSubstring("reads bytes 0 to 256, then the host writes"));
  rig.backend->wait();
  CHECK(host_reads(b).empty());
  CHECK(host_writes(a).empty());
}

TEST_CASE("a minimal device punishes a missing flush or invalidation", "[vulkan][strict]") {
  const Findings findings;
  const Rig rig({.emulate = Emulate::Minimal});
  const auto nothing = [](auto...) { return VK_SUCCESS; };
  CHECK(rig.read(rig.upload(ramp(64, 1))) == ramp(64, 1));
  {
    const Intercept<&DeviceFunctions::vkInvalidateMappedMemoryRanges> dropped(rig, nothing);
    CHECK(rig.read(rig.upload(ramp(64, 2))) == ramp(64, 1));
  }
  const Intercept<&DeviceFunctions::vkFlushMappedMemoryRanges> dropped(rig, nothing);
  CHECK(rig.read(rig.upload(ramp(64, 3))) == Words(64, kPoison));
}

TEST_CASE("fresh and recycled memory is poisoned", "[vulkan][strict]") {
  const Findings findings;
  const Rig rig({.emulate = EVERY_EMULATION});
  const Held a = rig.upload(ramp(64));
  Words half = ramp(32, 1);
  half.resize(64, kPoison);
  for (int owner = 0; owner < 2; ++owner) {
    const Held b = rig.allocate(256);
    rig.run(*rig.prepare({add_step(32)}), a, b, 1);
    CHECK(rig.read(b) == half);
    rig.add(a, b, 7);  // and is still queued when the next owner comes
  }
  CHECK(rig.read(rig.upload({5})) == Words{5, kPoison, kPoison, kPoison});
}

TEST_CASE("a write past the end of an output is reported", "[vulkan][strict]") {
  Findings findings;
  const Rig rig;
  const std::int64_t count = GENERATE(60, 64);  // into the padding, or into the next storage
  const Held a = rig.upload(ramp(128));
  const Held b = rig.allocate(4 * count);
  const Held neighbour = rig.upload(ramp(64));
  Step step = add_step_by_address(rig, count, GENERATE(false, true));
  rig.run(*rig.prepare({step}), a, b, 1);
  rig.backend->wait();
  CHECK(findings.take().empty());

  step.shader.parameters[0] += 1;
  step.shader.groups += 1;
  rig.run(*rig.prepare({step}), a, b, 1);
  rig.backend->wait();
  CHECK_THAT(findings.take(), ContainsSubstring(cat("wrote byte ", range_of(b).offset + (4 * count), ",")));
}

TEST_CASE("a shader is held to a lowered limit", "[vulkan][strict]") {
  Findings findings;
  const Rig rig({.emulate = Emulate::Minimal});
  Step step = add_step(64);
  absl::StrReplaceAll({{"local_size_x = 64", "local_size_x = 64, local_size_y = 4"}}, &step.shader.glsl);
  static_cast<void>(rig.prepare({step}));
  CHECK_THAT(findings.take(), ContainsSubstring("a group has 256 invocations"));
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
