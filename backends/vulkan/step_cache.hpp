#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "backends/vulkan/command_list.hpp"

namespace vkfuse::detail::vulkan {

/// Turns kernels into steps, and writes GLSL only for those that it has not met with these very sizes. Most
/// of a new plan's kernels have been: in the model's previous layer, or at the sequence's previous length.
class StepCache {
 public:
  static constexpr std::size_t kCapacity = 512;

  using Compile = absl::FunctionRef<std::vector<CompiledStep>(std::vector<Step>)>;

  explicit StepCache(const DeviceLimits& limits) : limits_(&limits) {}

  /// Calls `compile` once, with the new ones. `reaches` is as for `generate_shader`. Any thread may call it.
  std::vector<CompiledStep> steps_for(std::span<const Kernel> kernels, std::span<const Reach> reaches,
                                      Compile compile);

 private:
  using Steps = absl::flat_hash_map<Digest, std::shared_ptr<const CompiledStep>>;

  std::shared_ptr<const CompiledStep> find(const Digest& key);
  void keep(const Digest& key, std::shared_ptr<const CompiledStep> step);

  const DeviceLimits* limits_;
  std::mutex mutex_;
  // When `recent_` is full it becomes `older_`, from where those that are still in use come back.
  Steps recent_;
  Steps older_;
};

}  // namespace vkfuse::detail::vulkan
