#pragma once

#include <initializer_list>
#include <span>
#include <string>

#include "codegen/writer.hpp"
#include "ir/op.hpp"

namespace vkfuse::detail {

struct CustomProgram;

/// A GLSL expression for one instruction at the four elements of a vector. A bool is a `uint` that is 0 or 1,
/// a narrow integer is a 32-bit one that has been wrapped to its range, and a 16-bit float is a `float` that
/// has been rounded to its format.
struct Lanes {
  std::string text;
  DType dtype = DType::Bool;
  bool wide = false;  ///< A four-component vector. Otherwise one scalar, because all four are the same.
};

/// Such as "vec4", or "precise vec4" to declare a variable with.
std::string glsl_type(DType dtype, bool wide);
std::string variable_type(DType dtype, bool wide);

/// The same value as a vector.
Lanes widen(const Lanes& value);
/// One lane, as a scalar.
Lanes lane_of(const Lanes& value, int lane);
/// A constant that holds the value.
Lanes name(Writer& out, Lanes value);

/// The unsigned type that holds an element as it lies in memory, zero-extended.
constexpr DType bits_type(DType dtype) { return info(dtype).bytes == 8 ? uint64 : uint32; }
/// Between a value and those bits.
Lanes from_bits(DType dtype, const std::string& bits, bool wide);
std::string to_bits(const Lanes& value);

/// The value that leaves a reduction unchanged. For an arg reduction, the worst.
Lanes identity(Op reduction, DType dtype);

/// Emits an elementwise operation whose result has type `dtype`.
Lanes apply(Writer& out, Op op, DType dtype, std::span<const Lanes> operands);
inline Lanes apply(Writer& out, Op op, DType dtype, std::initializer_list<Lanes> operands) {
  return apply(out, op, dtype, std::span(operands.begin(), operands.size()));
}
/// Likewise for the user's function.
Lanes apply(Writer& out, const CustomProgram& function, DType dtype, std::span<const Lanes> operands);

}  // namespace vkfuse::detail
