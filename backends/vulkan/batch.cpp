#include "backends/vulkan/batch.hpp"

#include <array>

#include "backends/vulkan/layer.hpp"

namespace vkfuse::detail::vulkan {
namespace {

constexpr VkPipelineStageFlags kStages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags kWrites = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr VkAccessFlags kReads = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;

Owned<VkDescriptorPool> make_descriptor_pool(LogicalDevice& device, std::uint32_t sets) {
  const auto bindings = static_cast<std::uint32_t>(device.capabilities().limits.max_bindings);
  const std::array sizes = {VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets * bindings},
                            VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, sets}};
  auto info = structure<VkDescriptorPoolCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
  info.maxSets = sets;
  info.poolSizeCount = sizes.size();
  info.pPoolSizes = sizes.data();
  return device.create(device.vk.vkCreateDescriptorPool, device.vk.vkDestroyDescriptorPool, info,
                       "vkCreateDescriptorPool");
}

}  // namespace

Batch::Batch(LogicalDevice& device, std::size_t max_commands, Region parameters)
    : stopwatch(device, max_commands), device_(device), parameters_(parameters) {
  const DeviceFunctions& vk = device.vk;
  auto pool = structure<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  pool.flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT;
  pool.queueFamilyIndex = device.physical.queue_family;
  command_pool_ = device.create(vk.vkCreateCommandPool, vk.vkDestroyCommandPool, pool, "vkCreateCommandPool");

  auto info = structure<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  info.commandPool = command_pool_.get();
  info.level = VK_COMMAND_BUFFER_LEVEL_PRIMARY;
  info.commandBufferCount = 1;
  device.check(vk.vkAllocateCommandBuffers(device.handle, &info, &commands_), "vkAllocateCommandBuffers");

  descriptor_pool_ = make_descriptor_pool(device, static_cast<std::uint32_t>(max_commands));
  pipelines_.reserve(max_commands);
  writes_.reserve(static_cast<std::size_t>(device.capabilities().limits.max_bindings) + 1);
}

VkCommandBuffer Batch::encode(const CommandSpan& span) {
  begin();
  const bool profiled = stopwatch.begin(commands_);
  std::span regions = span.regions;
  std::span words = span.words;
  for (const Command& command : span.commands) {
    // A barrier also reaches back into earlier submissions.
    if (command.barrier_before) encode_barrier(kStages, kReads | kWrites);
    const bool timing = profiled && !command.waits() && command.kind != Command::Kind::Signal;
    if (timing) stopwatch.start(commands_, command);
    encode(command, regions.first(command.regions), words.first(command.words));
    if (timing) stopwatch.stop(commands_);
    regions = regions.subspan(command.regions);
    words = words.subspan(command.words);
  }
  // Waiting on the semaphore does not by itself let the host see the results, or safely overwrite them.
  encode_barrier(VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
  device_.check(device_.vk.vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
  return commands_;
}

void Batch::begin() {
  const DeviceFunctions& vk = device_.vk;
  device_.check(vk.vkResetCommandPool(device_.handle, command_pool_.get(), 0), "vkResetCommandPool");
  device_.check(vk.vkResetDescriptorPool(device_.handle, descriptor_pool_.get(), 0), "vkResetDescriptorPool");
  pipelines_.clear();
  parameters_used_ = 0;

  auto info = structure<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  info.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
  device_.check(vk.vkBeginCommandBuffer(commands_, &info), "vkBeginCommandBuffer");
}

void Batch::encode(const Command& command, std::span<const VkDescriptorBufferInfo> regions,
                   std::span<const std::uint32_t> words) {
  switch (command.kind) {
    case Command::Kind::Dispatch: encode_dispatch(command, regions, words); break;
    case Command::Kind::Copy: {
      const VkBufferCopy copy = {regions[0].offset, regions[1].offset, regions[0].range};
      device_.vk.vkCmdCopyBuffer(commands_, regions[0].buffer, regions[1].buffer, 1, &copy);
      break;
    }
    case Command::Kind::Fill:
      device_.vk.vkCmdFillBuffer(commands_, regions[0].buffer, regions[0].offset, regions[0].range, words[0]);
      break;
    case Command::Kind::Wait:
    case Command::Kind::Gate:
    case Command::Kind::Signal:
      if (Layer::installed != nullptr) Layer::installed->skipped(device_);
      break;
  }
}

void Batch::encode_dispatch(const Command& command, std::span<const VkDescriptorBufferInfo> regions,
                            std::span<const std::uint32_t> words) {
  const DeviceFunctions& vk = device_.vk;
  const Pipeline& pipeline = *command.pipeline;
  if (pipelines_.empty() || pipelines_.back() != command.pipeline) {
    pipelines_.push_back(command.pipeline);
    vk.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.handle.get());
  }

  writes_.clear();
  const auto add_descriptor = [&](VkDescriptorType type, const VkDescriptorBufferInfo& region) {
    auto write = structure<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
    write.dstBinding = static_cast<std::uint32_t>(writes_.size());
    write.descriptorCount = 1;
    write.descriptorType = type;
    write.pBufferInfo = &region;
    writes_.push_back(write);
  };
  for (const VkDescriptorBufferInfo& region : regions)
    add_descriptor(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, region);

  VkDescriptorBufferInfo uniform{};
  if (pipeline.parameters_in_buffer) {
    if (parameters_.buffer == nullptr) {
      own_parameters_ = make_buffer(device_, parameters_.size, MemoryUse::Upload);
      parameters_.buffer = &own_parameters_;
    }
    const std::int64_t offset = parameters_.offset + parameters_used_;
    const std::int64_t size = parameter_footprint(words.size());
    write_mapped(device_, *parameters_.buffer, offset, std::as_bytes(words));
    parameters_used_ += size;
    uniform = {parameters_.buffer->handle.get(), static_cast<VkDeviceSize>(offset),
               static_cast<VkDeviceSize>(size)};
    add_descriptor(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, uniform);
  } else if (!words.empty()) {
    vk.vkCmdPushConstants(commands_, pipeline.layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                          static_cast<std::uint32_t>(words.size_bytes()), words.data());
  }
  if (!writes_.empty()) bind_descriptors(pipeline);

  auto label = structure<VkDebugUtilsLabelEXT>(VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT);
  label.pLabelName = pipeline.label.c_str();
  if (device_.labels) vk.vkCmdBeginDebugUtilsLabelEXT(commands_, &label);
  vk.vkCmdDispatch(commands_, command.groups, command.groups_yz[0], command.groups_yz[1]);
  if (device_.labels) vk.vkCmdEndDebugUtilsLabelEXT(commands_);
}

// Push descriptors would be a second path, and on lavapipe they cost more than a pool.
void Batch::bind_descriptors(const Pipeline& pipeline) {
  const DeviceFunctions& vk = device_.vk;
  const auto count = static_cast<std::uint32_t>(writes_.size());
  VkDescriptorSetLayout layout = pipeline.set_layout.get();
  auto info = structure<VkDescriptorSetAllocateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
  info.descriptorPool = descriptor_pool_.get();
  info.descriptorSetCount = 1;
  info.pSetLayouts = &layout;
  VkDescriptorSet set = VK_NULL_HANDLE;
  device_.check(vk.vkAllocateDescriptorSets(device_.handle, &info, &set), "vkAllocateDescriptorSets");
  for (VkWriteDescriptorSet& write : writes_) write.dstSet = set;
  vk.vkUpdateDescriptorSets(device_.handle, count, writes_.data(), 0, nullptr);
  vk.vkCmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline.layout.get(), 0, 1, &set, 0,
                             nullptr);
}

void Batch::encode_barrier(VkPipelineStageFlags stages, VkAccessFlags accesses) {
  auto barrier = structure<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = kWrites;
  barrier.dstAccessMask = accesses;
  device_.vk.vkCmdPipelineBarrier(commands_, kStages, stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace vkfuse::detail::vulkan
