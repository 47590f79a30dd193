#include "backends/vulkan/mover.hpp"

#include <algorithm>
#include <array>

#include "ir/text.hpp"

namespace vkfuse::detail::vulkan {
namespace {

constexpr int kGroupSize = 64;
// Within every device's limits on groups and on descriptors.
constexpr std::int64_t kBytesInDispatch = std::int64_t{8} << 20;

// An invocation writes one word of the target, whose bytes may come from two of the source.
constexpr const char* kKernel = R"(
layout(push_constant) uniform Parameters { int from; int to; int size; uint filling; };
layout(binding = COPIES) buffer Target { uint target[]; };

#if COPIES
layout(binding = 0) readonly buffer Source { uint source[]; };
uint source_word(int byte) { return source[clamp(byte, from, from + size - 1) >> 2]; }
uint bits_at(int byte) {
  int shift = 8 * (byte & 3);
  uint low = source_word(byte & ~3) >> shift;
  return shift == 0 ? low : low | source_word((byte & ~3) + 4) << (32 - shift);
}
#else
uint bits_at(int byte) { return filling; }
#endif

void main() {
  int word = (to >> 2) + int(gl_GlobalInvocationID.x);
  int done = 4 * word - to;
  if (done >= size) return;
  uint mask = (~0u << 8 * max(-done, 0)) & (~0u >> 8 * max(done + 4 - size, 0));
  uint kept = mask == ~0u ? 0u : target[word] & ~mask;
  target[word] = kept | (bits_at(from + done) & mask);
}
)";

Shader mover_shader(bool copies) {
  Shader shader;
  shader.glsl = cat("#version 450\n#define COPIES ", copies ? 1 : 0, "\nlayout(local_size_x = ", kGroupSize,
                    ") in;", kKernel);
  shader.descriptors.resize(copies ? 2 : 1);
  shader.parameters.resize(4);
  return shader;
}

bool allows(const Region& region, VkBufferUsageFlags usage) { return (region.buffer->usage & usage) != 0; }

Region piece_of(Region region, std::int64_t done) {
  region.offset += done;
  region.size = std::min(region.size - done, kBytesInDispatch);
  return region;
}

}  // namespace

Serial Mover::copy(const Region& source, const Region& target, std::size_t queue) {
  if (!allows(source, VK_BUFFER_USAGE_TRANSFER_SRC_BIT) ||
      !allows(target, VK_BUFFER_USAGE_TRANSFER_DST_BIT)) {
    return run_kernel(&source, target, 0);
  }
  return queues_.transfer(queue, source, target, [&](CommandList& list) { list.copy(source, target); });
}

Serial Mover::fill(const Region& target, std::uint32_t word) {
  if (!allows(target, VK_BUFFER_USAGE_TRANSFER_DST_BIT)) return run_kernel(nullptr, target, word);
  return queues_.transfer(0, {}, target, [&](CommandList& list) { list.fill(target, word); });
}

// Without a source, it fills with `word`.
Serial Mover::run_kernel(const Region* source, const Region& target, std::uint32_t word) {
  const std::shared_ptr<const Pipeline> pipeline = pipelines_.get(mover_shader(source != nullptr));
  const auto lead = [&](const Region& region) {
    return static_cast<std::uint32_t>(region.offset % device_.capabilities().binding_alignment);
  };
  Serial last = 0;
  for (std::int64_t done = 0; done < target.size; done += kBytesInDispatch) {
    const Region from = source != nullptr ? piece_of(*source, done) : Region{};
    const Region to = piece_of(target, done);
    const std::array regions = {from, to};
    const std::array words = {lead(from), lead(to), static_cast<std::uint32_t>(to.size), word};
    const std::int64_t groups = ceil_div((to.offset % kWordBytes) + to.size, kWordBytes * kGroupSize);
    last = queues_.transfer(0, from, to, [&](CommandList& list) {
      list.dispatch(pipeline, std::span(regions).last(source != nullptr ? 2 : 1), words,
                    static_cast<std::uint32_t>(groups));
    });
  }
  return last;
}

}  // namespace vkfuse::detail::vulkan
