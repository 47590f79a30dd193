#pragma once

#include <optional>
#include <vector>

#include "codegen/emitter.hpp"
#include "codegen/operators.hpp"

namespace vkfuse::detail {

/// One reduction of a Row kernel. Each lane of each invocation combines its elements in order, then the lanes
/// are combined in order, then the team pairwise. That order is the same with or without subgroups.
class Accumulator {
 public:
  /// A value and, for an arg reduction, its position.
  using State = std::vector<Lanes>;

  /// Declares the variables, before the loop.
  Accumulator(Emitter& emitter, const Instruction& reduction);

  /// After each block of a blocked schedule.
  void end_block();
  /// Takes in one vector, where `valid` holds.
  void add(State elements, const std::optional<Lanes>& valid);
  /// After the loop. Every invocation of the team gets the result.
  Lanes finish();

 private:
  Lanes declare(const char* prefix, const Lanes& start);
  State combine(const State& a, const State& b);

  Emitter* emitter_;
  Op op_;
  State start_;
  State running_;
  bool compensated_;
  Lanes total_;  // of the finished blocks, if compensated
  Lanes error_;
};

}  // namespace vkfuse::detail
