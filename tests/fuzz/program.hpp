#pragma once

// A fuzzer's program is plain data, so that it can be printed, run on any device, and shrunk.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "vkfuse/vkfuse.hpp"

namespace vkfuse::fuzz {

/// An earlier instruction's result, a fixed integer, or a scalar whose value is drawn anew in each round.
struct Source {
  enum class Kind : std::uint8_t { Result, Literal, Bool, Natural, Negative, Real };

  Kind kind = Kind::Result;
  int id = 0;  ///< Of the instruction, for a result; a literal's value.

  [[nodiscard]] bool is_result() const { return kind == Kind::Result; }
};

constexpr Source result(int id) { return {.id = id}; }

// The instructions that call no operation. Each has one operand.
inline constexpr std::string_view kDrop = "drop";
inline constexpr std::string_view kEval = "eval";
inline constexpr std::string_view kRead = "read";

/// Uploads data drawn anew in each round.
inline constexpr std::string_view kInput = "input";

using Numbers = std::vector<std::int64_t>;

struct Instruction {
  std::string_view operation;
  std::vector<Source> operands;
  Numbers numbers;  ///< Axes, widths or lengths, as the operation takes them.
  std::map<std::string_view, std::int64_t> keywords;
  std::vector<Subscript> key;  ///< An empty tensor stands for the next operand, from the second on.
  /// The result's. Operations that take a type or a shape take these.
  DType dtype = float32;
  Shape shape;
  int id = 0;              ///< Stays the same when other instructions are removed.
  std::uint64_t seed = 0;  ///< For its data and scalars.

  [[nodiscard]] bool has_result() const {
    return operation != kDrop && operation != kEval && operation != kRead;
  }
};

/// Whatever has not been dropped by the end is evaluated together, and read.
using Program = std::vector<Instruction>;

/// Such as "v3 = sum(v2, {1}, keepdims=1)  // float32[4, 1]".
std::string describe(const Instruction& instruction);
std::string describe(const Program& program);

}  // namespace vkfuse::fuzz
