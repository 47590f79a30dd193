#include "ir/kernel.hpp"

#include <algorithm>
#include <array>

#include "ir/custom.hpp"
#include "ir/diagnostics.hpp"
#include "ir/passes.hpp"

namespace vkfuse::detail {
namespace {

using InstructionKind = Instruction::Kind;

// Whether the first and the last element of the kernel's loops find `index` inside a binding.
bool ends_inside(const Kernel& kernel, Index index, int binding, DType dtype) {
  const Range range = kernel.indices.range(index);
  if (range.min >= 0 && range.max < kernel.bindings[binding].bytes / info(dtype).bytes) return true;
  IndexPool numbers;
  for (const std::int64_t end : {0, 1}) {
    const auto end_of = [&](std::int64_t extent) { return numbers.constant(end * (extent - 1)); };
    Coordinates ends = {end_of(kernel.rows), end_of(kernel.columns)};
    if (has_matrices(kernel.skeleton))
      ends.insert(ends.end(), {end_of(kernel.shape[2]), end_of(kernel.shape[0]), end_of(kernel.depth)});
    const Index at = Substitution(kernel.indices, numbers, ends)(
        index, [&](const IndexPool::Lookup&, std::int64_t extent) { return end_of(extent); });
    const std::int64_t element = numbers.range(at).min;
    if (element < 0 || element * info(dtype).bytes >= kernel.bindings[binding].bytes) return false;
  }
  return true;
}

std::string describe(const Kernel& kernel, const Instruction& instruction) {
  const auto index = [&] { return kernel.indices.describe(instruction.index); };
  switch (instruction.kind) {
    case InstructionKind::Scalar: return cat("scalar", instruction.source);
    case InstructionKind::Zero: return "0";
    case InstructionKind::Position: return index();
    case InstructionKind::Inside: return cat("0 <= ", index(), " < ", instruction.bound);
    case InstructionKind::Load:
      return cat("binding", instruction.source, "[", index(), "]", instruction.speculative ? "?" : "");
    case InstructionKind::Apply:
    case InstructionKind::Reduce: break;
  }
  std::string text(info(instruction.op).name);
  if (instruction.op == Op::Function) append(text, " \"", kernel.programs[instruction.source]->name, "\"");
  for (const int operand : instruction.operands) append(text, " $", operand);
  return text;
}

}  // namespace

std::string_view skeleton_name(Skeleton skeleton) {
  constexpr std::array<std::string_view, 7> kNames = {"Map",  "Row",  "Contract", "Attention",
                                                      "Scan", "Sort", "Custom"};
  return kNames[static_cast<std::size_t>(skeleton)];
}

std::int64_t vectors_per_invocation(std::int64_t span, const Schedule& schedule) {
  return ceil_div(span, std::int64_t{schedule.team} * (schedule.across ? 1 : kLanes));
}

void verify(const Kernel& kernel) {
  const bool columns = kernel.skeleton == Skeleton::Row || has_matrices(kernel.skeleton);
  ensure(
      kernel.rows > 0 && kernel.span > 0 && kernel.span <= kernel.columns && (columns || kernel.columns == 1),
      "a kernel has work, and only a skeleton that reduces has columns");
  for (int id = 0; id < std::ssize(kernel.instructions); ++id) {
    const Instruction& instruction = kernel.instructions[id];
    for (const int operand : instruction.operands) ensure(operand < id, "operands precede their use");
    ensure(kernel.skeleton != Skeleton::Map || instruction.kind != InstructionKind::Reduce,
           "a Map does not reduce");
    if (instruction.kind == InstructionKind::Apply) {
      ensure(instruction.op == Op::Function || std::ssize(instruction.operands) == info(instruction.op).arity,
             "an operation has its operands");
    } else if (instruction.kind == InstructionKind::Load) {
      ensure(instruction.source < std::ssize(kernel.bindings) && kernel.bindings[instruction.source].read,
             "a load has a readable binding");
      ensure(instruction.speculative ||
                 ends_inside(kernel, instruction.index, instruction.source, instruction.dtype),
             "a load stays inside its buffer");
    }
  }

  ensure(!kernel.stores.empty(), "a kernel stores something");
  const std::vector<Placement> placed = place(kernel).instructions;
  for (const Store& store : kernel.stores) {
    ensure(store.binding < std::ssize(kernel.bindings) && kernel.bindings[store.binding].written,
           "a store has a writable binding");
    ensure(store.per_column || !placed[store.value].per_column,
           "a value stored once a row is the same along it");
    ensure(ends_inside(kernel, store.index, store.binding, kernel.instructions[store.value].dtype),
           "a store stays inside its buffer");
    for (const Instruction& load : kernel.instructions) {
      ensure(load.kind != InstructionKind::Load || load.source != store.binding || load.index == store.index,
             "a buffer is overwritten only where it was just read");
    }
  }
}

std::string describe_loops(const Kernel& kernel) {
  const Schedule& schedule = kernel.schedule;
  std::string text;
  if (kernel.skeleton == Skeleton::Map) {
    text = cat("Map over ", kernel.rows, " elements, in groups of ", schedule.group_size);
    if (schedule.tile_stride != 0) text += ", tiled";
  } else if (kernel.skeleton == Skeleton::Contract) {
    text = cat("Contract over ", kernel.shape, " sums of ", kernel.span, ", in groups of ",
               schedule.group_size, ", ", schedule.tile_rows, " vectors each");
    if (schedule.tile_depth != 0) text += ", through shared memory";
    if (schedule.cooperative) text += ", as cooperative matrices";
  } else if (kernel.skeleton == Skeleton::Attention) {
    text = cat("Attention over ", kernel.shape, " with ", kernel.columns, " keys of ", kernel.depth, ", ",
               schedule.team, " of ", schedule.group_size, " invocations to ",
               schedule.tile_rows == 1 ? "a query" : "four queries");
  } else if (kernel.skeleton == Skeleton::Custom) {
    text = cat("Custom \"", kernel.programs[0]->name, "\" in ", kernel.shape, " groups of ",
               schedule.group_size);
  } else if (kernel.skeleton != Skeleton::Row) {
    text = cat(skeleton_name(kernel.skeleton), " over ", kernel.shape, ", in runs of ", kernel.attributes[1]);
  } else {
    text = cat("Row over ", kernel.rows, " rows of ", kernel.span, ", ", schedule.team, " of ",
               schedule.group_size, " invocations to ", schedule.across ? "four rows" : "a row");
    if (schedule.kept_vectors != 0)
      append(text, ", keeping ", schedule.kept_vectors, " vectors in registers");
    if (schedule.block != 0) append(text, ", in blocks of ", schedule.block);
  }
  if (schedule.unroll != 1) append(text, ", unrolled ", schedule.unroll, " times");
  return text;
}

std::string describe_origin(const Kernel& kernel) {
  std::array<int, kOps.size()> counts{};
  for (const Op op : kernel.origin) ++counts[static_cast<std::size_t>(op)];
  std::string text;
  for (const Op op : kernel.origin) {
    const int count = std::exchange(counts[static_cast<std::size_t>(op)], 0);
    if (count == 0) continue;
    append(text, text.empty() ? "" : ", ", info(op).name);
    if (count > 1) append(text, " (", count, ")");
    if (op != Op::Function) continue;
    for (const auto& program : kernel.programs) append(text, " '", program->name, "'");
  }
  return text;
}

std::string describe(const Kernel& kernel) {
  std::string text = cat("  ", describe_loops(kernel), "\n");
  if (kernel.span != kernel.columns) {
    append(text, "  columns from ", kernel.indices.describe(kernel.first_column), " below ", kernel.columns,
           "\n");
  }
  for (std::size_t id = 0; id < kernel.bindings.size(); ++id) {
    const Binding& binding = kernel.bindings[id];
    append(text, "  binding", id, " = buffer ", binding.buffer, binding.read ? ", read" : "",
           binding.written ? ", written\n" : "\n");
  }
  text += kernel.indices.describe_atoms();
  for (std::size_t id = 0; id < kernel.instructions.size(); ++id) {
    const Instruction& instruction = kernel.instructions[id];
    append(text, "  $", id, ": ", instruction.dtype, " = ", describe(kernel, instruction), "\n");
  }
  for (const Store& store : kernel.stores) {
    append(text, "  binding", store.binding, "[", kernel.indices.describe(store.index),
           store.maximum ? "] max= $" : "] = $", store.value,
           store.condition >= 0 ? cat(" if $", store.condition) : "", "\n");
  }
  return text;
}

}  // namespace vkfuse::detail
