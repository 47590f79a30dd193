#pragma once

#include "backends/vulkan/backend.hpp"
#include "backends/vulkan/memory_pool.hpp"
#include "vkfuse/vulkan.hpp"

namespace vkfuse::detail::vulkan {

/// What an application may do with a device that it has lent. The members check their arguments.
class Interop {
 public:
  Interop(LogicalDevice& device, Queues& queues, const MemoryPool& pool)
      : device_(device), queues_(queues), pool_(pool) {}

  /// A storage for `Backend::free`.
  Storage* wrap(const vkfuse::vulkan::BufferRange& range);
  static vkfuse::vulkan::BufferRange locate(const StorageRange& range);

  /// These two queue a command, and submit nothing.
  void wait(const Milestone& milestone);
  void signal(const Milestone& milestone);

 private:
  LogicalDevice& device_;
  Queues& queues_;
  const MemoryPool& pool_;
};

/// Throws, naming `name`, unless `backend` runs on an application's device.
Interop& interop_of(const char* name, Backend& backend);

}  // namespace vkfuse::detail::vulkan
