#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "tests/fuzz/program.hpp"
#include "tests/support/data.hpp"

namespace vkfuse::fuzz {

/// A step chooses one of these first, so that the many elementwise functions do not crowd out the rest.
enum class Family : std::uint8_t {
  Creation,
  Elementwise,
  View,
  Join,
  Reduction,
  Product,
  Network,
  Gather,
  Update,
  Ordering,
  /// Reads data at the call, which may decide its shape. So nothing uses its result, and no plan need repeat.
  Waiting,
};

/// Grows a valid program. Values are named by their instructions' ids. A step that turns out invalid, or too
/// large, adds nothing.
class Builder {
 public:
  /// Every value will have one of `types`.
  Builder(std::uint64_t seed, std::vector<DType> types) : random(seed), types_(std::move(types)) {}

  test::Random random;

  [[nodiscard]] Shape shape(int x) const { return values_.at(x).shape(); }
  [[nodiscard]] DType dtype(int x) const { return values_.at(x).dtype(); }
  [[nodiscard]] std::int64_t size(int x) const { return values_.at(x).size(); }
  [[nodiscard]] std::int64_t rank(int x) const { return static_cast<std::int64_t>(shape(x).size()); }
  /// A negative axis counts from the end. 1 for an axis that is not there.
  [[nodiscard]] std::int64_t length(int x, std::int64_t axis) const;

  // Steps. Those that take a value return it if they have no other that later steps can use.

  /// Adds an instruction, and returns its id unless it was refused.
  std::optional<int> emit(Instruction instruction);
  int emit(int x, Instruction instruction);
  /// Adds an operation on `x` with random arguments; nothing if they were refused.
  std::optional<int> attempt(std::string_view name, int x);
  int apply(std::string_view name, int x) { return attempt(name, x).value_or(x); }
  int apply(Family family, int x);
  int input(const Shape& shape, DType dtype);
  /// Integers for an axis of this length. In a few rounds, one is out of range.
  int indices(const Shape& shape, std::int64_t length);
  /// An input or another new value, stored or computed, with this shape.
  int value(const Shape& shape, DType dtype);
  /// Adds `kEval` or `kRead`.
  void observe(std::string_view how, int x);
  /// Has `x` dropped after its last use, whatever chance says.
  void let_go(int x) { fleeting_.insert(x); }

  /// The program, with most values dropped after their last use, and a few that are never used.
  Program finish();

  // Choices.

  DType any_type();
  DType any_type(detail::Kind kinds);
  /// Mostly the type of `x`.
  DType type_like(int x) { return random.chance(0.8) ? dtype(x) : any_type(); }
  int any_value();
  Shape any_shape();
  std::int64_t any_axis(int x);
  Numbers shuffled_axes(int x);
  Numbers any_axes(int x);
  Slice any_slice(std::int64_t length);
  std::vector<Subscript> any_slices(int x);
  /// A shape that broadcasts to this one.
  Shape narrowed(const Shape& shape);
  Source scalar_for(DType dtype);
  /// An operand that broadcasts with `x`: a scalar, an earlier value or a new one.
  Source partner(int x);
  /// 0 or 1.
  std::int64_t flag(double probability = 0.5) { return random.chance(probability) ? 1 : 0; }

 private:
  std::vector<DType> types_;
  Program program_;
  std::map<int, Tensor>
      values_;  // on the reference device, which gives each its shape and type or refuses it
  std::set<int> fleeting_;
  std::int64_t largest_input_ = 0;
  int next_id_ = 0;
};

}  // namespace vkfuse::fuzz
