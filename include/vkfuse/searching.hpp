#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// For each axis of `x`, the int32 indices of the nonzero elements, in row-major order. Waits to read their
/// count.
VKFUSE_API std::vector<Tensor> nonzero(const Tensor& x);

/// Which end of a run of equal elements `searchsorted` finds.
enum class Side : std::uint8_t { Left, Right };

/// The keyword arguments of `searchsorted`.
struct SearchSortedOptions {
  Side side = Side::Left;
  std::optional<Tensor> sorter = std::nullopt;  ///< The indices that sort `x1`, if it is not in order itself.
};

/// For each element of `x2`, the int32 index at which to insert it into `x1`, which has one axis and is in
/// the order that `sort` gives, so that it stays so.
VKFUSE_API Tensor searchsorted(const Tensor& x1, const Tensor& x2, const SearchSortedOptions& options = {});

}  // namespace vkfuse
