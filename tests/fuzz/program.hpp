#pragma once

// A fuzzer's program is plain data, so that it can be printed, run on any device, and shrunk.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "vkfuse/vkfuse.hpp"

namespace vkfuse::fuzz {

/// An earlier instruction's result, or a scalar whose value is drawn anew in each round.
struct Source {
  enum class Kind : std::uint8_t { Result, Bool, Natural, Negative, Real };

  Kind kind = Kind::Result;
  int id = 0;  ///< Of the instruction, for a result.

  [[nodiscard]] bool is_result() const { return kind == Kind::Result; }
};

// The instructions that call no operation. Each has one operand.
inline constexpr std::string_view kDrop = "drop";
inline constexpr std::string_view kEval = "eval";
inline constexpr std::string_view kRead = "read";

/// Uploads data drawn anew in each round.
inline constexpr std::string_view kInput = "input";

struct Instruction {
  std::string_view operation;
  std::vector<Source> operands;
  std::vector<std::int64_t> numbers;  ///< Axes, widths or slices, as the operation takes them.
  bool keepdims = false;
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

/// Such as "v3 = sum(v2, {1}, keepdims)  // float32[4, 1]".
std::string describe(const Instruction& instruction);
std::string describe(const Program& program);

}  // namespace vkfuse::fuzz
