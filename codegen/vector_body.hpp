#pragma once

#include <array>
#include <optional>
#include <vector>

#include "codegen/emitter.hpp"
#include "codegen/operators.hpp"

namespace vkfuse::detail {

/// One element that an invocation works on.
struct Point {
  Coordinates variables;  ///< The kernel's row and column, in terms of the skeleton's variables.
  bool spare = false;     ///< It may lie outside the kernel's loops, so its loads must be kept in bounds.
};
using Points = std::array<Point, kLanes>;

/// A kernel's scalar instructions, evaluated at four points at once. What is the same at all four is computed
/// once, and loads and stores that turn out to be neighbours become one.
class VectorBody {
 public:
  VectorBody(Emitter& emitter, const Points& points);

  /// Emits the loads that are whole packs at these points. Other bodies then take elements from them.
  void preload_packs();

  /// Emits an instruction and what it needs, unless that has been done or defined.
  Lanes value(int id);
  void define(int id, const Lanes& value) { values_[id] = value; }

  /// The value of a kernel index, as `dtype` (int32, or bool for plain `uint`s).
  Lanes position(Index index, DType dtype);
  /// Whether it is below `bound`.
  Lanes below(Index index, std::int64_t bound);

  /// Emits all that a store needs. All loads come before all stores, since a buffer may be overwritten in
  /// place.
  void prepare(const Store& store);
  /// Emits a store, for the lanes where `valid` holds. Valid lanes come first, so a store of a whole pack
  /// that has spare ones runs into the padding at the end of its buffer.
  void store(const Store& store, std::optional<Lanes> valid);

 private:
  using Indices = std::array<Index, kLanes>;
  // An element as a component of a pack.
  struct Slot {
    Index pack;
    int component;
  };
  using Slots = std::array<std::optional<Slot>, kLanes>;

  void hide_constant(const Instruction& cast, Lanes& operand);
  Indices at_points(Index index);
  Slots slots(const Indices& elements, int width);
  static bool fill_packs(const Slots& slots, int width);
  void store_maximum(const Store& store, const std::optional<Lanes>& valid);
  Lanes load(const Instruction& load);
  // `first` is the vector's first unit.
  Buffers::Place place_of(const Instruction& load, Index index, Index first, int width, bool spare);
  std::string load_at(const Instruction& load, Index index, Index first, int width, bool spare);

  Emitter* emitter_;
  std::vector<Substitution> substitutions_;
  std::array<bool, kLanes> spare_{};
  std::vector<std::optional<Lanes>> values_;
};

/// Where both conditions hold. A missing one always does.
std::optional<Lanes> both(Writer& out, const std::optional<Lanes>& a, const std::optional<Lanes>& b);

}  // namespace vkfuse::detail
