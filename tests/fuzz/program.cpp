#include "tests/fuzz/program.hpp"

#include <array>

#include "absl/strings/str_join.h"
#include "ir/text.hpp"

namespace vkfuse::fuzz {

using detail::cat;

std::string describe(const Instruction& instruction) {
  constexpr std::array kScalars = {"", "bool", "natural", "negative", "real"};
  std::vector<std::string> arguments;
  arguments.reserve(instruction.operands.size() + 2);
  for (const Source& source : instruction.operands) {
    arguments.push_back(source.is_result() ? cat("v", source.id)
                                           : cat("<", kScalars[static_cast<std::size_t>(source.kind)], ">"));
  }
  if (!instruction.numbers.empty())
    arguments.push_back(cat("{", absl::StrJoin(instruction.numbers, ", "), "}"));
  if (instruction.keepdims) arguments.emplace_back("keepdims");
  std::string call = cat(instruction.operation, "(", absl::StrJoin(arguments, ", "), ")");
  if (!instruction.has_result()) return call;
  return cat("v", instruction.id, " = ", call, "  // ", instruction.dtype, instruction.shape);
}

std::string describe(const Program& program) {
  std::string text;
  for (const Instruction& instruction : program) detail::append(text, "  ", describe(instruction), "\n");
  return text;
}

}  // namespace vkfuse::fuzz
