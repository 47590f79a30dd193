#include "codegen/spirv_module.hpp"

#include <algorithm>
#include <limits>

namespace vkfuse::detail::spirv {
namespace {

constexpr std::size_t kHeaderWords = 5;
constexpr Word kWorkgroupSizeBuiltIn = 25;

}  // namespace

std::string Statement::text(std::size_t first) const {
  std::string found;
  for (const std::byte byte : std::as_bytes(std::span(operands).subspan(first))) {
    if (byte == std::byte{0}) break;
    found += static_cast<char>(byte);
  }
  return found;
}

Module::Module(std::span<const Word> words) : header_(words.begin(), words.begin() + kHeaderWords) {
  for (std::size_t at = kHeaderWords; at < words.size(); at += words[at] >> 16U) {
    const std::span<const Word> x = words.subspan(at + 1, (words[at] >> 16U) - 1);
    const auto opcode = static_cast<std::uint16_t>(words[at]);
    if (opcode >= OpTypeBool && opcode <= OpTypePointer) definitions_[x[0]] = statements_.size();
    if (opcode >= OpConstantTrue && opcode <= OpSpecConstantOp) definitions_[x[1]] = statements_.size();
    if (opcode == OpDecorate) decorations_[{x[0], kWhole, x[1]}] = x.size() > 2 ? x[2] : 0;
    if (opcode == OpMemberDecorate) decorations_[{x[0], x[1], x[2]}] = x.size() > 3 ? x[3] : 0;
    if (opcode == OpDecorate && x[1] == DecorationBuiltIn && x[2] == kWorkgroupSizeBuiltIn)
      workgroup_size_ = x[0];
    statements_.push_back({opcode, {x.begin(), x.end()}});
  }
}

Spirv Module::words() const {
  Spirv all = header_;
  for (const Statement& statement : statements_) {
    all.push_back((static_cast<Word>(statement.operands.size() + 1) << 16U) | statement.opcode);
    all.insert(all.end(), statement.operands.begin(), statement.operands.end());
  }
  return all;
}

const Statement& Module::definition(Word id) const {
  static const auto* const none = new Statement;
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? *none : statements_[found->second];
}

std::optional<Word> Module::decoration(Word id, Decoration which) const {
  return decoration(id, kWhole, which);
}

std::optional<Word> Module::decoration(Word structure, std::size_t member, Decoration which) const {
  const auto found = decorations_.find({structure, static_cast<Word>(member), which});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::int64_t> Module::integer(Word id) const {
  const Statement& constant = definition(id);
  if (constant.opcode == OpConstantNull) return 0;
  if (constant.opcode != OpConstant) return std::nullopt;
  const bool huge = constant.operands.size() > 3 && constant.operands[3] != 0;
  return huge ? std::numeric_limits<Word>::max() : constant.operands[2];
}

std::optional<DType> Module::scalar_type(Word type) const {
  const auto& [opcode, x] = definition(type);
  if (opcode == OpTypeBool) return bool_;
  if ((opcode != OpTypeInt && opcode != OpTypeFloat) || x[1] < 32) return std::nullopt;
  if (opcode == OpTypeFloat) return x[1] == 32 ? float32 : float64;
  if (x[2] != 0) return x[1] == 32 ? int32 : int64;
  return x[1] == 32 ? uint32 : uint64;
}

}  // namespace vkfuse::detail::spirv
