#include "fusion/schedule.hpp"

#include <algorithm>
#include <cstdlib>

#include "ir/passes.hpp"

namespace vkfuse::detail {
namespace {

using AtomKind = IndexPool::Atom::Kind;

// Below this many elements a kernel runs for less time than any variant of it takes to compile.
constexpr std::int64_t kLargeElements = std::int64_t{1} << 18;
// Kernels longer than this are not copied several times over, by tiling or by keeping rows.
constexpr std::int64_t kMaxCopiedInstructions = 48;

// If `index` jumps along the innermost axis and steps by one along an outer axis: that axis's stride.
std::int64_t transposed_stride(const IndexPool& pool, Index index) {
  constexpr std::int64_t kFar = 16;  // elements in a cache line
  std::int64_t stride = 0;
  bool jumps = false;
  for (const auto& [id, coefficient] : pool.sum(index).terms) {
    const IndexPool::Atom* atom = &pool.atom(id);
    if (atom->kind == AtomKind::Remainder) atom = pool.lone_atom(atom->dividend);
    if (atom == nullptr) continue;
    if (atom->kind == AtomKind::Variable) jumps |= std::abs(coefficient) >= kFar;
    if (atom->kind == AtomKind::Quotient && std::abs(coefficient) == 1) stride = atom->divisor;
  }
  return jumps && stride >= kFar ? stride : 0;
}

Schedule map_schedule(const Kernel& kernel, const DeviceLimits& limits) {
  Schedule schedule;
  schedule.group_size = limits.max_group_size >= 256 ? 256 : 128;
  schedule.large = kernel.rows >= kLargeElements;
  if (!schedule.large || std::ssize(kernel.instructions) > kMaxCopiedInstructions) return schedule;

  const bool narrow = std::ranges::any_of(kernel.stores, [&](const Store& store) {
    return info(kernel.instructions[store.value].dtype).bytes < 4;
  });
  for (const Instruction& instruction : kernel.instructions) {
    if (instruction.kind != Instruction::Kind::Load) continue;
    const std::int64_t stride = transposed_stride(kernel.indices, instruction.index);
    if (stride == 0 || kernel.rows % stride != 0 || (narrow && stride % kLanes != 0)) continue;
    schedule.tile_stride = stride;
    // A CPU's cache holds few lines that lie a power of two apart, so its tiles are narrow and tall. On a
    // GPU, 32 neighbouring invocations cover whole 128-byte lines of the result and 64 bytes of the operand.
    schedule.tile_width = limits.cpu ? 2 : 8;
    schedule.group_size = limits.cpu ? 64 : 128;
    break;
  }
  return schedule;
}

Schedule row_schedule(const Kernel& kernel, const DeviceLimits& limits) {
  Schedule schedule = kernel.schedule;
  schedule.large = kernel.rows * kernel.span >= kLargeElements;
  if (!schedule.large || schedule.blocked || std::ssize(kernel.instructions) > kMaxCopiedInstructions)
    return schedule;

  // A CPU spills to its stack, which is still cheaper than loading again. A GPU must not spill.
  const std::int64_t room = limits.cpu ? 128 : 16;
  const std::int64_t run = vectors_per_invocation(kernel.span, schedule);
  const std::int64_t vectors = run <= 2 ? run : round_up(run, 4);
  const std::int64_t values = std::ranges::count_if(place(kernel).instructions, &Placement::reused);
  if (values > 0 && values * vectors <= room) schedule.kept_vectors = static_cast<int>(vectors);
  return schedule;
}

}  // namespace

Schedule choose_schedule(const Kernel& kernel, const DeviceLimits& limits) {
  return kernel.skeleton == Skeleton::Map ? map_schedule(kernel, limits) : row_schedule(kernel, limits);
}

}  // namespace vkfuse::detail
