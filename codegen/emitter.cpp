#include "codegen/emitter.hpp"

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

using Spread = Indexing::Spread;

bool Emitter::launch(std::int64_t count) {
  const std::int64_t height = ceil_div(count, limits->max_groups);
  const std::int64_t width = ceil_div(count, height);
  ensure(height <= limits->max_groups, "the groups fit a grid");
  shader.groups = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  out.line("uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;");
  return width * height != count;
}

Index Emitter::invocation(std::int64_t count, std::int64_t step) {
  const int group_size = kernel->schedule.group_size;
  const bool spare_groups = launch(ceil_div(count, group_size));
  const bool exact = kernel->schedule.large && !spare_groups && count % group_size == 0;
  const auto guard = [&](const std::string& number) {
    if (!exact) out.line("if (", number, " >= ", parameters.size("count", count), ") return;");
  };

  if (!Buffers::loads_runs(*limits)) {
    out.line("uint id = group * ", group_size, "u + gl_LocalInvocationIndex;");
    guard("id");
    return indexing.variable("id", loose(count), step, Spread::Other);
  }
  const int lanes = limits->subgroup_size;
  out.require("GL_KHR_shader_subgroup_basic");
  out.line("uint subgroup = group",
           group_size == lanes ? "" : cat(" * ", group_size / lanes, "u + gl_SubgroupID"), ";");
  out.line("uint lane = gl_SubgroupInvocationID;");
  guard(cat("subgroup * ", lanes, "u + lane"));
  const Index first =
      indexing.variable("subgroup", loose(ceil_div(count, lanes)), step * lanes, Spread::Uniform);
  return indexing.pool().add(first, indexing.variable("lane", lanes, step, Spread::Lane));
}

}  // namespace vkfuse::detail
