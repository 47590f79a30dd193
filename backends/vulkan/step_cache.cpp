#include "backends/vulkan/step_cache.hpp"

#include <algorithm>
#include <utility>

#include "codegen/identity.hpp"

namespace vkfuse::detail::vulkan {

std::vector<CompiledStep> StepCache::steps_for(std::span<const Kernel> kernels,
                                               std::span<const Reach> reaches, Compile compile) {
  std::vector<Digest> keys;
  std::vector<Digest> new_keys;
  std::vector<Step> new_steps;
  Steps own;  // other threads may push them out of the cache meanwhile
  for (const Kernel& kernel : kernels) {
    const std::vector<std::int64_t> identity = identity_of(kernel, reaches);
    const Digest key = keys.emplace_back(
        digest({reinterpret_cast<const char*>(identity.data()), std::span(identity).size_bytes()}));
    if (const auto [step, is_first] = own.try_emplace(key, find(key)); !is_first || step->second) continue;
    new_keys.push_back(key);
    Shader shader = generate_shader(kernel, *limits_, reaches);
    // While it is kept, a step names each scalar by its place among the kernel's own.
    const auto scalars = scalars_of(kernel);
    for (Shader::Patch& patch : shader.scalars)
      patch.source = static_cast<int>(std::ranges::find(scalars, patch.source) - scalars.begin());
    new_steps.push_back({std::move(shader), kernel.bindings, kernel.work, kernel.bytes_moved});
  }

  std::vector<CompiledStep> compiled = compile(std::move(new_steps));
  for (std::size_t k = 0; k < compiled.size(); ++k) {
    const auto& step = own[new_keys[k]] = std::make_shared<const CompiledStep>(std::move(compiled[k]));
    const std::scoped_lock lock(mutex_);
    keep(new_keys[k], step);
  }

  std::vector<CompiledStep> steps;
  steps.reserve(kernels.size());
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    CompiledStep& step = steps.emplace_back(*own[keys[k]]);
    step.bindings = kernels[k].bindings;
    const auto scalars = scalars_of(kernels[k]);
    for (Shader::Patch& patch : step.shader.scalars) patch.source = scalars.at(patch.source);
  }
  return steps;
}

std::shared_ptr<const CompiledStep> StepCache::find(const Digest& key) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = recent_.find(key); found != recent_.end()) return found->second;
  const auto found = older_.find(key);
  if (found == older_.end()) return nullptr;
  std::shared_ptr<const CompiledStep> step = found->second;
  keep(key, step);
  return step;
}

void StepCache::keep(const Digest& key, std::shared_ptr<const CompiledStep> step) {
  if (recent_.size() >= kCapacity / 2) older_ = std::exchange(recent_, {});
  recent_.insert_or_assign(key, std::move(step));
}

}  // namespace vkfuse::detail::vulkan
