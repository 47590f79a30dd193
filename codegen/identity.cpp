// A field that is left out here gives wrong answers. So each structure is taken apart whole, and a new field
// stops the build.

#include "codegen/identity.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "ir/custom.hpp"

namespace vkfuse::detail {
namespace {

class Identity {
 public:
  Identity() { numbers.reserve(512); }

  template <class... Values>
  void add(Values... values) {
    numbers.insert(numbers.end(), {static_cast<std::int64_t>(values)...});
  }
  template <class List>
  void add_list(const List& list) {
    add(std::size(list));
    for (const auto& value : list) numbers.push_back(static_cast<std::int64_t>(value));
  }

  void add_schedule(const Schedule& schedule) {
    const auto& [group_size, large, generic, unroll, together, tile_stride, tile_columns, tile_width, team,
                 across, kept_vectors, block, tile_rows, tile_depth, cooperative, deep] = schedule;
    add(group_size, large, generic, unroll, together, tile_stride, tile_columns, tile_width, team, across,
        kept_vectors, block, tile_rows, tile_depth, cooperative, deep[0], deep[1]);
  }

  std::vector<std::int64_t> numbers;
};

}  // namespace

absl::InlinedVector<int, 8> scalars_of(const Kernel& kernel) {
  absl::InlinedVector<int, 8> scalars;
  for (const Instruction& instruction : kernel.instructions) {
    if (instruction.kind == Instruction::Kind::Scalar && std::ranges::count(scalars, instruction.source) == 0)
      scalars.push_back(instruction.source);
  }
  return scalars;
}

std::vector<std::int64_t> identity_of(const Kernel& kernel, std::span<const Reach> reaches) {
  const auto& [skeleton, rows, columns, span, first_column, shape, attributes, depth, indices, row, column,
               across, along, bindings, instructions, stores, programs, schedule, origin, bytes_moved, work] =
      kernel;
  Identity identity;
  identity.add(skeleton, rows, columns, span, first_column, depth, row, column, across, along, bytes_moved,
               work, bindings.size(), instructions.size(), stores.size(), programs.size());
  identity.add_list(shape);
  identity.add_list(attributes);
  identity.add_list(origin);
  identity.add_schedule(schedule);
  indices.append_contents(identity.numbers);
  for (const auto& [buffer, bytes, read, written] : bindings) {
    identity.add(reaches.empty() ? Reach::Usual : reaches[buffer], bytes, read, written);
  }
  const auto scalars = scalars_of(kernel);
  for (const auto& [kind, dtype, op, speculative, operands, source, index, bound] : instructions) {
    const auto own_source =
        kind == Instruction::Kind::Scalar ? std::ranges::find(scalars, source) - scalars.begin() : source;
    identity.add(kind, dtype, op, speculative, own_source, index, bound);
    identity.add_list(operands);
  }
  // `operation` and the value of `base` say where the store lies in its plan.
  for (const auto& [binding, value, index, per_column, base, condition, maximum, operation] : stores) {
    identity.add(binding, value, index, per_column, base >= 0, condition, maximum);
  }
  for (const auto& program : programs) identity.add_list(program->id);
  return std::move(identity.numbers);
}

}  // namespace vkfuse::detail
