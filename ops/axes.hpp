#pragma once

// The checks on axes and shapes that several operations share.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "absl/container/inlined_vector.h"
#include "vkfuse/axes.hpp"
#include "vkfuse/shape.hpp"

namespace vkfuse::detail {

/// A set of axes, with bit `k` for axis `k`.
using AxisMask = std::uint32_t;

constexpr bool contains(AxisMask mask, std::size_t axis) { return ((mask >> axis) & 1U) != 0; }

/// `axis` counted from the first of `rank` axes. Throws, naming `name`, if there is no such axis.
std::size_t resolve_axis(const char* name, std::int64_t axis, std::size_t rank);

/// Throws, naming `name`, if an axis is out of range or given twice.
AxisMask resolve_axes(const char* name, const Axes& axes, std::size_t rank);

/// Axes counted from the first, in an order that matters.
using AxisList = absl::InlinedVector<std::size_t, max_rank>;

/// `resolve_axes`, in the order given.
AxisList list_axes(const char* name, const Axes& axes, std::size_t rank);

/// The axes that are not in `list`, in ascending order.
AxisList other_axes(const AxisList& list, std::size_t rank);

/// The product of lengths that are not negative, or `kMaxElements + 1` if it is more than `kMaxElements`.
std::int64_t bounded_product(std::int64_t a, std::int64_t b);

/// The shape that both broadcast to, if there is one.
std::optional<Shape> try_broadcast(const Shape& a, const Shape& b);
/// The same, but it throws, naming `name`, if there is none.
Shape broadcast_shapes(const char* name, const Shape& a, const Shape& b);

/// Whether `from` stretches to `to`, with no change to `to`.
bool broadcasts_to(const Shape& from, const Shape& to);

/// Axes as error messages quote them: "{0, -1}".
std::string describe(const Axes& axes);

}  // namespace vkfuse::detail
