#include "codegen/operators.hpp"

#include <algorithm>
#include <vector>

#include "absl/strings/str_join.h"
#include "ir/diagnostics.hpp"
#include "ir/kernel.hpp"

namespace vkfuse::detail {
namespace {

bool is_float(DType dtype) { return info(dtype).kind == kFloat; }
bool is_signed(DType dtype) { return info(dtype).kind == kSigned; }

const char* suffix(DType dtype) {
  if (is_float(dtype)) return "f32";
  return is_signed(dtype) ? "i32" : "u32";
}

std::uint32_t largest_unsigned(DType dtype) {
  return dtype == bool_ ? 1 : ~std::uint32_t{0} >> (32 - (8 * info(dtype).bytes));
}

std::string construct(DType dtype, bool wide, const std::string& text) {
  return cat(glsl_type(dtype, wide), "(", text, ")");
}

// Back into the range of a narrow type.
std::string wrap(DType dtype, const std::string& text) {
  if (info(dtype).bytes >= 4) return text;
  return cat("(", text, ") & ", largest_unsigned(dtype), "u");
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

std::string compare(const char* sign, const char* function, const Lanes& a, const Lanes& b) {
  return a.wide ? cat("uvec4(", function, "(", a.text, ", ", b.text, "))")
                : cat("uint(", a.text, sign, b.text, ")");
}

std::string cast(Writer& out, DType to, const Lanes& x) {
  if (to == bool_) return compare(" != ", "notEqual", x, {construct(x.dtype, x.wide, "0"), x.dtype, x.wide});
  if (is_float(to) || !is_float(x.dtype)) return wrap(to, construct(to, x.wide, x.text));
  const std::string saturated = call(out, cat("vf_to_", suffix(to)), to, {&x, 1});
  return info(to).bytes >= 4 ? saturated : cat("min(", saturated, ", ", largest_unsigned(to), "u)");
}

std::string expression(Writer& out, Op op, DType dtype, std::span<const Lanes> x) {
  const auto infix = [&](const char* sign) { return cat(x[0].text, sign, x[1].text); };
  const auto library = [&] { return call(out, cat("vf_", info(op).name, "_", suffix(dtype)), dtype, x); };
  // Drivers need not keep NaN or the sign of zero through their own functions.
  const auto on_bits = [&](const char* change) {
    return from_bits(dtype, to_bits(x[0]) + change, x[0].wide).text;
  };
  switch (op) {
    case Op::Copy: return x[0].text;
    case Op::Cast: return cast(out, dtype, x[0]);
    case Op::Negative: return is_float(dtype) ? on_bits(" ^ 0x80000000u") : wrap(dtype, cat("-", x[0].text));
    case Op::Abs:
      if (is_float(dtype)) return on_bits(" & 0x7FFFFFFFu");
      return is_signed(dtype) ? cat("abs(", x[0].text, ")") : x[0].text;
    case Op::Sign:
      if (is_float(dtype)) return library();
      return is_signed(dtype) ? cat("sign(", x[0].text, ")") : cat("min(", x[0].text, ", 1u)");
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
    case Op::Round:
    case Op::Sqrt:
    case Op::Exp:
    case Op::Log:
    case Op::Tanh:
    case Op::Divide:
    case Op::FloorDivide:
    case Op::Remainder:
    case Op::Pow: return wrap(dtype, library());
    case Op::BitwiseInvert: return wrap(dtype, cat("~", x[0].text));
    case Op::Add: return wrap(dtype, infix(" + "));
    case Op::Subtract: return wrap(dtype, infix(" - "));
    case Op::Multiply: return wrap(dtype, infix(" * "));
    case Op::Maximum: return is_float(dtype) ? library() : cat("max(", infix(", "), ")");
    case Op::Minimum: return is_float(dtype) ? library() : cat("min(", infix(", "), ")");
    case Op::BitwiseAnd: return infix(" & ");
    case Op::BitwiseOr: return infix(" | ");
    case Op::BitwiseXor: return infix(" ^ ");
    case Op::Where:
      return cat("mix(", x[2].text, ", ", x[1].text, x[0].wide ? ", bvec4(" : ", bool(", x[0].text, "))");
    case Op::Equal: return compare(" == ", "equal", x[0], x[1]);
    case Op::NotEqual: return compare(" != ", "notEqual", x[0], x[1]);
    case Op::Less: return compare(" < ", "lessThan", x[0], x[1]);
    case Op::LessEqual: return compare(" <= ", "lessThanEqual", x[0], x[1]);
    case Op::Iota:
    case Op::Reshape:
    case Op::Broadcast:
    case Op::Permute:
    case Op::Slice:
    case Op::Pad:
    case Op::Concat:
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

Lanes name(Writer& out, const Lanes& value) {
  return {out.let(variable_type(value.dtype, value.wide), "v", value.text), value.dtype, value.wide};
}

Lanes from_bits(DType dtype, const std::string& bits, bool wide) {
  if (is_float(dtype)) return {cat("uintBitsToFloat(", bits, ")"), dtype, wide};
  return {is_signed(dtype) ? construct(dtype, wide, bits) : bits, dtype, wide};
}

std::string to_bits(const Lanes& value) {
  if (is_float(value.dtype)) return cat("floatBitsToUint(", value.text, ")");
  return is_signed(value.dtype) ? construct(bool_, value.wide, value.text) : value.text;
}

Lanes identity(Op reduction, DType dtype) {
  const Op op = combiner(reduction);
  if (op == Op::Add || op == Op::Multiply)
    return {construct(dtype, false, op == Op::Add ? "0" : "1"), dtype, false};
  const bool lowest = op == Op::Maximum;
  if (is_float(dtype)) return from_bits(dtype, lowest ? "0xFF800000u" : "0x7F800000u", false);
  if (is_signed(dtype)) return from_bits(dtype, lowest ? "0x80000000u" : "0x7FFFFFFFu", false);
  return {cat(lowest ? 0 : largest_unsigned(dtype), "u"), dtype, false};
}

Lanes apply(Writer& out, Op op, DType dtype, std::span<const Lanes> operands) {
  const bool wide = std::ranges::any_of(operands, &Lanes::wide);
  std::vector<Lanes> alike(operands.begin(), operands.end());
  if (wide) std::ranges::transform(alike, alike.begin(), widen);
  return name(out, {expression(out, op, dtype, alike), dtype, wide});
}

}  // namespace vkfuse::detail
