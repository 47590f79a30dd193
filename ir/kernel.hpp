#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/index.hpp"
#include "ir/op.hpp"

namespace vkfuse::detail {

struct CustomProgram;

/// The loop nest that a kernel's instructions are placed in.
enum class Skeleton : std::uint8_t {
  Map,  ///< Once for each of `rows` elements.
  Row,  ///< For each of `rows` rows, passes over its `columns` elements that reduce them or store them.
  /// For each element of `shape`, which is batches by `rows` by a width, a sum of products over `columns`.
  Contract,
  /// For each of those rows, a mean of `columns` rows of values, weighted by the softmax of their scores.
  Attention,
  Scan,  ///< `Op::Scan` or `Op::SegmentScan` over `shape`, whose `rows` elements are numbered row-major.
  Sort,  ///< `Op::Sort`, likewise.
  /// The user's shader, in `shape` groups. Its instructions only list its arguments: a Load for each input
  /// and a stored Zero for each output, both with `bound` elements, and a Scalar for each push constant.
  Custom,
};

std::string_view skeleton_name(Skeleton skeleton);

/// The variables of a kernel's index expressions. A Row has the first two, a Contract four, an Attention all,
/// and the others one.
inline constexpr int kRowVariable = 0;
inline constexpr int kColumnVariable = 1;
inline constexpr int kWidthVariable = 2;
inline constexpr int kBatchVariable = 3;
inline constexpr int kDepthVariable = 4;  ///< Along a query or a key.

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
    Zero,      ///< What a sum starts from.
    Position,  ///< `index`, as int32.
    Inside,    ///< Whether 0 <= `index` < `bound`.
    Load,      ///< Element `index` of binding `source`. If `speculative`, it may lie outside, and is unused.
    Apply,     ///< Elementwise `op` on the operands. `Op::Function` applies program number `source`.
    Reduce,  ///< Reduction `op` of the first operand over the row. An arg reduction gives the second operand
             ///< at the best element, and among equals the least. In the last four skeletons, their own
             ///< operation.
  };

  Kind kind = Kind::Apply;
  DType dtype = DType::Bool;
  Op op = Op::Copy;
  bool speculative = false;
  /// With an `index`: the instructions that its lookups have as their sources.
  absl::InlinedVector<int, 3> operands;
  int source = 0;
  Index index{};
  std::int64_t bound = 0;

  [[nodiscard]] bool has_index() const {
    return kind == Kind::Position || kind == Kind::Inside || kind == Kind::Load;
  }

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
  /// Of an update: the value whose other elements the binding must have, as the planner numbers it. Otherwise
  /// -1, and every element is written.
  int base = -1;
  int condition = -1;    ///< An instruction that says whether to write, or -1.
  bool maximum = false;  ///< It keeps the greater of the value and what is there, atomically.
  /// The operation of the trace whose dense result the binding then holds, or -1 for a partial result or a
  /// copy.
  int operation = -1;

  [[nodiscard]] bool updates() const { return base >= 0; }
};

/// Elements in a vector: what one invocation handles at a time.
inline constexpr int kLanes = 4;

/// An Attention's loop takes one key for each member of a team at a turn, and old lavapipe ends an
/// invocation's loops after 65,535 turns.
inline constexpr int kSmallestAttentionTeam = 4;
inline constexpr std::int64_t kMaxAttentionKeys = std::int64_t{kSmallestAttentionTeam} << 15;

/// How a kernel's work is dealt out to invocations. It decides the speed and the order of a sum, and nothing
/// else about the result.
struct Schedule {
  int group_size = 1;
  /// Worth a kernel of its own for an evenly divisible size, which then needs no bounds checks.
  bool large = false;
  /// Row: not even worth one for an aligned length, so words are moved one by one.
  bool generic = false;

  /// Vectors that an invocation takes in straight-line code: in a Map all of its own, in a Row at each turn.
  int unroll = 1;
  /// How many of a vector's elements are neighbours. If fewer than all, the invocations of a run or a team
  /// each take that many in turn, until they have four.
  int together = kLanes;

  /// Map: if nonzero, an operand is contiguous along the axis with this stride. The elements are then seen as
  /// a matrix with rows of this length, and an invocation takes a tile of it.
  std::int64_t tile_stride = 0;
  int tile_columns = 0;  ///< Map: the width of a tile. It holds `unroll` vectors.
  int tile_width = 0;    ///< Map, Contract: a group's invocations along a row of the matrix.

  int team = 1;         ///< Row, Attention: invocations that share a row.
  bool across = false;  ///< Row: a vector holds one column of four rows, not four columns of one.
  /// Row: if nonzero, an invocation keeps its share of the row, this many vectors, in registers.
  int kept_vectors = 0;
  /// Row: if nonzero, float sums add up blocks of this many vectors, and carry those sums' rounding error
  /// along.
  int block = 0;

  int tile_rows = 0;           ///< Contract, Attention: an invocation works on this many rows.
  int tile_depth = 0;          ///< Contract: if nonzero, a group stages this many columns in shared memory.
  bool cooperative = false;    ///< Contract: subgroups multiply the staged tiles as cooperative matrices.
  std::array<bool, 2> deep{};  ///< Contract: for each operand, whether it is contiguous along the columns.
};

/// One shader's worth of work, with its true sizes. Code generation turns the sizes into arguments.
struct Kernel {
  Skeleton skeleton = Skeleton::Map;
  std::int64_t rows = 1;
  std::int64_t columns = 1;
  /// A row covers `span` columns from `first_column` on, as far as there are any. Unless a long reduction has
  /// been split into parts, each a row here, that is all of them.
  std::int64_t span = 1;
  Index first_column{};
  Shape shape;                                      ///< Of the result, in the last four skeletons.
  absl::InlinedVector<std::int64_t, 2> attributes;  ///< Of the operation, in the same.
  std::int64_t depth = 1;                           ///< Attention: the length of a query.

  IndexPool indices;
  Index row{};  ///< The variables, but for the batch.
  Index column{};
  Index across{};
  Index along{};
  std::vector<Binding> bindings;
  std::vector<Instruction> instructions;
  std::vector<Store> stores;
  std::vector<std::shared_ptr<const CustomProgram>> programs;  ///< The user's shader, or functions.

  Schedule schedule;
  std::vector<Op> origin;        ///< The operations it came from, in their order.
  std::int64_t bytes_moved = 0;  ///< Read plus written, counting each element once.
  std::int64_t work = 0;         ///< An estimate, in additions, with loads and stores counted as several.
};

/// How far a vector's element number `lane` lies from its first, if `turns` invocations take turns.
constexpr int lane_offset(const Schedule& schedule, int lane, int turns) {
  return (lane % schedule.together) + ((lane - (lane % schedule.together)) * turns);
}

/// Whether the skeleton's loops are over batches of matrices.
constexpr bool has_matrices(Skeleton skeleton) {
  return skeleton == Skeleton::Contract || skeleton == Skeleton::Attention;
}

/// The vectors of its row that each invocation of a team takes.
std::int64_t vectors_per_invocation(std::int64_t span, const Schedule& schedule);

/// Throws `ErrorCode::Internal` unless the kernel is well formed and stays inside its buffers.
void verify(const Kernel& kernel);

/// The skeleton, its sizes and the schedule, on one line.
std::string describe_loops(const Kernel& kernel);
/// The operations it came from, with a count where one repeats and the names of the user's functions:
/// "multiply (3), custom_function 'lerp', tanh".
std::string describe_origin(const Kernel& kernel);
std::string describe(const Kernel& kernel);

}  // namespace vkfuse::detail
