#include "vkfuse/vulkan.hpp"

#include "api/open.hpp"
#include "backends/vulkan/adoption.hpp"
#include "backends/vulkan/interop.hpp"
#include "runtime/buffer.hpp"
#include "runtime/process.hpp"

namespace vkfuse::vulkan {
namespace {

using detail::Access;
using detail::vulkan::Interop;

Interop& interop_of(const char* name, const detail::Runtime& runtime) {
  detail::check_not_forked();
  return detail::vulkan::interop_of(name, runtime.backend());
}

// Pending operations come before the call, as those that were drained already do.
Interop& after_pending_work(const char* name, detail::Runtime& runtime) {
  Interop& interop = interop_of(name, runtime);
  detail::check_not_recording(name);
  runtime.drain();
  return interop;
}

}  // namespace

Features wanted_features(PFN_vkGetInstanceProcAddr get_instance_proc_addr, VkInstance instance,
                         VkPhysicalDevice physical_device) {
  return detail::vulkan::wanted_features(get_instance_proc_addr, instance, physical_device);
}

Device adopt(const Context& context, const DeviceOptions& options) {
  const detail::Settings settings = detail::resolve(options);
  detail::note_use();
  detail::check_not_forked();
  return detail::open_vulkan([&](const auto& chosen) { return detail::vulkan::adopt(context, chosen); },
                             settings);
}

Buffer wrap(const Device& device, const BufferRange& range) {
  detail::Runtime& runtime = Access::runtime(device);
  return adopt_buffer(runtime, interop_of("wrap", runtime).wrap(range),
                      static_cast<std::int64_t>(range.size));
}

ExportedTensor export_memory(const Tensor& tensor) {
  constexpr const char* kName = "export_memory";
  interop_of(kName, *Access::value(kName, tensor).runtime);
  detail::check_not_recording(kName);
  Tensor dense = detail::contiguous(kName, tensor);
  const detail::Value& value = Access::value(kName, dense);
  return {value.size == 0 ? BufferRange{.usage = 0} : Interop::locate(bytes_of(value)), std::move(dense)};
}

BufferRange export_memory(const Buffer& buffer) {
  constexpr const char* kName = "export_memory";
  interop_of(kName, Access::runtime(buffer.device()));
  detail::Storage* storage = detail::expose(kName, buffer);
  return storage == nullptr ? BufferRange{.usage = 0} : Interop::locate({storage, 0, buffer.size()});
}

void wait(const Device& device, VkSemaphore semaphore, std::uint64_t value) {
  after_pending_work("wait", Access::runtime(device)).wait({semaphore, value});
}

void signal(const Device& device, VkSemaphore semaphore, std::uint64_t value) {
  detail::Runtime& runtime = Access::runtime(device);
  after_pending_work("signal", runtime).signal({semaphore, value});
  runtime.backend().submit();
}

}  // namespace vkfuse::vulkan
