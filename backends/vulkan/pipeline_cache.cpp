#include "backends/vulkan/pipeline_cache.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace vkfuse::detail::vulkan {
namespace {

std::size_t pushed_words(const Shader& shader) {
  return shader.parameters_in_buffer ? 0 : shader.parameters.size();
}

Owned<VkDescriptorSetLayout> make_set_layout(LogicalDevice& device, const Shader& shader) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  const auto add = [&](VkDescriptorType type) {
    bindings.push_back(
        {static_cast<std::uint32_t>(bindings.size()), type, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
  };
  while (bindings.size() < shader.descriptors.size()) add(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
  if (shader.parameters_in_buffer) add(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);

  auto info = structure<VkDescriptorSetLayoutCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  info.bindingCount = static_cast<std::uint32_t>(bindings.size());
  info.pBindings = bindings.data();
  return device.create(device.vk.vkCreateDescriptorSetLayout, device.vk.vkDestroyDescriptorSetLayout, info,
                       "vkCreateDescriptorSetLayout");
}

Owned<VkPipelineLayout> make_layout(LogicalDevice& device, const Shader& shader, VkDescriptorSetLayout set) {
  const VkPushConstantRange pushed = {
      VK_SHADER_STAGE_COMPUTE_BIT, 0,
      static_cast<std::uint32_t>(pushed_words(shader) * sizeof(std::uint32_t))};
  auto info = structure<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  info.setLayoutCount = 1;
  info.pSetLayouts = &set;
  info.pushConstantRangeCount = pushed.size > 0 ? 1 : 0;
  info.pPushConstantRanges = &pushed;
  return device.create(device.vk.vkCreatePipelineLayout, device.vk.vkDestroyPipelineLayout, info,
                       "vkCreatePipelineLayout");
}

Pipeline make_pipeline(LogicalDevice& device, const Shader& shader, const Spirv& spirv) {
  const DeviceFunctions& vk = device.vk;
  Pipeline pipeline;
  pipeline.label = label_of(shader);
  pipeline.parameters_in_buffer = shader.parameters_in_buffer;
  pipeline.set_layout = make_set_layout(device, shader);
  pipeline.layout = make_layout(device, shader, pipeline.set_layout.get());

  auto code = structure<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  code.codeSize = spirv.size() * sizeof(std::uint32_t);
  code.pCode = spirv.data();
  const auto module =
      device.create(vk.vkCreateShaderModule, vk.vkDestroyShaderModule, code, "vkCreateShaderModule");

  auto info = structure<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.stage.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.module = module.get();
  info.stage.pName = "main";
  info.layout = pipeline.layout.get();
  VkPipeline handle = VK_NULL_HANDLE;
  device.check(vk.vkCreateComputePipelines(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &handle),
               "vkCreateComputePipelines");
  pipeline.handle = {device.handle, handle, vk.vkDestroyPipeline};
  ExitGuard::expect_compile();
  return pipeline;
}

}  // namespace

PipelineCache::PipelineCache(LogicalDevice& device, std::filesystem::path folder, std::size_t capacity)
    : device_(device), disk_(std::move(folder), compiler_version()), capacity_(capacity) {}

PipelineCache::Key PipelineCache::key_of(const Shader& shader) {
  return {digest(shader.glsl), shader.descriptors.size(), pushed_words(shader)};
}

std::shared_ptr<const Pipeline> PipelineCache::find(const Shader& shader) {
  const Key key = key_of(shader);
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(key);
  if (entry == entries_.end()) return nullptr;
  entry->second.last_use = ++clock_;
  return entry->second.pipeline;
}

std::shared_ptr<const Pipeline> PipelineCache::get(const Shader& shader) {
  if (std::shared_ptr<const Pipeline> known = find(shader)) return known;
  // Two threads that race for one kernel both compile it, and the first to finish wins.
  const auto compile = [&] { return compile_glsl(shader.glsl); };
  auto pipeline = timed(
      device_.timeline, Phase::Compiling, [&] { return "compiling " + label_of(shader); },
      [&] {
        return std::make_shared<const Pipeline>(make_pipeline(
            device_, shader, shader.spirv.empty() ? spirv_for(shader.glsl, compile) : shader.spirv));
      });
  const Key key = key_of(shader);
  const std::scoped_lock lock(mutex_);
  if (entries_.size() >= capacity_) {  // a search costs nothing beside a compile
    entries_.erase(
        std::ranges::min_element(entries_, {}, [](const auto& kept) { return kept.second.last_use; }));
  }
  return entries_.try_emplace(key, Entry{std::move(pipeline), ++clock_}).first->second.pipeline;
}

Spirv PipelineCache::spirv_for_user(const std::string& glsl, absl::FunctionRef<Spirv()> compile) {
  const Digest key = digest(glsl);
  std::unique_lock lock(mutex_);
  if (const auto known = users_.find(key); known != users_.end()) return known->second;
  lock.unlock();
  Spirv spirv = spirv_for(glsl, compile);
  lock.lock();
  if (users_.size() >= capacity_) users_.erase(users_.begin());
  users_.emplace(key, spirv);
  return spirv;
}

Spirv PipelineCache::spirv_for(const std::string& glsl, absl::FunctionRef<Spirv()> compile) {
  if (std::optional<Spirv> stored = disk_.find(glsl)) return *std::move(stored);
  ++compiles_;
  Spirv spirv = compile();
  disk_.store(glsl, spirv);
  return spirv;
}

}  // namespace vkfuse::detail::vulkan
