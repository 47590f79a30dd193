#pragma once

// Tensors in host memory. An element is read as one of three kinds of number, each of which holds it exactly.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "ir/custom.hpp"
#include "ir/dtype.hpp"
#include "ir/shape.hpp"

namespace vkfuse::detail::reference {

using Real = double;
using Signed = std::int64_t;
using Unsigned = std::uint64_t;  ///< Bools too.

/// Calls `function` with a zero of the kind of number that `dtype` is read as.
template <class Function>
void with_number(DType dtype, Function function) {
  if (info(dtype).kind == kFloat) return function(Real{});
  if (info(dtype).kind == kSigned) return function(Signed{});
  return function(Unsigned{});
}

/// Elements that something else owns.
struct Array {
  DType dtype = DType::Bool;
  Shape shape;
  Layout layout;
  std::byte* data = nullptr;
};

using Attributes = std::span<const std::int64_t>;

/// One operation. Its result is dense and shares no memory with an operand.
struct Step {
  std::span<const Array> operands;
  Attributes attributes;
  Array result;
  /// Of a call of the user's code, whose operands are its arguments. A kernel writes its outputs among them.
  const CustomProgram* program = nullptr;
};

Array broadcast(const Array& x, const Shape& shape);
/// `order` has, for each axis of the view, the axis of `x`.
Array permute(const Array& x, Attributes order);
/// The block of `x` that has this shape and starts at `first`, with its elements `steps` apart if given.
Array block(const Array& x, const Shape& shape, Attributes first, Attributes steps = {});

/// Copies the elements of `from` to `to`, each in its own row-major order. Their counts and sizes are equal.
void copy(const Array& from, const Array& to);

/// Visits the elements of an array in row-major order.
class Cursor {
 public:
  explicit Cursor(const Array& array) : array_(array), offset_(array.layout.offset) {}

  /// Reads an element and moves on. `Number` is the kind that `with_number` gives.
  template <class Number>
  Number read();

  /// Writes an element, rounded once or wrapped to the array's type, and moves on. A real must fit an integer
  /// type.
  template <class Number>
  void write(Number number);

  /// The address of the current element; moves on.
  std::byte* next();

 private:
  Array array_;
  std::int64_t offset_;
  std::array<std::int64_t, max_rank> index_{};
};

}  // namespace vkfuse::detail::reference
