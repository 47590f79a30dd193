#include "codegen/exchange.hpp"

namespace vkfuse::detail {
namespace {

struct Route {
  std::string difference;  // the bits in which the two invocations' numbers differ
  bool in_subgroup;
  bool uniform;  // the difference is the same for all
};

Lanes exchange(Emitter& emitter, const Lanes& own, const Route& route) {
  Writer& out = emitter.out;
  if (info(own.dtype).bytes == 8) {  // in halves: shuffling 64-bit integers is a feature of its own
    const std::string bits = name(out, {to_bits(own), uint64, own.wide}).text;
    const auto half = [&](const char* shift) {
      const Lanes part{cat(glsl_type(uint32, own.wide), "(", bits, shift, ")"), uint32, own.wide};
      return cat(glsl_type(uint64, own.wide), "(", exchange(emitter, part, route).text, ")");
    };
    const std::string low = half("");
    return name(out, from_bits(own.dtype, cat(low, " | ", half(" >> 32u"), " << 32u"), own.wide));
  }
  if (route.in_subgroup) {
    out.require("GL_KHR_shader_subgroup_shuffle");
    const std::string call = route.uniform
                                 ? cat("subgroupShuffleXor(", own.text, ", ")
                                 : cat("subgroupShuffle(", own.text, ", gl_SubgroupInvocationID ^ ");
    return name(out, {cat(call, route.difference, ")"), own.dtype, own.wide});
  }
  const std::string type = glsl_type(own.dtype, own.wide);
  const std::string slots = cat("exchange_", type);
  out.declare(cat("shared ", type, " ", slots, "[", emitter.kernel->schedule.group_size, "];"));
  const Lanes other{out.fresh_name("v"), own.dtype, own.wide};
  out.line(slots, "[gl_LocalInvocationIndex] = ", own.text, ";");
  out.line("barrier();");
  out.line(type, " ", other.text, " = ", slots, "[gl_LocalInvocationIndex ^ ", route.difference, "];");
  out.line("barrier();");
  return other;
}

}  // namespace

Lanes from_partner(Emitter& emitter, const Lanes& own, int distance) {
  return exchange(emitter, own, {cat(distance, "u"), distance < emitter.limits->subgroup_size, true});
}

Lanes from_teammate(Emitter& emitter, const Lanes& own, const std::string& difference) {
  return exchange(emitter, own,
                  {difference, emitter.kernel->schedule.team <= emitter.limits->subgroup_size, false});
}

}  // namespace vkfuse::detail
