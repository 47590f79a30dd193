#include "fusion/schedule.hpp"

#include <algorithm>
#include <cstdlib>

#include "ir/passes.hpp"

namespace vkfuse::detail {
namespace {

using AtomKind = IndexPool::Atom::Kind;

// Below this many elements a kernel runs for less time than any variant of it takes to compile.
constexpr std::int64_t kLargeElements = std::int64_t{1} << 18;
// From this many on, a variant for the size soon pays for its compilation.
constexpr std::int64_t kHugeElements = std::int64_t{1} << 24;
constexpr std::int64_t kShortRow = 512;
// Kernels longer than this are not copied several times over, by tiling or by keeping rows.
constexpr std::int64_t kMaxCopiedInstructions = 48;
// The cost of all the copies that unrolling makes of a kernel, in additions.
constexpr std::int64_t kMaxCopiedCost = 512;

// The most copies of the kernel's instructions, a power of two up to `most`, that are worth compiling.
int affordable_copies(const Kernel& kernel, int most) {
  const std::int64_t cost = kernel.work / (kernel.rows * kernel.span);
  while (most > 1 && most * cost > kMaxCopiedCost) most /= 2;
  return most;
}

// A short axis may be a sequence, whose length differs from call to call. Only round lengths get variants.
bool may_vary(std::int64_t length, std::int64_t elements) {
  return length <= kShortRow && elements < kHugeElements;
}

bool is_narrow(const Instruction& instruction) { return info(instruction.dtype).bytes < 4; }

bool stores_narrow(const Kernel& kernel) {
  return std::ranges::any_of(kernel.stores,
                             [&](const Store& store) { return is_narrow(kernel.instructions[store.value]); });
}

// Four narrow elements share a word, so they are best kept together.
bool moves_narrow(const Kernel& kernel) {
  return stores_narrow(kernel) ||
         std::ranges::any_of(kernel.instructions, [](const Instruction& instruction) {
           return instruction.kind == Instruction::Kind::Load && is_narrow(instruction);
         });
}

bool depends_on_order(const Kernel& kernel) {
  return std::ranges::any_of(kernel.instructions, [](const Instruction& instruction) {
    return (instruction.op == Op::Sum || instruction.op == Op::Prod) &&
           info(instruction.dtype).kind == kFloat;
  });
}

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
  if (!schedule.large) return schedule;
  if (limits.cpu) schedule.unroll = affordable_copies(kernel, 4);
  const bool whole_runs = limits.runs && kernel.rows % (std::int64_t{limits.subgroup_size} * kLanes) == 0;
  if (whole_runs && !moves_narrow(kernel)) schedule.together = 2;
  if (std::ssize(kernel.instructions) > kMaxCopiedInstructions) return schedule;

  const bool narrow = stores_narrow(kernel);
  for (const Instruction& instruction : kernel.instructions) {
    if (instruction.kind != Instruction::Kind::Load) continue;
    const std::int64_t stride = transposed_stride(kernel.indices, instruction.index);
    if (stride == 0 || kernel.rows % stride != 0 || (narrow && stride % kLanes != 0)) continue;
    schedule.tile_stride = stride;
    // On a GPU, 32 neighbouring invocations cover 128-byte lines of the result and 64 bytes of the operand. A
    // CPU's cache holds few lines that lie a power of two apart, so there a subgroup uses up whole lines at
    // once.
    const bool runs = limits.runs && !narrow && stride % (std::int64_t{2} * limits.subgroup_size) == 0;
    schedule.tile_columns = runs ? 2 : kLanes;
    schedule.unroll = runs ? std::max(affordable_copies(kernel, 8), 2) : kLanes;
    schedule.tile_width = runs ? 64 : (limits.cpu ? 4 : 8);
    schedule.group_size = runs ? std::min(limits.max_group_size, 512) : 128;
    break;
  }
  return schedule;
}

Schedule row_schedule(const Kernel& kernel, const DeviceLimits& limits) {
  Schedule schedule = kernel.schedule;
  if (moves_narrow(kernel) && !depends_on_order(kernel)) schedule.together = kLanes;
  const std::int64_t elements = kernel.rows * kernel.span;
  const bool varies = !schedule.across && may_vary(kernel.span, elements);
  schedule.generic = varies && kernel.span % 32 != 0;
  schedule.large = elements >= kLargeElements && (!varies || kernel.span % 128 == 0);
  if (!schedule.large) return schedule;
  // lavapipe makes all of a turn's loads before it adds any, so more copies would spill them.
  if (schedule.block != 0)
    schedule.unroll = affordable_copies(kernel, limits.cpu && !schedule.across ? 8 : 4);
  if (schedule.block != 0 || std::ssize(kernel.instructions) > kMaxCopiedInstructions) return schedule;

  // A CPU spills to its stack, which is still cheaper than loading again. A GPU must not spill.
  const std::int64_t room = limits.cpu ? 128 : 16;
  const std::int64_t run = vectors_per_invocation(kernel.span, schedule);
  const std::int64_t vectors = run <= 2 ? run : round_up(run, 4);
  const std::int64_t values = std::ranges::count_if(place(kernel).instructions, &Placement::reused);
  if (values > 0 && values * vectors <= room) schedule.kept_vectors = static_cast<int>(vectors);
  return schedule;
}

bool steps_by_one(const Kernel& kernel, const Instruction& load, int variable) {
  return std::ranges::any_of(kernel.indices.sum(load.index).terms, [&](const IndexPool::Term& term) {
    const IndexPool::Atom* atom = &kernel.indices.atom(term.first);
    if (atom->kind == AtomKind::Remainder) atom = kernel.indices.lone_atom(atom->dividend);
    return term.second == 1 && atom != nullptr && atom->kind == AtomKind::Variable &&
           atom->variable == variable;
  });
}

// Whether the loads that vary along the columns and along `variable` are contiguous along the columns.
bool runs_along_columns(const Kernel& kernel, int variable) {
  return std::ranges::any_of(kernel.instructions, [&](const Instruction& load) {
    return load.kind == Instruction::Kind::Load && kernel.indices.uses(load.index, variable) &&
           steps_by_one(kernel, load, kColumnVariable);
  });
}

// The candidates. On a GPU a group computes 64 × 64, 128 × 64, 64 × 128 or 32 × 32 results.
struct Tile {
  int group_size;
  int rows;   // for each invocation
  int width;  // invocations side by side
};
constexpr std::array<Tile, DeviceLimits::Tuning::kCandidates> kGpuTiles = {
    {{128, 8, 16}, {256, 8, 16}, {256, 8, 32}, {64, 4, 8}}};
constexpr std::array<int, DeviceLimits::Tuning::kCandidates> kCpuTileRows = {8, 4, 6, 16};

Schedule contract_schedule(const Kernel& kernel, const DeviceLimits& limits) {
  Schedule schedule;
  const auto product = std::ranges::find(kernel.instructions, Op::MatMul, &Instruction::op);
  const bool wide = info(product->dtype).bytes == 8;
  schedule.deep = {runs_along_columns(kernel, kRowVariable), runs_along_columns(kernel, kWidthVariable)};
  if (!limits.cpu) {
    const auto is_odd = [&](std::int64_t length) {
      return length % 32 != 0 && may_vary(length, element_count(kernel.shape));
    };
    schedule.generic = is_odd(kernel.columns) || is_odd(kernel.shape[2]);
    using Cooperative = DeviceLimits::CooperativeMatrix;
    schedule.cooperative = !kernel.attributes.empty();
    Tile tile = kGpuTiles.at(limits.tuning.contract);
    if (wide || tile.group_size > limits.max_group_size) tile = kGpuTiles[0];
    if (schedule.cooperative) {
      constexpr int kWidth = Cooperative::kTileColumns / kLanes;
      tile = {Cooperative::kGroupSize, Cooperative::kTileRows * kWidth / Cooperative::kGroupSize, kWidth};
    }
    schedule.group_size = tile.group_size;
    schedule.tile_rows = tile.rows;
    schedule.tile_width = tile.width;
    schedule.tile_depth = wide ? 8 : Cooperative::kTileDepth;
    return schedule;
  }
  schedule.group_size = std::max(limits.subgroup_size, 4);
  schedule.tile_width = schedule.group_size;
  schedule.together = limits.runs ? 1 : kLanes;
  schedule.tile_rows = kCpuTileRows.at(limits.tuning.contract);
  schedule.unroll = kernel.columns >= 8 ? 8 : 1;
  // Sixteen columns from one address for each row save up to a tenth of the time, and double that of
  // compiling. The second operand decides, since the first is often a sequence.
  schedule.large = limits.runs && schedule.deep[0] && kernel.span >= 512 && kernel.shape[2] >= 512;
  if (schedule.large) schedule.unroll = 16;
  return schedule;
}

// The team fixes the order of the sums, so it follows from shapes and the device alone.
Schedule attention_schedule(const Kernel& kernel, const DeviceLimits& limits) {
  Schedule schedule;
  const std::int64_t longest = std::max(kernel.depth, kernel.shape[2]);
  const int on_gpu = kernel.rows == 1 || longest > 256 ? 32 : (longest > 64 ? 16 : 8);
  schedule.team = std::clamp(limits.subgroup_size, kSmallestAttentionTeam, limits.cpu ? 16 : on_gpu);
  schedule.together = limits.runs ? 1 : kLanes;

  // A query and its result stay in registers. Four share each load of a key, if there is room for them.
  const auto attention = std::ranges::find(kernel.instructions, Op::Attention, &Instruction::op);
  const std::int64_t words =
      (vectors_per_invocation(kernel.depth, schedule) + vectors_per_invocation(kernel.shape[2], schedule)) *
      info(attention->dtype).bytes;
  schedule.tile_rows = kernel.rows > 1 && words <= (limits.cpu ? 64 : 16) ? kLanes : 1;
  schedule.group_size = limits.cpu || kernel.rows == 1 ? schedule.team : 64;
  return schedule;
}

std::int64_t attention_work(const Kernel& kernel) {
  constexpr std::int64_t kSoftmaxCost = 64;
  const Schedule& schedule = kernel.schedule;
  const std::int64_t vector = std::int64_t{schedule.team} * kLanes;
  const std::int64_t products = round_up(kernel.depth, vector) + round_up(kernel.shape[2], vector);
  const std::int64_t scores = kernel.shape[0] * round_up(kernel.columns, schedule.team) *
                              round_up(kernel.rows, schedule.group_size / schedule.team * schedule.tile_rows);
  return kernel.work + (scores * (products + (products * kLanes / schedule.tile_rows) + kSoftmaxCost));
}

}  // namespace

Schedule choose_schedule(const Kernel& kernel, const DeviceLimits& limits) {
  switch (kernel.skeleton) {
    case Skeleton::Map: return map_schedule(kernel, limits);
    case Skeleton::Row: return row_schedule(kernel, limits);
    case Skeleton::Contract: return contract_schedule(kernel, limits);
    case Skeleton::Attention: return attention_schedule(kernel, limits);
    case Skeleton::Custom: return kernel.schedule;
    case Skeleton::Scan:
    case Skeleton::Sort: break;
  }
  return {.group_size = 64};
}

std::int64_t scheduled_work(const Kernel& kernel) {
  if (kernel.skeleton == Skeleton::Attention) return attention_work(kernel);
  if (kernel.skeleton != Skeleton::Contract) return kernel.work;
  const Schedule& schedule = kernel.schedule;
  const std::int64_t results =
      kernel.shape[0] * round_up(kernel.shape[2], schedule.tile_width * kLanes) *
      round_up(kernel.rows, schedule.group_size / schedule.tile_width * schedule.tile_rows);
  const std::int64_t products = results * round_up(kernel.span, std::max(schedule.tile_depth, 1));
  return kernel.work + products - (element_count(kernel.shape) * kernel.span);
}

}  // namespace vkfuse::detail
