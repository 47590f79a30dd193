#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "backends/vulkan/memory_pool.hpp"
#include "backends/vulkan/transfers.hpp"

namespace vkfuse::detail::vulkan {

/// Starts the commands up to `point`, and stands for them.
std::unique_ptr<Fence> start_work(Queues& queues, const Serials& point);

/// `Backend::download_async`.
std::unique_ptr<Fence> start_download(Queues& queues, Transfers& transfers, MemoryPool& pool, Range& source,
                                      std::int64_t offset, std::span<std::byte> bytes);

}  // namespace vkfuse::detail::vulkan
