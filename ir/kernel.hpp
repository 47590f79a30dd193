#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "ir/index.hpp"
#include "ir/op.hpp"

namespace vkfuse::detail {

/// The loop nest that a kernel's instructions are placed in.
enum class Skeleton : std::uint8_t {
  Map,  ///< Once for each of `rows` elements.
  Row,  ///< For each of `rows` rows, passes over its `columns` elements that reduce them or store them.
};

/// The variables of a kernel's index expressions. A Map has only the first.
inline constexpr int kRowVariable = 0;
inline constexpr int kColumnVariable = 1;

/// A buffer that a kernel reads, writes or overwrites in place.
struct Binding {
  int buffer = 0;          ///< In the plan.
  std::int64_t bytes = 0;  ///< The whole buffer's.
  bool read = false;
  bool written = false;
};

/// One scalar in static single assignment form.
struct Instruction {
  enum class Kind : std::uint8_t {
    Scalar,    ///< The user's scalar number `source`.
    Position,  ///< `index`, as int32.
    Inside,    ///< Whether 0 <= `index` < `bound`.
    Load,      ///< Element `index` of binding `source`. If `speculative`, it may lie outside, and is unused.
    Apply,     ///< Elementwise `op` on the operands.
    Reduce,    ///< Reduction `op` of the first operand over the row. An arg reduction gives the second operand
               ///< at the best element, and among equals the least.
  };

  Kind kind = Kind::Apply;
  DType dtype = DType::Bool;
  Op op = Op::Copy;
  bool speculative = false;
  std::array<int, 3> operands = {-1, -1, -1};
  int source = 0;
  Index index{};
  std::int64_t bound = 0;

  friend bool operator==(const Instruction&, const Instruction&) = default;
  template <class H>
  friend H AbslHashValue(H h, const Instruction& i) {  // NOLINT(readability-identifier-naming)
    return H::combine(std::move(h), i.kind, i.dtype, i.op, i.speculative, i.operands, i.source, i.index,
                      i.bound);
  }
};

/// Writes instruction `value` to element `index` of a binding: once for each row, or for each column.
struct Store {
  int binding = 0;
  int value = 0;
  Index index{};
  bool per_column = false;
};

/// Elements in a vector: what one invocation handles at a time.
inline constexpr int kLanes = 4;

/// How a kernel's work is dealt out to invocations. It decides the speed and the order of a sum, and nothing
/// else about the result.
struct Schedule {
  int group_size = 1;
  /// Map: vectors for each invocation. Row: vectors for each turn of an invocation's loop.
  int unroll = 1;

  /// Map: if nonzero, some operand is contiguous along the axis with this stride and length, so that groups
  /// cover tiles of both that axis and the innermost.
  std::int64_t tile_stride = 0;
  std::int64_t tile_length = 0;
  int tile_width = 0;  ///< Invocations along the innermost axis of a tile.

  int team = 1;         ///< Row: invocations that share a row.
  bool across = false;  ///< Row: a vector holds one column of four rows, not four columns of one.
  /// Row: if nonzero, the most vectors of a row that an invocation keeps in registers between passes.
  int kept_vectors = 0;
  bool compensated = false;  ///< Row: float sums carry their rounding error along.
};

/// One dispatch's worth of work, with its true sizes. Code generation turns the sizes into arguments.
struct Kernel {
  Skeleton skeleton = Skeleton::Map;
  std::int64_t rows = 1;
  std::int64_t columns = 1;

  IndexPool indices;
  std::vector<Binding> bindings;
  std::vector<Instruction> instructions;
  std::vector<Store> stores;
  /// If `column_bound` is nonzero, a row has only the columns where `column_position` is below it. The last
  /// part of a split row may be short.
  Index column_position{};
  std::int64_t column_bound = 0;

  Schedule schedule;
  std::vector<Op> origin;        ///< The operations it came from, in their order.
  std::int64_t bytes_moved = 0;  ///< Read plus written, counting each element once.
  std::int64_t work = 0;         ///< An estimate, in additions, with loads and stores counted as several.
};

/// When an instruction can be computed.
struct Placement {
  int phase = 0;            ///< The reductions on its longest path.
  bool per_column = false;  ///< It varies along a row.
};
std::vector<Placement> placements(const Kernel& kernel);

/// Throws `ErrorCode::Internal` unless the kernel is well formed and stays inside its buffers.
void verify(const Kernel& kernel);

std::string describe(const Schedule& schedule, Skeleton skeleton);
std::string describe(const Kernel& kernel);

}  // namespace vkfuse::detail
