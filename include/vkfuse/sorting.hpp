#pragma once

// In all of these, -0 equals +0, and NaN comes after every number, whichever way the order runs.

#include <cstdint>

#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// The keyword arguments of `sort` and `argsort`.
struct SortOptions {
  bool descending = false;
  bool stable = true;  ///< Whether equal elements must keep their order. They do either way.
};

/// `x` with each line along `axis` in order.
VKFUSE_API Tensor sort(const Tensor& x, std::int64_t axis = -1, const SortOptions& options = {});
/// The int32 indices along `axis` that would sort `x`.
VKFUSE_API Tensor argsort(const Tensor& x, std::int64_t axis = -1, const SortOptions& options = {});

/// The keyword arguments of `top_k`.
struct TopKOptions {
  bool largest = true;  ///< Otherwise the smallest.
};

/// What `top_k` returns.
struct TopKResult {
  Tensor values;
  Tensor indices;  ///< Where they lie along the axis, as int32.
};

/// The `k` largest elements along `axis`, largest first. Among equals, the earliest comes first.
VKFUSE_API TopKResult top_k(const Tensor& x, std::int64_t k, std::int64_t axis = -1,
                            const TopKOptions& options = {});

}  // namespace vkfuse
