#include "ir/passes.hpp"

#include <algorithm>

namespace vkfuse::detail {
namespace {

void need(const Kernel& kernel, std::vector<Placement>& placements, int id, int pass) {
  Placement& placement = placements[id];
  if (!placement.per_column) return;
  if (placement.first_pass >= 0) {
    placement.reused |= placement.first_pass < pass;
    return;
  }
  placement.first_pass = pass;
  for (const int operand : kernel.instructions[id].operands) need(kernel, placements, operand, pass);
}

}  // namespace

Passes place(const Kernel& kernel) {
  Passes passes;
  std::vector<Placement>& placements = passes.instructions;
  placements.reserve(kernel.instructions.size());
  for (const Instruction& instruction : kernel.instructions) {
    Placement placement;
    placement.per_column =
        instruction.has_index() && (kernel.indices.uses(instruction.index, kColumnVariable) ||
                                    kernel.indices.uses(instruction.index, kDepthVariable));
    for (const int operand : instruction.operands) {
      placement.phase = std::max(placement.phase, placements[operand].phase);
      placement.per_column |= placements[operand].per_column;
    }
    if (instruction.kind == Instruction::Kind::Reduce) placement = {.phase = placement.phase + 1};
    passes.count = std::max(passes.count, placement.phase);
    placements.push_back(placement);
  }

  for (const Store& store : kernel.stores) {
    if (!store.per_column) continue;
    passes.count = std::max(passes.count, placements[store.value].phase + 1);
    passes.storing = passes.count - 1;
  }

  for (int pass = 0; pass < passes.count; ++pass) {
    for (std::size_t id = 0; id < placements.size(); ++id) {
      const Instruction& instruction = kernel.instructions[id];
      if (instruction.kind != Instruction::Kind::Reduce || placements[id].phase != pass + 1) continue;
      for (const int operand : instruction.operands) need(kernel, placements, operand, pass);
    }
  }
  for (const Store& store : kernel.stores) {
    if (store.per_column) need(kernel, placements, store.value, passes.storing);
  }
  return passes;
}

}  // namespace vkfuse::detail
