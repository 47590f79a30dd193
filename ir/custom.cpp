#include "ir/custom.hpp"

#include <xxhash.h>

#include <algorithm>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

CustomProgram::Id id_of(std::span<const std::byte> bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {static_cast<std::int64_t>(hash.low64), static_cast<std::int64_t>(hash.high64)};
}

std::string to_hex(const CustomProgram::Id& id) {
  return absl::StrCat(absl::Hex(id[0], absl::kZeroPad16), absl::Hex(id[1], absl::kZeroPad16));
}

const CustomProgram& program_of(const Trace& trace, const OperationDescription& call) {
  const auto attributes = trace.attributes(call);
  ensure(attributes.size() == (call.op == Op::Launch ? 5 : 2), "a call has its attributes");
  const auto found = std::ranges::find(trace.programs, CustomProgram::Id{attributes[0], attributes[1]},
                                       [](const auto& program) { return program->id; });
  ensure(found != trace.programs.end(), "a trace has the programs that it calls");
  return **found;
}

std::vector<std::size_t> arguments_of(const Trace& trace, const OperationDescription& call) {
  std::vector<std::size_t> slots;
  for (Operand rest = call.operands[0]; rest.source() == Operand::Source::Result;
       rest = trace.operations[rest.slot()].operands[0]) {
    ensure(trace.operations[rest.slot()].op == Op::Argument, "a call takes a list of arguments");
    slots.push_back(rest.slot());
  }
  std::ranges::reverse(slots);
  return slots;
}

void verify_custom(const Trace& trace, std::size_t slot) {
  const OperationDescription& operation = trace.operations[slot];
  if (operation.op == Op::Argument || operation.op == Op::Launch) {
    ensure(trace.held[slot] == 0, "only a call's results are held");
  }
  if (operation.op == Op::Argument) {
    ensure(operation.attribute_count == 1, "an argument has a role");
  } else if (operation.op == Op::Output) {
    const Operand launch = operation.operands[0];
    ensure(operation.attribute_count == 1 && launch.source() == Operand::Source::Result &&
               trace.operations[launch.slot()].op == Op::Launch,
           "an output is a kernel's");
  } else {
    const CustomProgram& program = program_of(trace, operation);
    ensure(operation.op == Op::Function || arguments_of(trace, operation).size() ==
                                               program.buffers.size() + program.constant_words.size(),
           "a kernel has its arguments");
  }
}

}  // namespace vkfuse::detail
