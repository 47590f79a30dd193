#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace vkfuse::detail {

/// Why a value passes through memory from one kernel to another.
enum class CutReason : std::uint8_t {
  FusionOff,
  CostlyToRecompute,
  ReductionUsedElsewhere,
  SplitReduction,
  DifferentLoops,
  Dependency,
  TooManyBindings,
  KernelTooLarge,
  CostlyPrologue,
  UpdatedInPlace,
  EndsKernel,
  CustomKernel,
};

/// What `explain` says for each reason, in its order.
inline constexpr std::array<std::string_view, 12> kCutReasons = {
    "fusion is off",
    "it is read at several or shifted positions, and storing it costs less than recomputing it",
    "the reduction is read outside its own row",
    "a long reduction is split so that many groups share it",
    "its reader loops over a different shape or different axes",
    "its reader also needs a kernel that must run in between",
    "one kernel would need more buffers than the device can bind",
    "one kernel would be too large",
    "a matrix product loads it many times, and recomputes only views, casts and scaling",
    "an update writes into its memory, or would overwrite what it is computed from",
    "a scan, a sort or an update ends its kernel, and a matrix product takes only elementwise work after it",
    "a custom kernel reads and writes whole buffers",
};

struct Cut {
  CutReason reason;
  std::string value;  ///< Such as "%3 = sum float32[4, 1]".
  int producer;       ///< Kernels of the plan.
  int consumer;
};

}  // namespace vkfuse::detail
