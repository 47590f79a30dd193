#include "backends/vulkan/executable.hpp"

#include <algorithm>
#include <utility>

namespace vkfuse::detail::vulkan {

VulkanExecutable::VulkanExecutable(ExecutionPlan planned, Compile compile)
    : Executable(std::move(planned)), usual_(compile(plan.kernels, {})) {
  for (const Kernel& kernel : plan.kernels) {
    if (kernel.skeleton != Skeleton::Custom) continue;
    for (const Binding& binding : kernel.bindings) {
      if (std::ranges::count(custom_buffers_, binding.buffer) == 0) custom_buffers_.push_back(binding.buffer);
    }
  }
}

VulkanExecutable::VulkanExecutable(std::vector<CompiledStep> steps)
    : Executable(ExecutionPlan{}), usual_(std::move(steps)) {}

const Variant& VulkanExecutable::variant_for(std::span<Storage* const> buffers, const Capabilities& device,
                                             Compile compile) const {
  const auto reach = [&](const Storage* storage) {
    const auto* range = static_cast<const Range*>(storage);
    return range == nullptr || !range->excerpt ? Reach::Usual : reach_of(*range, device);
  };
  if (std::ranges::all_of(buffers, [&](const Storage* storage) { return reach(storage) == Reach::Usual; }))
    return usual_;

  Reaches reaches(buffers.size());
  std::ranges::transform(buffers, reaches.begin(), reach);
  std::unique_lock lock(mutex_);
  if (const auto known = others_.find(reaches); known != others_.end()) return known->second;
  lock.unlock();
  Variant variant = compile(plan.kernels, reaches);
  lock.lock();
  return others_.try_emplace(std::move(reaches), std::move(variant)).first->second;
}

}  // namespace vkfuse::detail::vulkan
