#pragma once

#include <cstdint>

#include "ir/device_limits.hpp"
#include "ir/kernel.hpp"

namespace vkfuse::detail {

/// A reduction seen as rows (the kept axes) of columns (the reduced ones), and the order its elements are
/// combined in. It follows from shape, axes and device alone. Strides and neighbouring operations depend on
/// where drains fell, and must not change a sum.
struct RowGeometry {
  Shape shape;               ///< The operand's, without axes of length one and with like neighbours joined.
  std::int64_t reduced = 0;  ///< A mask of that shape's axes.
  std::int64_t rows = 1;
  std::int64_t columns = 1;

  std::int64_t span = 1;  ///< Columns in each part of a split row; otherwise all.
  int group_size = 1;
  int team = 1;
  int together = kLanes;
  bool across = false;  ///< The innermost axis is kept.

  [[nodiscard]] std::int64_t parts() const { return ceil_div(columns, span); }
  [[nodiscard]] std::int64_t elements() const { return rows * columns; }
  /// The row-major position, in the operand, of a row's column.
  Index position(IndexPool& pool, Index row, Index column) const;
  /// The row that a position lies in.
  Index row_of(IndexPool& pool, Index position) const;
  /// The part of a Row kernel's schedule that fixes the order.
  [[nodiscard]] Schedule schedule() const;

  friend bool operator==(const RowGeometry&, const RowGeometry&) = default;
};

/// Reductions this short combine their elements one by one, so they can be unrolled into any kernel.
inline constexpr std::int64_t kMaxUnrolledColumns = kLanes;

/// lavapipe before 25.0 ends an invocation's loops after 65,535 turns in all. These two keep well below that.
inline constexpr std::int64_t kMaxVectorsPerInvocation = 4096;
inline constexpr int kMaxReductionsPerKernel = 8;

RowGeometry row_geometry(const Shape& shape, std::int64_t reduced, const DeviceLimits& limits);

}  // namespace vkfuse::detail
