#include "tests/fuzz/shrink.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace vkfuse::fuzz {
namespace {

constexpr int kMostTries = 400;

/// Without the instructions that use a value which is not there.
Program pruned(const Program& program) {
  Program kept;
  std::set<int> live;
  for (const Instruction& instruction : program) {
    const auto is_there = [&](const Source& source) {
      return !source.is_result() || live.contains(source.id);
    };
    if (!std::ranges::all_of(instruction.operands, is_there)) continue;
    if (instruction.has_result()) live.insert(instruction.id);
    if (instruction.operation == kDrop) live.erase(instruction.operands[0].id);
    kept.push_back(instruction);
  }
  return kept;
}

Program without(Program program, std::size_t first, std::size_t count) {
  const auto begin = program.begin() + static_cast<std::ptrdiff_t>(first);
  program.erase(begin, begin + static_cast<std::ptrdiff_t>(std::min(count, program.size() - first)));
  return pruned(program);
}

/// With one result uploaded in place of being computed.
Program with_input(Program program, std::size_t at) {
  const Instruction old = program[at];
  program[at] = {.operation = kInput, .dtype = old.dtype, .shape = old.shape, .id = old.id, .seed = old.seed};
  return program;
}

/// With the users of one result reading its operand instead, if that has the same type and shape.
Program bypassed(Program program, std::size_t at) {
  const Instruction gone = program[at];
  const auto like = std::ranges::find_if(program, [&](const Instruction& other) {
    const auto is_other = [&](const Source& source) { return source.is_result() && source.id == other.id; };
    return other.has_result() && other.dtype == gone.dtype && other.shape == gone.shape &&
           std::ranges::any_of(gone.operands, is_other);
  });
  if (!gone.has_result() || like == program.end()) return program;
  const int kept = like->id;
  std::erase_if(program, [&](const Instruction& other) {
    return other.operation == kDrop ? other.operands[0].id == kept
                                    : other.has_result() && other.id == gone.id;
  });
  for (Instruction& instruction : program) {
    for (Source& source : instruction.operands) {
      if (source.is_result() && source.id == gone.id) source.id = kept;
    }
  }
  return pruned(program);
}

}  // namespace

Program shrink(Program program, const std::function<bool(const Program&)>& fails) {
  int tries = 0;
  const auto adopt = [&](Program candidate) {
    if (++tries > kMostTries || !fails(candidate)) return false;
    program = std::move(candidate);
    return true;
  };
  for (bool shrunk = true; shrunk;) {
    shrunk = false;
    // From the end, where a removal takes the fewest other instructions with it.
    for (std::size_t count = program.size() / 2; count > 0; count /= 2) {
      for (std::size_t end = program.size(); end >= count; end = std::min(end - count, program.size())) {
        shrunk |= adopt(without(program, end - count, count));
      }
    }
    for (std::size_t at = 0; at < program.size(); ++at) {
      if (Program shorter = bypassed(program, at); shorter.size() < program.size()) shrunk |= adopt(shorter);
    }
    for (std::size_t at = 0; at < program.size(); ++at) {
      if (program[at].has_result() && program[at].operation != kInput)
        shrunk |= adopt(with_input(program, at));
    }
  }
  return program;
}

}  // namespace vkfuse::fuzz
