#include "tests/fuzz/patterns.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace vkfuse::fuzz {
namespace {

int reduce(Builder& b, int x, const Numbers& axes) {
  const std::string_view name = b.random.pick({"sum", "sum", "mean", "max", "min", "prod", "argmax"});
  return b.emit(x,
                {.operation = name, .operands = {result(x)}, .numbers = axes, .keywords = {{"keepdims", 1}}});
}

int rows(Builder& b, int x, std::int64_t first, std::int64_t count) {
  return b.emit(x, {.operation = "slice", .operands = {result(x)}, .key = {Slice{first, first + count}}});
}

int fleeting(Builder& b, int x) {
  b.let_go(x);
  return x;
}

/// A matrix that has been through functions that nobody would compute twice.
int costly_matrix(Builder& b) {
  const Shape shape = {b.random.integer(17, 40), b.random.integer(17, 70)};
  const int x = b.input(shape, b.random.pick({float32, float32, float16, bfloat16}));
  return fleeting(b, b.apply("log", fleeting(b, b.apply("exp", fleeting(b, b.apply("tanh", x))))));
}

int views(Builder& b, int x) {
  for (std::int64_t n = b.random.integer(3, 6); n > 0; --n) {
    x = b.apply(b.random.pick({Family::View, Family::View, Family::View, Family::Join, Family::Gather}), x);
  }
  return combine(b, x, x);
}

/// What a driver is tempted to simplify or contract, though each step must round: casts there and back, a
/// product in a sum, and operations that undo each other.
int algebra(Builder& b, int x) {
  x = b.emit(x, {.operation = "astype", .operands = {result(x)}, .dtype = b.any_type(detail::kFloat)});
  const int first = x;
  for (std::int64_t n = b.random.integer(3, 6); n > 0; --n) {
    b.let_go(x);
    const std::int64_t choice = b.random.integer(0, 3);
    if (choice == 0) {
      const int there = fleeting(b, b.apply("astype", x));
      x = b.emit(there, {.operation = "astype", .operands = {result(there)}, .dtype = b.dtype(x)});
    } else if (choice == 1) {
      x = b.apply(b.random.pick({"negative", "abs", "square", "reciprocal", "sqrt", "floor", "exp", "log"}),
                  x);
    } else {
      const std::string_view name = b.random.pick({"add", "subtract", "multiply", "divide", "minimum"});
      x = b.emit(x, {.operation = name, .operands = {result(x), result(b.random.pick({x, first, first}))}});
    }
  }
  return x;
}

/// x - reduce(x), once or more, as in softmax and layer norm.
int normalise(Builder& b, int x) {
  const Numbers axes = b.any_axes(x);
  for (std::int64_t n = b.random.integer(1, 2); n > 0; --n) {
    x = combine(b, x, reduce(b, b.random.chance(0.5) ? b.apply("square", x) : x, axes));
  }
  return x;
}

/// A costly value, read at shifted positions.
int stencil(Builder& b, int /*x*/) {
  const int costly = costly_matrix(b);
  const std::int64_t count = b.length(costly, 0) - 3;
  int total = rows(b, costly, 0, count);
  for (std::int64_t shift = 1; shift <= 3; ++shift) total = combine(b, total, rows(b, costly, shift, count));
  return total;
}

/// A costly value, reduced over each axis.
int crossed(Builder& b, int /*x*/) {
  const int costly = costly_matrix(b);
  const int columns = reduce(b, costly, {0});
  return combine(b, columns, reduce(b, costly, {1}));
}

/// A costly value whose reader also needs a reduction of it over other axes.
int depends(Builder& b, int /*x*/) {
  const int costly = costly_matrix(b);
  const int centred = combine(b, costly, reduce(b, costly, {1}));
  return combine(b, combine(b, centred, reduce(b, centred, {0})), costly);
}

/// A costly value whose reader also needs its running sums.
int around_scan(Builder& b, int /*x*/) {
  const int costly = costly_matrix(b);
  return combine(
      b, costly,
      b.emit(costly,
             {.operation = "cumulative_sum", .operands = {result(costly)}, .keywords = {{"axis", 0}}}));
}

/// A product of a costly value.
int costly_product(Builder& b, int /*x*/) {
  const int costly = costly_matrix(b);
  const int other = b.input({b.length(costly, 1), b.random.integer(5, 40)}, b.dtype(costly));
  return b.emit(costly, {.operation = "matmul", .operands = {result(costly), result(other)}});
}

/// Each row meets the reduction of another row.
int foreign_rows(Builder& b, int /*x*/) {
  const int matrix = costly_matrix(b);
  const int totals = reduce(b, matrix, {1});
  return combine(b, matrix,
                 b.emit(totals, {.operation = "flip", .operands = {result(totals)}, .numbers = {0}}));
}

/// Too long for one kernel. Its operations keep the values finite and different.
int chain(Builder& b, int /*x*/) {
  const Shape shape = {b.random.integer(1, 70)};
  const int first = b.input(shape, b.random.pick({float32, int32, uint8}));
  int x = first;
  for (std::int64_t n = b.random.integer(200, 260); n > 0; --n) {
    const std::string_view name = b.random.pick({"add", "subtract"});
    const Source other = b.random.chance(0.5) ? result(first) : b.scalar_for(b.dtype(x));
    x = fleeting(b, b.emit(x, {.operation = name, .operands = {result(x), other}}));
  }
  return b.apply("square", x);
}

int many_inputs(Builder& b, int x) {
  if (b.size(x) > 500 || b.dtype(x) == bool_) x = b.input({b.random.integer(1, 70)}, float32);
  for (std::int64_t n = b.random.pick({6, 9, 40}); n > 0; --n) {
    x = fleeting(b, combine(b, x, b.input(b.shape(x), b.dtype(x))));
  }
  return b.apply("square", x);
}

/// Few rows, long enough to be split.
int long_reduction(Builder& b, int /*x*/) {
  const std::int64_t any_length = b.random.integer(70'000, 100'000);
  const std::int64_t length = b.random.chance(0.5) ? any_length / 4 * 4 : any_length;
  const auto [shape, axes] = b.random.pick<std::pair<Shape, Numbers>>(
      {{{length}, {0}}, {{2, length}, {1}}, {{length / 2, 3}, {0}}, {{length / 150, 2, 150}, {0, 2}}});
  const int x = b.input(shape, b.any_type());
  const int reduced = reduce(b, x, axes);
  return b.random.chance(0.5) ? combine(b, x, reduced) : reduced;
}

/// An axis that takes a scan or a sort more than one step.
int long_line(Builder& b, int /*x*/) {
  const Shape shape = {b.random.pick({1, 1, 2}), b.random.integer(1000, 5000)};
  const int x = b.input(shape, b.any_type());
  const std::string_view name = b.random.pick({"sort", "argsort", "cumulative_sum", "cumulative_prod"});
  return b.emit(x, {.operation = name, .operands = {result(x)}, .keywords = {{"axis", 1}}});
}

/// Enough elements for the kernels that are unrolled, tiled or without bounds checks.
int large(Builder& b, int /*x*/) {
  const auto shape = b.random.pick<Shape>({{512, 512}, {256, 1024}, {515, 511}, {4096, 64}});
  const int x = b.input(shape, b.any_type());
  const int other = b.apply(b.random.pick({"matrix_transpose", "flip", "sum", "max", "slice"}), x);
  return combine(b, other, b.random.chance(0.5) ? x : other);
}

/// Rebinds a stored value, whose memory may be reused only if each element is read where it is written.
int rebind(Builder& b, int x) {
  for (std::int64_t n = b.random.integer(1, 2); n > 0; --n) {
    b.observe(kEval, fleeting(b, x));
    const int other = b.random.chance(0.3)
                          ? reduce(b, x, b.any_axes(x))
                          : b.apply(b.random.pick({"flip", "matrix_transpose", "roll", "input"}), x);
    x = combine(b, x, b.random.chance(0.2) ? rows(b, x, 0, 1) : other);
  }
  return x;
}

/// Updates of a stored value, with readers of its old elements in between.
int updates(Builder& b, int x) {
  if (b.random.chance(0.5)) b.observe(kEval, x);
  for (std::int64_t n = b.random.integer(2, 3); n > 0; --n) {
    if (b.random.chance(0.7)) b.let_go(x);
    const int before = x;
    x = b.random.chance(0.7) ? b.apply("assign_slice", x) : b.apply(Family::Update, x);
    if (b.random.chance(0.3)) combine(b, b.apply("flip", before), x);
  }
  return x;
}

/// A product with a prologue and an epilogue. A few are deep enough to be split.
int layer(Builder& b, int /*x*/) {
  const bool deep = b.random.chance(0.2);
  const Shape shape = {deep ? b.random.integer(1, 5) : b.random.integer(1, 70),
                       deep ? b.random.integer(1000, 5000) : b.random.integer(5, 70)};
  int x = b.input(shape, b.any_type(detail::kNumeric));
  x = fleeting(b, b.apply(b.random.pick({"astype", "multiply", "flip", "tanh", "exp"}), x));
  x = b.apply("add", b.apply("matmul", x));
  return b.apply(b.random.pick({"relu", "astype", "matrix_transpose", "sum", "matmul", "slice"}), x);
}

}  // namespace

std::span<const Pattern> patterns() {
  // Those that cost least to compile and run, and find most, have several turns.
  static constexpr std::array<Pattern, 28> kPatterns = {
      views,     normalise,    rebind,  updates,     layer,          stencil,     crossed,
      depends,   foreign_rows, chain,   many_inputs, long_reduction, long_line,   large,
      views,     updates,      layer,   views,       updates,        layer,       rebind,
      normalise, updates,      algebra, algebra,     algebra,        around_scan, costly_product};
  return kPatterns;
}

int combine(Builder& b, int x, int y) {
  const std::string_view name = b.random.pick({"add", "subtract", "multiply", "maximum"});
  const bool swapped = b.random.chance(0.5);
  return b.emit(x, {.operation = name, .operands = {result(swapped ? y : x), result(swapped ? x : y)}});
}

}  // namespace vkfuse::fuzz
