#pragma once

#include <cstddef>
#include <cstdint>

#include "backends/vulkan/pipeline_cache.hpp"
#include "backends/vulkan/queues.hpp"

namespace vkfuse::detail::vulkan {

/// Queues copies and fills on the device: as transfer commands or, where a buffer of the application's does
/// not allow those, as a kernel. Each returns its last command.
class Mover {
 public:
  Mover(const LogicalDevice& device, Queues& queues, PipelineCache& pipelines)
      : device_(device), queues_(queues), pipelines_(pipelines) {}

  /// The two have one size and do not overlap. `queue` must be 0 if either is borrowed.
  Serial copy(const Region& source, const Region& target, std::size_t queue = 0);
  /// `target` is whole words.
  Serial fill(const Region& target, std::uint32_t word);

 private:
  Serial run_kernel(const Region* source, const Region& target, std::uint32_t word);

  const LogicalDevice& device_;
  Queues& queues_;
  PipelineCache& pipelines_;
};

}  // namespace vkfuse::detail::vulkan
