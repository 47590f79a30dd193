#include "codegen/emitter.hpp"

#include <algorithm>

namespace vkfuse::detail {

using Spread = Indexing::Spread;

void Emitter::launch(std::int64_t count) {
  const std::int64_t affordable = limits->max_work / std::max<std::int64_t>(ceil_div(kernel->work, count), 1);
  shader.groups = count;
  shader.dispatches = ceil_div(count, std::clamp<std::int64_t>(affordable, 1, limits->max_groups));
  shader.first_group = parameters.next_word();
  out.line("uint group = ", parameters.size("first_group", 0), " + gl_WorkGroupID.x;");
}

void Emitter::open_unrolled_loop(const char* counter, int count) {
  out.require("GL_EXT_control_flow_attributes");
  out.open("[[unroll]] for (uint ", counter, " = 0u; ", counter, " < ", count, "u; ++", counter, ")");
}

void Emitter::for_each_item(const Items& items, absl::FunctionRef<void(Index)> emit) {
  const auto [count, each, step, lane_step] = items;
  // Items are dealt out in runs, one to each lane of a subgroup, where that pays. Otherwise a run is one
  // item.
  const int lanes = limits->runs ? limits->subgroup_size : 1;
  const std::int64_t per_group = std::int64_t{kernel->schedule.group_size} * each;
  launch(ceil_div(count, per_group));
  const bool exact = kernel->schedule.large && count % per_group == 0;
  const int takers = kernel->schedule.group_size / lanes;
  const char* name = lanes > 1 ? "run" : "item";

  std::string number = "group";
  if (takers > 1)
    append(number, " * ", takers, "u + ", lanes > 1 ? "gl_SubgroupID" : "gl_LocalInvocationIndex");
  if (each > 1) {
    open_unrolled_loop("copy", each);
    number = cat("(", number, ") * ", each, "u + copy");
  }
  out.line("uint ", name, " = ", number, ";");
  if (!exact) {
    const std::string limit = parameters.size("count", count);
    out.open("if (", lanes > 1 ? cat("run * ", lanes, "u + gl_SubgroupInvocationID") : name, " < ", limit,
             ")");
    if (lanes > 1) out.line("run = min(run, ", parameters.size("last_run", (count - 1) / lanes), ");");
  }

  const Index first = indexing.variable(name, loose(ceil_div(count, lanes)), std::int64_t{step} * lanes,
                                        lanes > 1 ? Spread::Uniform : Spread::Other);
  emit(lanes > 1 ? indexing.pool().add(first, lane(lane_step)) : first);
  if (!exact) out.close();
  if (each > 1) out.close();
}

Lanes Emitter::start_of(Op reduction, DType dtype) {
  if (reduction != Op::Sum || info(dtype).kind != kFloat) return identity(reduction, dtype);
  // Some drivers drop the addition of a literal zero, which is what turns a sum of -0 into +0.
  return from_bits(dtype, cat(glsl_type(bits_type(dtype), false), "(", parameters.size("zero", 0), ")"),
                   false);
}

Index Emitter::lane(std::int64_t step) {
  out.require("GL_KHR_shader_subgroup_basic");
  return indexing.variable("gl_SubgroupInvocationID", limits->subgroup_size, step, Spread::Lane);
}

}  // namespace vkfuse::detail
