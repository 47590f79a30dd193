#pragma once

// vkfuse inside a Vulkan application: on its device, in its buffers, and in step with its own work. This
// header needs Vulkan's, so <vkfuse/vkfuse.hpp> leaves it out. docs/embedding.md is the guide.

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "vkfuse/buffer.hpp"
#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse::vulkan {

/// The least `VkApplicationInfo::apiVersion` of an instance that vkfuse can use.
inline constexpr std::uint32_t min_api_version = VK_API_VERSION_1_2;

/// What vkfuse would like a device to be created with. Only `timelineSemaphore` and the extensions are
/// needed.
struct Features {
  VkPhysicalDeviceFeatures core{};
  VkPhysicalDeviceVulkan12Features vulkan12{};  ///< With `sType` set, ready for a `pNext` chain.
  std::vector<const char*> extensions{};        ///< Device extensions. The names live for ever.
};

/// What vkfuse wants of `physical_device`, as far as that has it. Throws `ErrorCode::NoDevice`, with the
/// reason, if vkfuse cannot use it.
VKFUSE_API Features wanted_features(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                                    VkPhysicalDevice physical_device);

/// The application's Vulkan objects. vkfuse destroys none of them.
struct Context {
  /// Every Vulkan function is found through this one.
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  /// What `device` was created with: vkfuse uses only the features that this enables. Read during `adopt`.
  const VkDeviceCreateInfo* create_info = nullptr;

  std::uint32_t queue_family = 0;  ///< It must support compute.
  /// At least one queue of that family. Up to three more serve explicit streams.
  std::vector<VkQueue> queues{};
  /// Called before and after each submission, on any thread that uses vkfuse. They must not call vkfuse, and
  /// `unlock_queue` must not throw. Leave both out if nothing else submits at the same time.
  std::function<void(VkQueue)> lock_queue{};
  std::function<void(VkQueue)> unlock_queue{};

  /// More uses for the buffers that tensors lie in, such as vertex input, for `export_memory`.
  VkBufferUsageFlags tensor_usage = 0;
  /// Released once vkfuse has finished with `device` and destroyed all that it made there. Without an owner,
  /// drop the `Device` and all its tensors, buffers and sequences before `vkDestroyDevice`.
  std::shared_ptr<const void> owner{};
};

/// A device of its own, as from `Device::open(options)`, that runs on the application's. `options.name` is
/// ignored.
VKFUSE_API Device adopt(const Context& context, const DeviceOptions& options = {});

/// Bytes of a Vulkan buffer.
struct BufferRange {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
  /// What the buffer was created with, or part of that. Storage is needed. Transfers make copies and fills
  /// faster, and a device address allows a range over `maxStorageBufferRange`.
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
};

/// The application's memory as a `Buffer`, with no copy. `offset` and `size` are multiples of 4, and no byte
/// outside them is read or written. Ranges may overlap. The `VkBuffer` must outlive the work that uses it.
VKFUSE_API Buffer wrap(const Device& device, const BufferRange& range);

/// A tensor's elements, in row-major order, for the application to read.
struct ExportedTensor {
  BufferRange range;  ///< All zero for an empty tensor.
  Tensor tensor;      ///< Keeps the memory from being reused.
};

/// Queues the work that computes `tensor`, and says where it will lie. Does not wait: order the reads after a
/// `signal`. Only a view whose elements are not in row-major order is copied, on the device.
VKFUSE_API ExportedTensor export_memory(const Tensor& tensor);
/// Where a buffer lies, for the application to read or write for as long as the buffer lives.
VKFUSE_API BufferRange export_memory(const Buffer& buffer);

/// Has all work that is recorded from now on wait, on the device, until the timeline `semaphore` reaches
/// `value`. Returns at once. The semaphore must live until a later `signal` has happened, or a `synchronize`.
VKFUSE_API void wait(const Device& device, VkSemaphore semaphore, std::uint64_t value);

/// Submits all the work recorded so far, on any thread, and has the device set the timeline `semaphore` to
/// `value` when that has finished. Does not wait.
VKFUSE_API void signal(const Device& device, VkSemaphore semaphore, std::uint64_t value);

}  // namespace vkfuse::vulkan
