#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ir/dtype.hpp"

namespace vkfuse::detail {

/// How an operation's elements relate to its operands'.
enum class OpClass : std::uint8_t {
  Elementwise,  ///< Operands broadcast to the result's shape, and all have the result's type unless noted.
  Comparison,   ///< Elementwise, from two operands of one type to bool.
  Generator,    ///< No operand: a function of the position.
  View,         ///< One operand, seen through other strides. Keeps the type.
  Join,         ///< Each element comes from one of two operands, chosen by its position. Keeps the type.
  Reduction,    ///< Attribute: a mask with bit `k` set if axis `k` is reduced. The result keeps those axes,
                ///< with length one, or drops them: only its element count matters.
  Gather,       ///< Each element is the first operand's, at a place that the second operand's value gives.
  Update,       ///< The first operand with some elements replaced, in its own memory where that is safe.
  Contraction,  ///< Sums of products of two operands.
  Custom,       ///< Part of a call of the user's code; see `ir/custom.hpp`.
  Routine,      ///< Has a skeleton to itself, and a result of three axes that the operands broadcast to.
};

// The primitives: identifier, name, class, operands, kinds of type it takes, and cost in additions.
// A new row needs its GLSL (codegen/operators.cpp) and its reference rule (backends/reference/); both switch
// over `Op` with no default, so the compiler reports a missing one.
// clang-format off
#define VKFUSE_OPS(X)                                                                                        \
  /* The operand itself, in a new dense buffer if the result is held. */                                     \
  X(Copy,          "copy",           Elementwise, 1, kAnyKind,           0)                                  \
  /* From any type. Float to integer truncates and saturates, with NaN as 0; integers wrap; bool is != 0. */ \
  X(Cast,          "astype",         Elementwise, 1, kAnyKind,           1)                                  \
  /* From another type of the same size, neither of them bool: the same bits. */                             \
  X(Bitcast,       "bitcast",        Elementwise, 1, kNumeric,           0)                                  \
  X(Negative,      "negative",       Elementwise, 1, kNumeric,           1)                                  \
  X(Abs,           "abs",            Elementwise, 1, kNumeric,           1)                                  \
  X(Sign,          "sign",           Elementwise, 1, kNumeric,           4)                                  \
  X(Floor,         "floor",          Elementwise, 1, kFloat,             1)                                  \
  X(Ceil,          "ceil",           Elementwise, 1, kFloat,             1)                                  \
  X(Trunc,         "trunc",          Elementwise, 1, kFloat,             1)                                  \
  X(Round,         "round",          Elementwise, 1, kFloat,             1) /* halves go to even */          \
  X(Sqrt,          "sqrt",           Elementwise, 1, kFloat,             6)                                  \
  X(Exp,           "exp",            Elementwise, 1, kFloat,            20)                                  \
  X(Log,           "log",            Elementwise, 1, kFloat,            28)                                  \
  X(Tanh,          "tanh",           Elementwise, 1, kFloat,            28)                                  \
  X(Rsqrt,         "rsqrt",          Elementwise, 1, kFloat,            10)                                  \
  X(Expm1,         "expm1",          Elementwise, 1, kFloat,            28)                                  \
  X(Log1p,         "log1p",          Elementwise, 1, kFloat,            36)                                  \
  X(Log2,          "log2",           Elementwise, 1, kFloat,            30)                                  \
  X(Log10,         "log10",          Elementwise, 1, kFloat,            30)                                  \
  X(Sin,           "sin",            Elementwise, 1, kFloat,            60)                                  \
  X(Cos,           "cos",            Elementwise, 1, kFloat,            60)                                  \
  X(Tan,           "tan",            Elementwise, 1, kFloat,            70)                                  \
  X(Asin,          "asin",           Elementwise, 1, kFloat,            36)                                  \
  X(Acos,          "acos",           Elementwise, 1, kFloat,            36)                                  \
  X(Atan,          "atan",           Elementwise, 1, kFloat,            30)                                  \
  X(Sinh,          "sinh",           Elementwise, 1, kFloat,            36)                                  \
  X(Cosh,          "cosh",           Elementwise, 1, kFloat,            30)                                  \
  X(Asinh,         "asinh",          Elementwise, 1, kFloat,            56)                                  \
  X(Acosh,         "acosh",          Elementwise, 1, kFloat,            56)                                  \
  X(Atanh,         "atanh",          Elementwise, 1, kFloat,            44)                                  \
  X(Erf,           "erf",            Elementwise, 1, kFloat,            44)                                  \
  X(Sigmoid,       "sigmoid",        Elementwise, 1, kFloat,            28)                                  \
  X(BitwiseInvert, "bitwise_invert", Elementwise, 1, kBool | kIntegral,  1)                                  \
  X(Add,           "add",            Elementwise, 2, kNumeric,           1)                                  \
  X(Subtract,      "subtract",       Elementwise, 2, kNumeric,           1)                                  \
  X(Multiply,      "multiply",       Elementwise, 2, kNumeric,           1)                                  \
  X(Divide,        "divide",         Elementwise, 2, kFloat,             4)                                  \
  /* These two round down, as Python does. An integer divisor of 0 gives 0. */                               \
  X(FloorDivide,   "floor_divide",   Elementwise, 2, kNumeric,          60)                                  \
  X(Remainder,     "remainder",      Elementwise, 2, kNumeric,          60)                                  \
  /* Integers wrap. A negative integer exponent gives the true value, truncated: 0 unless the base is ±1. */ \
  X(Pow,           "pow",            Elementwise, 2, kNumeric,          80)                                  \
  X(Atan2,         "atan2",          Elementwise, 2, kFloat,            44)                                  \
  X(Hypot,         "hypot",          Elementwise, 2, kFloat,            24)                                  \
  X(LogAddExp,     "logaddexp",      Elementwise, 2, kFloat,            64)                                  \
  X(CopySign,      "copysign",       Elementwise, 2, kFloat,             3)                                  \
  /* These two give NaN if either operand is NaN, and order -0 below +0. So do Max and Min. */               \
  X(Maximum,       "maximum",        Elementwise, 2, kAnyKind,           3)                                  \
  X(Minimum,       "minimum",        Elementwise, 2, kAnyKind,           3)                                  \
  X(BitwiseAnd,    "bitwise_and",    Elementwise, 2, kBool | kIntegral,  1)                                  \
  X(BitwiseOr,     "bitwise_or",     Elementwise, 2, kBool | kIntegral,  1)                                  \
  X(BitwiseXor,    "bitwise_xor",    Elementwise, 2, kBool | kIntegral,  1)                                  \
  /* A count that is negative, or at least the width, shifts every bit out. Right shifts keep the sign. */   \
  X(LeftShift,     "left_shift",     Elementwise, 2, kIntegral,          3)                                  \
  X(RightShift,    "right_shift",    Elementwise, 2, kIntegral,          3)                                  \
  /* On uint32 a, b, c: the first word of Philox2x32-10 (Salmon et al., 2011), counter (a, c), key b. */     \
  X(Philox,        "philox",         Elementwise, 3, kUnsigned,         50)                                  \
  /* The first operand is bool. */                                                                           \
  X(Where,         "where",          Elementwise, 3, kAnyKind,           1)                                  \
  X(Equal,         "equal",          Comparison,  2, kAnyKind,           1)                                  \
  X(NotEqual,      "not_equal",      Comparison,  2, kAnyKind,           1)                                  \
  X(Less,          "less",           Comparison,  2, kAnyKind,           1)                                  \
  X(LessEqual,     "less_equal",     Comparison,  2, kAnyKind,           1)                                  \
  /* Each element's row-major position, as int32. */                                                         \
  X(Iota,          "iota",           Generator,   0, kSigned,            1)                                  \
  X(Reshape,       "reshape",        View,        1, kAnyKind,           0)                                  \
  /* Of a scalar operand, this is `full`. */                                                                 \
  X(Broadcast,     "broadcast_to",   View,        1, kAnyKind,           0)                                  \
  /* Attributes: for each axis of the result, the operand's axis. */                                         \
  X(Permute,       "permute_dims",   View,        1, kAnyKind,           0)                                  \
  /* Attributes: each axis's first index, then each axis's step (negative too; 1 where the length is 1). */  \
  X(Slice,         "slice",          View,        1, kAnyKind,           0)                                  \
  /* Sliding windows: one axis becomes two, for the place in a window and for the window. Attributes: */     \
  /* the axis, the first index, the step inside a window, and the step from one window to the next. */       \
  X(Window,        "window",         View,        1, kAnyKind,           0)                                  \
  /* Operands: the tensor and a scalar to fill with. Attributes: for each axis, the fills before it. */      \
  X(Pad,           "pad",            Join,        2, kAnyKind,           3)                                  \
  /* Attribute: the axis. */                                                                                 \
  X(Concat,        "concat",         Join,        2, kAnyKind,           3)                                  \
  /* Operands: a tensor, and int32 indices of its rank. Attribute: the axis that they index. The other */    \
  /* axes broadcast. An index outside the axis gives an unspecified element of it. */                        \
  X(Gather,        "gather",         Gather,      2, kAnyKind,           4)                                  \
  /* Operands: a tensor, and the values for a slice of it, in that shape. Attributes: as for Slice. */       \
  X(Assign,        "assign",         Update,      2, kAnyKind,           0)                                  \
  /* Operands: a tensor, int32 indices of its rank, and values. Attribute: the axis. Both broadcast to */    \
  /* the tensor's shape, but with the indices' length on that axis. A negative index writes nothing; */      \
  /* the others must be inside the axis, and must not repeat along it. */                                    \
  X(Scatter,       "scatter",        Update,      3, kAnyKind,           4)                                  \
  /* Operands: one uint32, and uint32s of any shape. The greatest of them all. Zeros cost no access. */      \
  X(Witness,       "witness",        Update,      2, kUnsigned,          2)                                  \
  /* [..., M, K] by [..., K, N], where the leading axes broadcast. No type narrower than 32 bits. */         \
  /* With an attribute, every element is a float16 value, and cooperative matrices may sum the products. */  \
  X(MatMul,        "matmul",         Contraction, 2, kNumeric,           1)                                  \
  /* [N, C, H, W] with [O, C / groups, KH, KW], and a scalar zero to pad with. Attributes: a `Sweep` */      \
  /* for each of the last two axes. No type narrower than 32 bits, here and in the next. */                  \
  X(Convolve,      "convolve",       Contraction, 3, kFloat,             1)                                  \
  /* Queries [..., M, D], keys [..., K, D], values [..., K, N], and a mask that broadcasts to */             \
  /* [..., M, K]: bool, or to be added. An operand's leading axis may divide the result's; each of its */    \
  /* elements then serves that many neighbours. A key whose score is -inf is not read. Attributes: */        \
  /* query i sees the keys up to i plus the first; if the second is 1, the result's last two columns */      \
  /* hold a row's greatest score (or the lowest finite number) and the sum of exp(score - that). */          \
  X(Attention,     "attention",      Contraction, 4, kFloat,             1)                                  \
  /* Running totals along the middle axis, in order, which start afresh at each chunk. Attributes: the */    \
  /* `Op` (Add or Multiply), and a chunk's length. No type narrower than 32 bits. */                         \
  X(Scan,          "scan",           Routine,     1, kNumeric,           2)                                  \
  /* The same, but it also starts afresh wherever the second operand, an int32, changes. */                  \
  X(SegmentScan,   "segment_scan",   Routine,     2, kNumeric,           4)                                  \
  /* On uint32 [lines, records, words]. Records compare word by word, and no two of a line are equal. */     \
  /* Attributes: the length of the runs that are in order already, and of those that it puts in order. */    \
  X(Sort,          "sort",           Routine,     1, kUnsigned,         60)                                  \
  /* The user's code. `ir/custom.hpp` says how these make up a call. */                                      \
  X(Argument,      "argument",       Custom,      2, kAnyKind,           0)                                  \
  X(Function,      "custom_function", Elementwise, 1, kAnyKind,         24)                                  \
  X(Launch,        "custom_kernel",  Custom,      1, kAnyKind,           0)                                  \
  X(Output,        "output",         Custom,      1, kAnyKind,           0)                                  \
  /* These keep the type; Sum and Prod take no type narrower than 32 bits. */                                \
  X(Sum,           "sum",            Reduction,   1, kNumeric,           1)                                  \
  X(Prod,          "prod",           Reduction,   1, kNumeric,           1)                                  \
  X(Max,           "max",            Reduction,   1, kAnyKind,           3)                                  \
  X(Min,           "min",            Reduction,   1, kAnyKind,           3)                                  \
  /* As int32: the row-major position, among the reduced axes, of the first NaN or else the first best. */   \
  X(ArgMax,        "argmax",         Reduction,   1, kAnyKind,           6)                                  \
  X(ArgMin,        "argmin",         Reduction,   1, kAnyKind,           6)
// clang-format on

enum class Op : std::uint8_t {
#define VKFUSE_OP_IDENTIFIER(identifier, ...) identifier,
  VKFUSE_OPS(VKFUSE_OP_IDENTIFIER)
#undef VKFUSE_OP_IDENTIFIER
};

struct OpInfo {
  std::string_view name;
  OpClass op_class;
  int arity;
  std::uint8_t kinds;
  int cost;
};

inline constexpr std::array kOps = {
#define VKFUSE_OP_INFO(identifier, name, op_class, arity, kinds, cost) \
  OpInfo{name, OpClass::op_class, arity, kinds, cost},
    VKFUSE_OPS(VKFUSE_OP_INFO)
#undef VKFUSE_OP_INFO
};

constexpr const OpInfo& info(Op op) { return kOps[static_cast<std::size_t>(op)]; }

constexpr bool is_custom(Op op) { return op == Op::Function || info(op).op_class == OpClass::Custom; }

constexpr bool is_arg_reduction(Op op) { return op == Op::ArgMax || op == Op::ArgMin; }

/// The elementwise operation that a reduction repeats.
constexpr Op combiner(Op reduction) {
  if (reduction == Op::Sum) return Op::Add;
  if (reduction == Op::Prod) return Op::Multiply;
  return reduction == Op::Max || reduction == Op::ArgMax ? Op::Maximum : Op::Minimum;
}

}  // namespace vkfuse::detail
