#include "renderer.hpp"

#include <dlfcn.h>

#include <ranges>
#include <stdexcept>
#include <string>

// Looks a function up at each call, where a real renderer would keep a table.
#define VK(function) reinterpret_cast<PFN_##function>(get_instance_proc_addr(instance, #function))

namespace tone_map {
namespace {

void check(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("a Vulkan call failed with " + std::to_string(result));
}

}  // namespace

Renderer::Renderer() {
  void* loader = dlopen("libvulkan.so.1", RTLD_NOW);
  if (loader == nullptr) throw std::runtime_error("there is no Vulkan loader");
  get_instance_proc_addr =
      reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(loader, "vkGetInstanceProcAddr"));

  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application};
  check(VK(vkCreateInstance)(&info, nullptr, &instance));
  cleanups_.emplace_back([this] { VK(vkDestroyInstance)(instance, nullptr); });
  std::uint32_t count = 1;
  if (VK(vkEnumeratePhysicalDevices)(instance, &count, &physical_device) < 0 || count == 0) {
    throw std::runtime_error("there is no Vulkan device");
  }

  VK(vkGetPhysicalDeviceQueueFamilyProperties)(physical_device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  VK(vkGetPhysicalDeviceQueueFamilyProperties)(physical_device, &count, families.data());
  while ((families.at(queue_family).queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) ++queue_family;
}

Renderer::~Renderer() {
  if (device != VK_NULL_HANDLE) VK(vkDeviceWaitIdle)(device);
  for (const auto& cleanup : std::views::reverse(cleanups_)) cleanup();
}

void Renderer::create_device(const VkPhysicalDeviceFeatures& core,
                             const VkPhysicalDeviceVulkan12Features& vulkan12,
                             const std::vector<const char*>& extensions) {
  static constexpr float kPriority = 1;
  core_ = core;
  vulkan12_ = vulkan12;
  extensions_ = extensions;
  queue_info_ = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                 .queueFamilyIndex = queue_family,
                 .queueCount = 1,
                 .pQueuePriorities = &kPriority};
  create_info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                 .pNext = &vulkan12_,
                 .queueCreateInfoCount = 1,
                 .pQueueCreateInfos = &queue_info_,
                 .enabledExtensionCount = static_cast<std::uint32_t>(extensions_.size()),
                 .ppEnabledExtensionNames = extensions_.data(),
                 .pEnabledFeatures = &core_};
  check(VK(vkCreateDevice)(physical_device, &create_info, nullptr, &device));
  cleanups_.emplace_back([this] { VK(vkDestroyDevice)(device, nullptr); });
  VK(vkGetDeviceQueue)(device, queue_family, 0, &queue);

  const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = queue_family};
  check(VK(vkCreateCommandPool)(device, &info, nullptr, &pool_));
  cleanups_.emplace_back([this] { VK(vkDestroyCommandPool)(device, pool_, nullptr); });
}

HostBuffer Renderer::make_buffer(VkDeviceSize size) {
  HostBuffer buffer{.size = size};
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = HostBuffer::kUsage};
  check(VK(vkCreateBuffer)(device, &info, nullptr, &buffer.handle));
  VkMemoryRequirements needs{};
  VK(vkGetBufferMemoryRequirements)(device, buffer.handle, &needs);
  VkPhysicalDeviceMemoryProperties kinds{};
  VK(vkGetPhysicalDeviceMemoryProperties)(physical_device, &kinds);

  // The specification promises that there is such a type.
  constexpr VkMemoryPropertyFlags kWanted =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  std::uint32_t type = 0;
  while (((needs.memoryTypeBits >> type) & 1U) == 0 ||
         (kinds.memoryTypes[type].propertyFlags & kWanted) != kWanted)
    ++type;
  const VkMemoryAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  check(VK(vkAllocateMemory)(device, &allocation, nullptr, &memory));
  cleanups_.emplace_back([this, handle = buffer.handle, memory] {
    VK(vkDestroyBuffer)(device, handle, nullptr);
    VK(vkFreeMemory)(device, memory, nullptr);
  });
  check(VK(vkBindBufferMemory)(device, buffer.handle, memory, 0));
  check(VK(vkMapMemory)(device, memory, 0, size, 0, &buffer.data));
  return buffer;
}

VkSemaphore Renderer::make_timeline() {
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  VkSemaphore semaphore = VK_NULL_HANDLE;
  check(VK(vkCreateSemaphore)(device, &info, nullptr, &semaphore));
  cleanups_.emplace_back([this, semaphore] { VK(vkDestroySemaphore)(device, semaphore, nullptr); });
  return semaphore;
}

void Renderer::fill(Moment after, const HostBuffer& target, std::uint32_t word, Moment done) {
  submit(
      after,
      [&](VkCommandBuffer commands) { VK(vkCmdFillBuffer)(commands, target.handle, 0, target.size, word); },
      done);
}

void Renderer::copy(Moment after, VkBuffer from, VkBuffer to, const VkBufferCopy& region, Moment done) {
  const auto record = [&](VkCommandBuffer commands) {
    const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    VK(vkCmdCopyBuffer)(commands, from, to, 1, &region);
    VK(vkCmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                             &to_host, 0, nullptr, 0, nullptr);
  };
  submit(after, record, done);
}

void Renderer::submit(Moment after, const std::function<void(VkCommandBuffer)>& record, Moment done) {
  const VkCommandBufferAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool_, .commandBufferCount = 1};
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(VK(vkAllocateCommandBuffers)(device, &allocation, &commands));
  check(VK(vkBeginCommandBuffer)(commands, &begin));
  record(commands);
  check(VK(vkEndCommandBuffer)(commands));

  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             .waitSemaphoreValueCount = 1,
                                             .pWaitSemaphoreValues = &after.value,
                                             .signalSemaphoreValueCount = 1,
                                             .pSignalSemaphoreValues = &done.value};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &values,
                          .waitSemaphoreCount = 1,
                          .pWaitSemaphores = &after.semaphore,
                          .pWaitDstStageMask = &stage,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &done.semaphore};
  const std::scoped_lock lock(queue_mutex);
  check(VK(vkQueueSubmit)(queue, 1, &info, VK_NULL_HANDLE));
}

void Renderer::wait(Moment moment) const {
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &moment.semaphore,
                                 .pValues = &moment.value};
  check(VK(vkWaitSemaphores)(device, &info, UINT64_MAX));
}

void Renderer::signal(Moment moment) const {
  const VkSemaphoreSignalInfo info{
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = moment.semaphore, .value = moment.value};
  check(VK(vkSignalSemaphore)(device, &info));
}

}  // namespace tone_map
