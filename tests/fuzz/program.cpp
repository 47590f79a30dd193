#include "tests/fuzz/program.hpp"

#include <array>

#include "absl/strings/str_join.h"
#include "ir/text.hpp"

namespace vkfuse::fuzz {
namespace {

using detail::cat;

std::string describe(const Source& source) {
  constexpr std::array kScalars = {"", "", "<bool>", "<natural>", "<negative>", "<real>"};
  if (source.kind == Source::Kind::Literal) return cat(source.id);
  return source.is_result() ? cat("v", source.id) : kScalars[static_cast<std::size_t>(source.kind)];
}

std::string describe(const Subscript& subscript) {
  if (const auto* index = std::get_if<std::int64_t>(&subscript)) return cat(*index);
  if (const auto* slice = std::get_if<Slice>(&subscript)) {
    const auto end = [](std::optional<std::int64_t> position) { return position ? cat(*position) : ""; };
    return cat(end(slice->start), ":", end(slice->stop), slice->step == 1 ? "" : cat(":", slice->step));
  }
  if (std::holds_alternative<Tensor>(subscript)) return "<operand>";
  return std::holds_alternative<Ellipsis>(subscript) ? "..." : "newaxis";
}

template <class Item>
std::string listed(const std::vector<Item>& items) {
  return absl::StrJoin(items, ", ", [](std::string* text, const Item& item) { *text += describe(item); });
}

}  // namespace

std::string describe(const Instruction& instruction) {
  std::vector<std::string> arguments;
  if (!instruction.operands.empty()) arguments.push_back(listed(instruction.operands));
  if (!instruction.key.empty()) arguments.push_back(cat("[", listed(instruction.key), "]"));
  if (!instruction.numbers.empty())
    arguments.push_back(cat("{", absl::StrJoin(instruction.numbers, ", "), "}"));
  for (const auto& [name, value] : instruction.keywords) arguments.push_back(cat(name, "=", value));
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
