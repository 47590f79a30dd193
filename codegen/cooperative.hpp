#pragma once

#include <array>
#include <string>

#include "codegen/emitter.hpp"

namespace vkfuse::detail {

/// The middle of the Contract skeleton's cooperative-matrix schedule. The staged tiles hold float16 in pairs,
/// each in the direction that its operand was loaded in. Each subgroup sums some blocks of the group's
/// results, and hands them back through shared memory, so the epilogue is the usual one.
class CooperativeProduct {
 public:
  /// Declares the sums.
  explicit CooperativeProduct(Emitter& emitter);

  /// Stages four neighbours of operand `side`: vector number `along` of `line`, both GLSL variables.
  void stage(int side, const Lanes& values);
  /// Adds the product of the tiles.
  void multiply();
  /// Sets the invocation's `sum0` and so on, whose first row in the tile is `row`.
  void finish(const std::string& row);

 private:
  [[nodiscard]] int words_in_line(int side) const;
  void place_block(int number);
  void load(int side, int first_column);

  Writer& out_;
  const Schedule& schedule_;
  DeviceLimits::CooperativeMatrix shape_;
};

}  // namespace vkfuse::detail
