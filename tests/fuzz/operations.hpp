#pragma once

// The table of operations: for each, how to choose its arguments and how to call it. To add one, add a row
// to a file of `table/`.

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "tests/fuzz/builder.hpp"
#include "tests/fuzz/program.hpp"

namespace vkfuse::fuzz {

/// Chooses a program's data and scalars. In this round its inputs are all zeros, which are quick to make.
inline constexpr int kBlankRound = 0;

/// An instruction with its operands at hand.
struct Call {
  const Instruction& is;
  const Device& device;
  int round;
  std::span<const Tensor> tensors;  ///< One for each operand; an empty handle for a scalar.

  [[nodiscard]] const Tensor& x() const { return tensors[0]; }
  [[nodiscard]] Scalar scalar(std::size_t operand) const;
  [[nodiscard]] TensorOrScalar operand(std::size_t operand) const;
  [[nodiscard]] std::optional<std::int64_t> keyword(std::string_view name) const;
  [[nodiscard]] std::int64_t axis() const { return is.keywords.at("axis"); }
  [[nodiscard]] bool flag(std::string_view name) const { return keyword(name).value_or(0) != 0; }
  /// The result's type, if the keyword "dtype" asks for it.
  [[nodiscard]] std::optional<DType> dtype() const;
  /// For an operation with several results, the one that the keyword "n" picks.
  [[nodiscard]] Tensor output(const std::vector<Tensor>& results) const;
  /// The key, with the operands in their places.
  [[nodiscard]] std::vector<Subscript> key() const;
  [[nodiscard]] std::vector<Slice> slices() const;
  /// Gives the same choices on every device, and others in each round.
  [[nodiscard]] test::Random random(std::size_t use = 0) const;
};

struct Operation {
  Family family = Family::Elementwise;
  /// An instruction that uses the value `x`, but for its name. It need not be valid.
  std::function<Instruction(Builder& b, int x)> draw;
  std::function<Tensor(const Call& c)> apply;

  [[nodiscard]] bool waits() const { return family == Family::Waiting; }
};

using Operations = std::map<std::string_view, Operation>;

/// Every operation that a program can call, by name.
const Operations& operations();

void add_creation(Operations& table);
void add_elementwise(Operations& table);
void add_manipulation(Operations& table);
void add_totals(Operations& table);
void add_indexing(Operations& table);
void add_ordering(Operations& table);

/// The draw of an operation that takes one tensor and nothing else.
Instruction just_x(Builder& b, int x);

/// Calls an instruction's operation, with its operands from `results`, by their ids.
Tensor perform(const Instruction& instruction, const std::map<int, Tensor>& results, const Device& device,
               int round);

}  // namespace vkfuse::fuzz
