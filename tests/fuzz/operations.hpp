#pragma once

// What each instruction of a program means.

#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "tests/fuzz/program.hpp"
#include "tests/support/compare.hpp"

namespace vkfuse::fuzz {

/// Chooses a program's data and scalars. In this round its inputs are all zeros, which are quick to make.
inline constexpr int kBlankRound = 0;

/// An instruction with its operands at hand.
struct Call {
  const Instruction& instruction;
  const Device& device;
  int round;
  std::span<const Tensor> tensors;  ///< One for each operand; an empty handle for a scalar.

  [[nodiscard]] Scalar scalar(std::size_t operand) const;
  [[nodiscard]] TensorOrScalar operand(std::size_t operand) const;
};

struct Operation {
  std::function<Tensor(const Call&)> apply;
  /// Given a call on the reference device and its float result, how far from that each element may be.
  std::function<std::vector<test::Tolerance>(const Call&, const test::HostTensor&)> bounds = nullptr;
};

/// Every operation that a program can call, by name.
const std::map<std::string_view, Operation>& operations();

/// Calls an instruction's operation, with its operands from `results`, by their ids.
Tensor perform(const Instruction& instruction, const std::map<int, Tensor>& results, const Device& device,
               int round);

/// The operands that `perform` passes.
std::vector<Tensor> gather(const Instruction& instruction, const std::map<int, Tensor>& results);

}  // namespace vkfuse::fuzz
