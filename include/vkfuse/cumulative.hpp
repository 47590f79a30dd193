#pragma once

#include <cstdint>
#include <optional>

#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

/// The keyword arguments of `cumulative_sum` and `cumulative_prod`.
struct CumulativeOptions {
  std::optional<DType> dtype =
      std::nullopt;              ///< What `x` is cast to first, and the result's. Default: as for `sum`.
  bool include_initial = false;  ///< Start with the total of no elements, which makes the axis one longer.
};

/// The running sums along `axis`, which may be left out if `x` has only one. 16-bit floats accumulate in
/// float32.
VKFUSE_API Tensor cumulative_sum(const Tensor& x, std::optional<std::int64_t> axis = std::nullopt,
                                 const CumulativeOptions& options = {});
/// The running products, likewise.
VKFUSE_API Tensor cumulative_prod(const Tensor& x, std::optional<std::int64_t> axis = std::nullopt,
                                  const CumulativeOptions& options = {});

}  // namespace vkfuse
