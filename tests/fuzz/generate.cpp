#include "tests/fuzz/generate.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "tests/fuzz/operations.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/functions.hpp"

namespace vkfuse::fuzz {
namespace {

using Kind = Source::Kind;
using Numbers = std::vector<std::int64_t>;

constexpr std::int64_t kMostElements = 100'000;

Source result(int id) { return {.id = id}; }

/// Each step takes the id of a value and returns that of a value made from it. A step that turns out invalid,
/// or too large, adds nothing and returns what it was given.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : seed_(seed), random_(seed) {}

  Program run() {
    using Step = int (Generator::*)(int);
    constexpr std::array<Step, 11> kPatterns = {
        &Generator::step,    &Generator::normalise,   &Generator::stencil,        &Generator::crossed,
        &Generator::chain,   &Generator::many_inputs, &Generator::long_reduction, &Generator::update_in_place,
        &Generator::depends, &Generator::views,       &Generator::foreign_rows};
    int x = create(any_shape(), any_type());
    const std::int64_t steps = random_.integer(3, 10);
    const std::int64_t pattern_at = random_.integer(0, steps - 1);
    for (std::int64_t i = 0; i < steps; ++i) {
      if (x < 0 || values_.at(x).size() == 0) x = input(any_shape(), any_type());
      if (random_.chance(0.2)) x = any_value();
      x = i == pattern_at ? (this->*kPatterns[seed_ % kPatterns.size()])(x) : step(x);
      if (random_.chance(0.12)) observe(random_.pick({kEval, kRead}), any_value());
    }
    return with_drops();
  }

 private:
  // Single operations.

  int step(int x) {
    switch (random_.integer(0, 11)) {
      case 0: return unary(x);
      case 1: return emit({"astype", {result(x)}, {}, false, any_type()});
      case 2: return ternary(x);
      case 3:
      case 4: return view(x);
      case 5: return join(x);
      case 6: return reduce(x, any_axes(x), random_.chance(0.5));
      case 7: return random_.chance(0.5) ? normalise(x) : unary(x);
      default: return binary(random_.pick(test::binary_functions()).name, x, partner(x));
    }
  }

  int unary(int x) { return emit({random_.pick(test::unary_functions()).name, {result(x)}}); }

  int binary(std::string_view name, int x, Source other) {
    const std::size_t before = program_.size();
    const int id = random_.chance(0.5) ? emit({name, {result(x), other}}) : emit({name, {other, result(x)}});
    return program_.size() > before ? id : x;
  }

  int combine(int x, int y) {
    return binary(random_.pick({"add", "subtract", "multiply", "maximum"}), x, result(y));
  }

  int ternary(int x) {
    if (random_.chance(0.3)) return emit({"clip", {result(x), partner(x), scalar_for(dtype(x))}});
    const int condition = random_.chance(0.7) ? binary("less", x, partner(x)) : input(shape(x), any_type());
    return emit({"where", {result(condition), random_.chance(0.8) ? result(x) : partner(x), partner(x)}});
  }

  int reduce(int x, const Numbers& axes, bool keepdims) {
    const std::string_view name =
        random_.chance(0.3) ? "sum" : random_.pick(test::reduction_functions()).name;
    return emit({name, {result(x)}, axes, keepdims});
  }

  int view(int x) {
    const Shape own = shape(x);
    switch (random_.integer(0, 10)) {
      case 0: return emit({"broadcast_to", {result(x)}, {}, false, dtype(x), stretched(own)});
      case 1:
      case 2: return emit({"reshape", {result(x)}, {}, false, dtype(x), factors(values_.at(x).size())});
      case 3:
      case 4: return emit({"permute_dims", {result(x)}, shuffled_axes(x)});
      case 5: return emit({"matrix_transpose", {result(x)}});
      case 6: return emit({"flip", {result(x)}, any_axes(x)});
      case 7: {
        const auto unit = std::ranges::find(own, 1);
        if (unit != own.end()) return emit({"squeeze", {result(x)}, {unit - own.begin()}});
        return emit({"expand_dims", {result(x)}, {random_.integer(0, rank(x))}});
      }
      default: return emit({"slice", {result(x)}, any_slices(own)});
    }
  }

  int join(int x) {
    if (random_.chance(0.4)) {
      Numbers widths(2 * shape(x).size());
      for (std::int64_t& width : widths) width = random_.pick({0, 0, 0, 1, 1, 2, 4});
      return emit({"pad", {result(x), scalar_for(dtype(x))}, widths});
    }
    const bool stacks = rank(x) == 0 || random_.chance(0.25);
    const std::int64_t axis = random_.integer(0, stacks ? rank(x) : rank(x) - 1);
    std::vector<Source> parts = {result(x)};
    for (std::int64_t more = random_.pick({1, 1, 2, 4}); more > 0; --more) {
      Shape part = shape(x);
      if (!stacks) part[static_cast<std::size_t>(axis)] = random_.pick({0, 1, 2, 3, 4, 8});
      const int other =
          random_.chance(0.5) ? unary(x) : input(part, random_.chance(0.8) ? dtype(x) : any_type());
      parts.insert(random_.chance(0.5) ? parts.begin() : parts.end(), result(other));
    }
    return emit({stacks ? "stack" : "concat", parts, {axis}});
  }

  int create(const Shape& shape, DType dtype) {
    int id = -1;
    if (random_.chance(0.06)) {
      id = emit({"full", {scalar_for(dtype)}, {}, false, dtype, shape});
    } else if (shape.size() == 1 && random_.chance(0.2)) {
      id = emit({random_.pick({"arange", "linspace"}), {}, {random_.pick({1, 3, -2})}, false, dtype, shape});
    } else if (shape.size() == 2 && random_.chance(0.1)) {
      id = emit({"eye", {}, {}, false, dtype, shape});
    }
    return id < 0 ? input(shape, dtype) : id;
  }

  int input(const Shape& shape, DType dtype) { return emit({kInput, {}, {}, false, dtype, shape}); }

  /// An operand that broadcasts with `x`: a scalar, an earlier value or a new one.
  Source partner(int x) {
    if (random_.chance(0.3)) return random_.chance(0.8) ? scalar_for(dtype(x)) : scalar_for(any_type());
    if (random_.chance(0.02)) return result(emit({"full_like", {result(x), scalar_for(dtype(x))}}));
    for (int attempt = 0; attempt < 3; ++attempt) {
      const int other = any_value();
      if (broadcasts(shape(x), shape(other)) && (other != x || random_.chance(0.2))) return result(other);
    }
    Shape narrowed;
    const bool narrows = random_.chance(0.5);
    for (const std::int64_t length : shape(x)) {
      if (narrows && narrowed.empty() && random_.chance(0.3)) continue;
      narrowed.push_back(narrows && random_.chance(0.4) ? 1 : length);
    }
    return result(create(narrowed, random_.chance(0.7) ? dtype(x) : any_type()));
  }

  // Patterns.

  int views(int x) {
    for (std::int64_t n = random_.integer(3, 6); n > 0; --n) x = random_.chance(0.2) ? join(x) : view(x);
    return combine(x, x);
  }

  /// x - reduce(x), once or more, as in softmax and layer norm.
  int normalise(int x) {
    const Numbers axes = any_axes(x);
    for (std::int64_t n = random_.integer(1, 2); n > 0; --n) {
      x = combine(x, reduce(random_.chance(0.5) ? unary(x) : x, axes, true));
    }
    return x;
  }

  /// A costly value, read at shifted positions.
  int stencil(int x) {
    const int costly = costly_matrix(x);
    const std::int64_t rows = shape(costly)[0];
    int total = emit({"slice", {result(costly)}, {0, rows - 3, 1}});
    for (std::int64_t shift = 1; shift <= 3; ++shift) {
      total = combine(total, emit({"slice", {result(costly)}, {shift, rows - 3 + shift, 1}}));
    }
    return total;
  }

  /// A costly value, reduced over each axis.
  int crossed(int x) {
    const int costly = costly_matrix(x);
    const int columns = reduce(costly, {0}, true);
    return combine(columns, reduce(costly, {1}, true));
  }

  /// A costly value whose reader also needs a reduction of it over other axes.
  int depends(int x) {
    const int costly = costly_matrix(x);
    const int rows = combine(costly, reduce(costly, {1}, true));
    const int columns = reduce(rows, {0}, true);
    return combine(combine(rows, columns), costly);
  }

  /// Each row meets the reduction of another row.
  int foreign_rows(int x) {
    const int matrix = costly_matrix(x);
    return combine(matrix, emit({"flip", {result(reduce(matrix, {1}, true))}, {0}}));
  }

  /// Too long for one kernel. Its operations keep the values finite and different.
  int chain(int x) {
    if (values_.at(x).size() > 500 || dtype(x) == bool_) x = input({random_.integer(1, 70)}, float32);
    const int first = x;
    for (std::int64_t n = random_.integer(200, 260); n > 0; --n) {
      if (dtype(x) == float32 && n % 32 == 0) {
        x = emit({"tanh", {result(x)}});
      } else {
        x = binary(random_.pick({"add", "subtract"}), x,
                   random_.chance(0.5) ? result(first) : scalar_for(dtype(x)));
      }
      fleeting_.push_back(x);
    }
    return unary(x);
  }

  int many_inputs(int x) {
    if (values_.at(x).size() > 500) x = input({random_.integer(1, 70)}, any_type());
    for (std::int64_t n = random_.pick({6, 9, 40}); n > 0; --n) {
      x = binary(random_.pick({"add", "subtract"}), x, result(input(shape(x), float32)));
      fleeting_.push_back(x);
    }
    return unary(x);
  }

  /// Few rows, long enough to be split.
  int long_reduction(int /*x*/) {
    const std::int64_t length = random_.integer(20'000, 33'000) & (random_.chance(0.5) ? ~3 : ~0);
    const auto [lengths, axes] = random_.pick<std::pair<Shape, Numbers>>(
        {{{3 * length}, {0}}, {{3, length}, {1}}, {{length, 3}, {0}}, {{length / 100, 2, 150}, {0, 2}}});
    int x = input(lengths, any_type());
    if (random_.chance(0.5)) x = unary(x);
    const int reduced = reduce(x, axes, true);
    return random_.chance(0.5) ? combine(x, reduced) : unary(reduced);
  }

  /// Rebinds a stored value, whose memory may be reused only if each element is read where it is written.
  int update_in_place(int x) {
    for (std::int64_t n = random_.integer(2, 3); n > 0; --n) {
      observe(kEval, x);
      fleeting_.push_back(x);
      int other = x;
      switch (random_.integer(0, 4)) {
        case 0: other = emit({"flip", {result(x)}, any_axes(x)}); break;
        case 1: other = emit({"matrix_transpose", {result(x)}}); break;
        case 2: other = reduce(x, any_axes(x), true); break;
        case 3: other = emit({"slice", {result(x)}, {0, 1, 1}}); break;
        default: other = input(shape(x), dtype(x));
      }
      x = combine(x, other);
    }
    return x;
  }

  /// `x` if it is a fair-sized matrix, or else a new one, through functions that nobody would compute twice.
  int costly_matrix(int x) {
    if (rank(x) != 2 || std::ranges::min(shape(x)) < 17) {
      x = input({random_.integer(17, 40), random_.integer(17, 70)}, float32);
    }
    x = emit({"exp", {result(emit({"tanh", {result(x)}}))}});
    return emit({"pow", {result(x), scalar_for(float32)}});
  }

  // Choices.

  DType any_type() {
    return random_.pick({float32, float32, float32, float32, int32, int32, uint8, uint8, bool_});
  }

  int any_value() {
    const auto newest = static_cast<std::ptrdiff_t>(random_.index(std::min<std::size_t>(values_.size(), 10)));
    return std::next(values_.rbegin(), newest)->first;
  }

  Source scalar_for(DType dtype) {
    if (dtype == bool_) return {Kind::Bool};
    if (dtype == float32) return {Kind::Real};
    return {dtype == int32 && random_.chance(0.3) ? Kind::Negative : Kind::Natural};
  }

  Shape any_shape() {
    const int rank = random_.pick({0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 8});
    Shape shape;
    std::int64_t room = 6000;
    for (int axis = 0; axis < rank; ++axis) {
      std::int64_t length =
          random_.pick({1, 2, 3, 3, 4, 4, 5, 7, 8, 12, 16, 17, 31, 32, 33, 64, 100, 128, 257, 1024});
      if (axis > 0 && random_.chance(0.2)) length = std::max<std::int64_t>(shape[shape.size() - 1], 1);
      if (length > room || rank > 4) length = std::min(room, random_.integer(1, 4));
      room /= length;
      shape.push_back(random_.chance(0.01) ? 0 : length);
    }
    return shape;
  }

  Numbers shuffled_axes(int x) {
    Numbers axes(shape(x).size());
    std::iota(axes.begin(), axes.end(), 0);
    for (std::size_t n = axes.size(); n > 1; --n) std::swap(axes[n - 1], axes[random_.index(n)]);
    return axes;
  }

  Numbers any_axes(int x) {
    if (rank(x) > 0 && random_.chance(0.3)) return {-1};
    Numbers axes = shuffled_axes(x);
    if (!axes.empty()) axes.resize(random_.chance(0.03) ? 0 : 1 + random_.index(axes.size()));
    return axes;
  }

  Numbers any_slices(const Shape& shape) {
    Numbers numbers;
    for (const std::int64_t length : shape) {
      const bool whole = random_.chance(0.4);
      const std::int64_t first = whole ? 0 : random_.integer(0, length / 2);
      const std::int64_t last = whole ? length - 1 : random_.integer(length / 2, length);
      const std::int64_t step = whole ? 1 : random_.pick({1, 1, 1, 2, 3, 4, -1, -2});
      const Numbers slice =
          step > 0 ? Numbers{first, last + 1, step} : Numbers{last, first - length - 1, step};
      numbers.insert(numbers.end(), slice.begin(), slice.end());
    }
    return numbers;
  }

  Shape stretched(const Shape& shape) {
    Shape wider;
    if (shape.size() < max_rank && random_.chance(0.6)) wider.push_back(random_.integer(2, 5));
    for (const std::int64_t length : shape) wider.push_back(length == 1 ? random_.integer(1, 8) : length);
    return wider;
  }

  /// A shape of `count` elements.
  Shape factors(std::int64_t count) {
    Shape shape;
    for (std::int64_t more = random_.integer(0, 3); more > 0; --more) {
      const std::int64_t length =
          std::gcd(count, random_.pick<std::int64_t>({2, 3, 4, 6, 8, 20, 21, 48, 527}));
      shape.push_back(length);
      count /= length;
    }
    shape.push_back(count);
    return shape;
  }

  static bool broadcasts(const Shape& a, const Shape& b) {
    for (std::size_t back = 1; back <= std::min(a.size(), b.size()); ++back) {
      const auto [least, greatest] = std::minmax({a[a.size() - back], b[b.size() - back]});
      if (least != greatest && least != 1) return false;
    }
    return true;
  }

  // The program.

  [[nodiscard]] Shape shape(int x) const { return values_.at(x).shape(); }
  [[nodiscard]] DType dtype(int x) const { return values_.at(x).dtype(); }
  [[nodiscard]] std::int64_t rank(int x) const { return static_cast<std::int64_t>(shape(x).size()); }

  /// Records the instruction on the reference device, which gives its shape and type or refuses it.
  int emit(Instruction instruction) {
    const auto tensor = std::ranges::find_if(instruction.operands, &Source::is_result);
    const int fallback = tensor == instruction.operands.end() ? -1 : tensor->id;
    instruction.id = static_cast<int>(values_.size());
    instruction.seed = random_.bits();
    Tensor value;
    try {
      value = perform(instruction, values_, test::reference_device(), kBlankRound);
      // The values of an `arange` change from round to round, and those of a later one might not fit.
      if (instruction.operation == "arange" && value.dtype() == uint8) return fallback;
    } catch (const Error& error) {
      if (error.code() == ErrorCode::Internal) throw;
      return fallback;
    }
    if (value.size() > kMostElements && instruction.operation != kInput) return fallback;
    instruction.dtype = value.dtype();
    instruction.shape = value.shape();
    values_[instruction.id] = std::move(value);
    program_.push_back(std::move(instruction));
    return program_.back().id;
  }

  void observe(std::string_view how, int x) { program_.push_back({how, {result(x)}}); }

  /// Drops most values after their last use, and a few that are never used.
  Program with_drops() {
    std::map<int, std::size_t> last_use;
    for (std::size_t at = 0; at < program_.size(); ++at) {
      for (const Source& source : program_[at].operands) {
        if (source.is_result()) last_use[source.id] = at;
      }
    }
    std::multimap<std::size_t, int> drops;
    const double keep = random_.pick({0.0, 0.1, 0.3});
    for (std::size_t at = 0; at < program_.size(); ++at) {
      if (!program_[at].has_result()) continue;
      const int id = program_[at].id;
      if (!last_use.contains(id)) {
        if (random_.chance(0.05)) drops.emplace(at, id);
      } else if (std::ranges::count(fleeting_, id) > 0 || !random_.chance(keep)) {
        drops.emplace(last_use[id], id);
      }
    }
    Program program;
    auto drop = drops.begin();
    for (std::size_t at = 0; at < program_.size(); ++at) {
      program.push_back(program_[at]);
      for (; drop != drops.end() && drop->first == at; ++drop)
        program.push_back({kDrop, {result(drop->second)}});
    }
    return program;
  }

  std::uint64_t seed_;
  test::Random random_;
  Program program_;
  std::map<int, Tensor> values_;
  std::vector<int> fleeting_;  // values that are always dropped
};

}  // namespace

Program generate(std::uint64_t seed) { return Generator(seed).run(); }

}  // namespace vkfuse::fuzz
