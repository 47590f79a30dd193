#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "backends/vulkan/command_list.hpp"
#include "backends/vulkan/excerpt.hpp"

namespace vkfuse::detail::vulkan {

/// A plan's kernels, compiled for buffers that are reached in one way.
using Variant = std::vector<CompiledStep>;

/// Plans know nothing of excerpts, so that any buffer can take the place of any other, as in a replayed
/// sequence. The kernels that meet one are generated anew instead.
class VulkanExecutable final : public Executable {
 public:
  using Compile = absl::FunctionRef<Variant(std::span<const Kernel>, std::span<const Reach>)>;

  VulkanExecutable(ExecutionPlan planned, Compile compile);
  /// Hand-written steps, which cannot adapt.
  explicit VulkanExecutable(std::vector<CompiledStep> steps);

  /// Compiles only for a new combination of reaches. Any thread may call it.
  const Variant& variant_for(std::span<Storage* const> buffers, const Capabilities& device,
                             Compile compile) const;
  /// The plan's buffers that users' kernels bind.
  [[nodiscard]] std::span<const int> custom_buffers() const { return custom_buffers_; }

 private:
  using Reaches = absl::InlinedVector<Reach, 32>;

  Variant usual_;
  std::vector<int> custom_buffers_;
  mutable std::mutex mutex_;
  mutable std::map<Reaches, Variant> others_;
};

}  // namespace vkfuse::detail::vulkan
