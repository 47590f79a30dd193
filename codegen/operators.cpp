#include "codegen/operators.hpp"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "ir/custom.hpp"
#include "ir/diagnostics.hpp"
#include "ir/kernel.hpp"

namespace vkfuse::detail {
namespace {

bool is_float(DType dtype) { return info(dtype).kind == kFloat; }
bool is_signed(DType dtype) { return info(dtype).kind == kSigned; }

bool is_64(DType dtype) { return info(dtype).bytes == 8; }

// The type that a value is computed in.
DType register_type(DType dtype) {
  if (info(dtype).bytes >= 4) return dtype;
  if (is_float(dtype)) return float32;
  return is_signed(dtype) ? int32 : uint32;
}

// Names a register's type in the math library.
std::string suffix(DType dtype) {
  const char* integer = is_signed(dtype) ? "i" : "u";
  return cat(is_float(dtype) ? "f" : integer, is_64(dtype) ? 64 : 32);
}

std::uint64_t all_ones(DType dtype) {
  return dtype == bool_ ? 1 : ~std::uint64_t{0} >> (64U - (8U * static_cast<unsigned>(info(dtype).bytes)));
}
std::uint64_t top_bit(DType dtype) { return all_ones(dtype) - (all_ones(dtype) / 2); }

// An unsigned literal as wide as the type's register.
std::string literal(DType dtype, std::uint64_t bits) {
  return cat("0x", absl::AsciiStrToUpper(absl::StrCat(absl::Hex(bits))), is_64(dtype) ? "ul" : "u");
}

std::string construct(DType dtype, bool wide, const std::string& text) {
  return cat(glsl_type(dtype, wide), "(", text, ")");
}

// A call into the math library, whose functions are scalar: a vector gets an overload that calls it per lane.
std::string call(Writer& out, const std::string& function, DType result, std::span<const Lanes> operands) {
  if (operands[0].wide) {
    std::string formals;
    std::array<std::string, kLanes> calls;
    char formal = 'a';
    for (const Lanes& operand : operands) {
      const Lanes named{std::string(1, formal++), operand.dtype, true};
      const char* separator = formals.empty() ? "" : ", ";
      append(formals, separator, glsl_type(named.dtype, true), " ", named.text);
      for (int lane = 0; lane < kLanes; ++lane) append(calls[lane], separator, lane_of(named, lane).text);
    }
    for (std::string& each : calls) each = cat(function, "(", each, ")");
    out.declare(cat(glsl_type(result, true), " ", function, "(", formals, ") {\n  return ",
                    construct(result, true, absl::StrJoin(calls, ", ")), ";\n}"));
  }
  const auto text = [](std::string* joined, const Lanes& operand) { *joined += operand.text; };
  return cat(function, "(", absl::StrJoin(operands, ", ", text), ")");
}

// From a register's value back into the range or the format of a narrow type.
std::string narrow(Writer& out, DType dtype, bool wide, const std::string& text) {
  if (info(dtype).bytes >= 4) return text;
  if (is_float(dtype)) {
    const Lanes exact = name(out, {text, float32, wide});
    return call(out, dtype == float16 ? "vf_to_f16" : "vf_to_bf16", dtype, {&exact, 1});
  }
  if (is_signed(dtype)) return cat("bitfieldExtract(", text, ", 0, ", 8 * info(dtype).bytes, ")");
  return cat("(", text, ") & ", all_ones(dtype), "u");
}

// All as vectors, if any is one.
std::span<const Lanes> alike(std::span<const Lanes> operands, absl::InlinedVector<Lanes, 3>& room) {
  if (std::ranges::count(operands, operands[0].wide, &Lanes::wide) == std::ssize(operands)) return operands;
  for (const Lanes& operand : operands) room.push_back(widen(operand));
  return room;
}

std::string compare(const char* sign, const char* function, const Lanes& a, const Lanes& b) {
  return a.wide ? cat("uvec4(", function, "(", a.text, ", ", b.text, "))")
                : cat("uint(", a.text, sign, b.text, ")");
}

std::string cast(Writer& out, DType to, const Lanes& x) {
  if (to == bool_) return compare(" != ", "notEqual", x, {construct(x.dtype, x.wide, "0"), x.dtype, x.wide});
  const auto convert = [&](const std::string& into) {
    return call(out, cat("vf_", suffix(x.dtype), "_to_", into), to, {&x, 1});
  };
  if (is_float(x.dtype) && !is_float(to)) {
    std::string saturated = convert(suffix(to));
    if (info(to).bytes >= 4) return saturated;
    if (!is_signed(to)) return cat("min(", saturated, ", ", all_ones(to), "u)");
    return cat("clamp(", saturated, ", -", top_bit(to), ", ", top_bit(to) - 1, ")");
  }
  if (x.dtype == uint32 && to == float32) return convert("f32");
  const bool resized = is_float(x.dtype) && is_64(x.dtype) != is_64(to);
  if (resized && info(to).bytes >= 4) return convert(suffix(to));
  // On the way to a 16-bit float, rounding to odd keeps the second rounding right.
  const bool twice = is_float(to) && info(to).bytes < 4 && info(x.dtype).bytes >= 4 && x.dtype != float32;
  return narrow(out, to, x.wide, twice ? convert("odd_f32") : construct(to, x.wide, x.text));
}

std::string expression(Writer& out, Op op, DType dtype, std::span<const Lanes> x) {
  const bool wide = x[0].wide;
  const DType inner = register_type(dtype);
  const auto infix = [&](const char* sign) { return cat(x[0].text, sign, x[1].text); };
  const auto library = [&] { return call(out, cat("vf_", info(op).name, "_", suffix(dtype)), dtype, x); };
  const auto narrowed = [&](const std::string& text) { return narrow(out, dtype, wide, text); };
  // Drivers need not keep NaN or the sign of zero through their own functions.
  const auto on_bits = [&](const char* sign, std::uint64_t mask) {
    return from_bits(inner, cat(to_bits({x[0].text, inner, wide}), sign, literal(inner, mask)), wide).text;
  };
  switch (op) {
    case Op::Copy: return x[0].text;
    case Op::Cast: return cast(out, dtype, x[0]);
    case Op::Bitcast: return from_bits(dtype, to_bits(x[0]), wide).text;
    case Op::Negative:
      return is_float(dtype) ? on_bits(" ^ ", top_bit(inner)) : narrowed(cat("-", x[0].text));
    case Op::Abs:
      if (is_float(dtype)) return on_bits(" & ", top_bit(inner) - 1);
      return is_signed(dtype) ? narrowed(cat("abs(", x[0].text, ")")) : x[0].text;
    case Op::Sign:
      if (is_float(dtype)) return library();
      return is_signed(dtype) ? cat("sign(", x[0].text, ")")
                              : cat("min(", x[0].text, ", ", literal(dtype, 1), ")");
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
    case Op::Round:
    case Op::CopySign:
    case Op::RightShift:
    case Op::Philox: return library();
    case Op::Sqrt:
    case Op::Exp:
    case Op::Log:
    case Op::Tanh:
    case Op::Rsqrt:
    case Op::Expm1:
    case Op::Log1p:
    case Op::Log2:
    case Op::Log10:
    case Op::Sin:
    case Op::Cos:
    case Op::Tan:
    case Op::Asin:
    case Op::Acos:
    case Op::Atan:
    case Op::Sinh:
    case Op::Cosh:
    case Op::Asinh:
    case Op::Acosh:
    case Op::Atanh:
    case Op::Erf:
    case Op::Sigmoid:
    case Op::Divide:
    case Op::FloorDivide:
    case Op::Remainder:
    case Op::Pow:
    case Op::Atan2:
    case Op::Hypot:
    case Op::LogAddExp:
    case Op::LeftShift: return narrowed(library());
    case Op::BitwiseInvert: return narrowed(cat("~", x[0].text));
    case Op::Add: return narrowed(infix(" + "));
    case Op::Subtract: return narrowed(infix(" - "));
    case Op::Multiply: return narrowed(infix(" * "));
    case Op::Maximum: return is_float(dtype) ? library() : cat("max(", infix(", "), ")");
    case Op::Minimum: return is_float(dtype) ? library() : cat("min(", infix(", "), ")");
    case Op::BitwiseAnd: return infix(" & ");
    case Op::BitwiseOr: return infix(" | ");
    case Op::BitwiseXor: return infix(" ^ ");
    case Op::Where:
      return cat("mix(", x[2].text, ", ", x[1].text, wide ? ", bvec4(" : ", bool(", x[0].text, "))");
    case Op::Equal: return compare(" == ", "equal", x[0], x[1]);
    case Op::NotEqual: return compare(" != ", "notEqual", x[0], x[1]);
    case Op::Less: return compare(" < ", "lessThan", x[0], x[1]);
    case Op::LessEqual: return compare(" <= ", "lessThanEqual", x[0], x[1]);
    case Op::Argument:
    case Op::Function:
    case Op::Launch:
    case Op::Output:
    case Op::Iota:
    case Op::Reshape:
    case Op::Broadcast:
    case Op::Permute:
    case Op::Slice:
    case Op::Window:
    case Op::Pad:
    case Op::Concat:
    case Op::Gather:
    case Op::Assign:
    case Op::Scatter:
    case Op::Witness:
    case Op::MatMul:
    case Op::Convolve:
    case Op::Attention:
    case Op::Scan:
    case Op::SegmentScan:
    case Op::Sort:
    case Op::Sum:
    case Op::Prod:
    case Op::Max:
    case Op::Min:
    case Op::ArgMax:
    case Op::ArgMin: break;
  }
  fail_invariant("only elementwise operations are applied", std::source_location::current());
}

}  // namespace

std::string glsl_type(DType dtype, bool wide) {
  if (dtype == float64) return wide ? "dvec4" : "double";
  if (dtype == int64) return wide ? "i64vec4" : "int64_t";
  if (dtype == uint64) return wide ? "u64vec4" : "uint64_t";
  if (is_float(dtype)) return wide ? "vec4" : "float";
  if (is_signed(dtype)) return wide ? "ivec4" : "int";
  return wide ? "uvec4" : "uint";
}

// Without `precise`, a driver may contract or reorder across operations, and fusion would change answers.
std::string variable_type(DType dtype, bool wide) {
  return cat(is_float(dtype) ? "precise " : "", glsl_type(dtype, wide));
}

Lanes widen(const Lanes& value) {
  return value.wide ? value : Lanes{construct(value.dtype, true, value.text), value.dtype, true};
}

Lanes lane_of(const Lanes& value, int lane) {
  return value.wide ? Lanes{cat(value.text, ".", std::string(1, "xyzw"[lane])), value.dtype, false} : value;
}

Lanes name(Writer& out, Lanes value) {
  return {out.let(variable_type(value.dtype, value.wide), "v", std::move(value.text)), value.dtype,
          value.wide};
}

Lanes from_bits(DType dtype, const std::string& bits, bool wide) {
  const auto as = [&](std::string text) { return Lanes{std::move(text), dtype, wide}; };
  if (dtype == float16) return as(cat("vf_unpack_f16(", bits, ")"));
  if (dtype == bfloat16) return as(cat("uintBitsToFloat((", bits, ") << 16u)"));
  if (is_float(dtype)) return as(cat(is_64(dtype) ? "uint64BitsToDouble(" : "uintBitsToFloat(", bits, ")"));
  if (!is_signed(dtype)) return as(bits);
  const std::string whole = construct(dtype, wide, bits);
  return as(info(dtype).bytes >= 4 ? whole
                                   : cat("bitfieldExtract(", whole, ", 0, ", 8 * info(dtype).bytes, ")"));
}

std::string to_bits(const Lanes& value) {
  const auto& [text, dtype, wide] = value;
  if (dtype == float16) return cat("vf_pack_f16(", text, ")");
  if (dtype == bfloat16) return cat("(floatBitsToUint(", text, ") >> 16u)");
  if (is_float(dtype)) return cat(is_64(dtype) ? "doubleBitsToUint64(" : "floatBitsToUint(", text, ")");
  if (!is_signed(dtype)) return text;
  const std::string whole = construct(bits_type(dtype), wide, text);
  return info(dtype).bytes >= 4 ? whole : cat("(", whole, " & ", all_ones(dtype), "u)");
}

Lanes identity(Op reduction, DType dtype) {
  const Op op = combiner(reduction);
  if (op == Op::Add || op == Op::Multiply)
    return {construct(dtype, false, op == Op::Add ? "0" : "1"), dtype, false};
  const bool lowest = op == Op::Maximum;
  if (is_float(dtype)) {
    const DType inner = register_type(dtype);
    const std::uint64_t infinity = is_64(dtype) ? 0x7FF0000000000000 : 0x7F800000;
    return {from_bits(inner, literal(inner, infinity + (lowest ? top_bit(inner) : 0)), false).text, dtype,
            false};
  }
  const std::uint64_t least = is_signed(dtype) ? top_bit(dtype) : 0;
  return from_bits(dtype, literal(dtype, lowest ? least : all_ones(dtype) - least), false);
}

Lanes apply(Writer& out, Op op, DType dtype, std::span<const Lanes> operands) {
  absl::InlinedVector<Lanes, 3> room;
  const std::span<const Lanes> x = alike(operands, room);
  return name(out, {expression(out, op, dtype, x), dtype, x[0].wide});
}

Lanes apply(Writer& out, const CustomProgram& function, DType dtype, std::span<const Lanes> operands) {
  out.require(kInt64Extension);
  out.declare(function.glsl);
  absl::InlinedVector<Lanes, 3> room;
  const std::span<const Lanes> x = alike(operands, room);
  return name(out, {narrow(out, dtype, x[0].wide, call(out, function.symbol, dtype, x)), dtype, x[0].wide});
}

}  // namespace vkfuse::detail
