// What the GPU schedules cost on AMD hardware. RADV's null device compiles for any family and runs nothing.

#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "backends/null/backend.hpp"
#include "backends/vulkan/pipeline_cache.hpp"
#include "bench/workloads.hpp"
#include "runtime/runtime.hpp"
#include "runtime/value.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/strict/layer.hpp"

namespace vkfuse::detail::vulkan {
namespace {

using Statistics = std::map<std::string, std::uint64_t>;

VKAPI_ATTR VkResult VKAPI_CALL create_device_with_statistics(VkPhysicalDevice physical,
                                                             const VkDeviceCreateInfo* wanted,
                                                             const VkAllocationCallbacks* callbacks,
                                                             VkDevice* device) {
  auto feature = structure<VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
  feature.pipelineExecutableInfo = VK_TRUE;
  const char* const extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  VkDeviceCreateInfo info = *wanted;
  chain(info, feature);
  info.enabledExtensionCount = 1;
  info.ppEnabledExtensionNames = &extension;
  return shared_instance().vk.vkCreateDevice(physical, &info, callbacks, device);
}

#define FIND(device, name) \
  reinterpret_cast<PFN_##name>(shared_instance().vk.vkGetDeviceProcAddr(device, #name))

VKAPI_ATTR VkResult VKAPI_CALL create_pipeline_with_statistics(VkDevice device, VkPipelineCache cache,
                                                               std::uint32_t /*count*/,
                                                               const VkComputePipelineCreateInfo* wanted,
                                                               const VkAllocationCallbacks* callbacks,
                                                               VkPipeline* pipeline) {
  VkComputePipelineCreateInfo info = *wanted;
  info.flags |= VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
  return FIND(device, vkCreateComputePipelines)(device, cache, 1, &info, callbacks, pipeline);
}

Statistics statistics_of(VkDevice device, const Pipeline& pipeline) {
  auto info = structure<VkPipelineExecutableInfoKHR>(VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR);
  info.pipeline = pipeline.handle.get();
  const auto get = FIND(device, vkGetPipelineExecutableStatisticsKHR);
  std::uint32_t count = 0;
  REQUIRE(get(device, &info, &count, nullptr) == VK_SUCCESS);
  std::vector items(count, structure<VkPipelineExecutableStatisticKHR>(
                               VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR));
  REQUIRE(get(device, &info, &count, items.data()) == VK_SUCCESS);
  Statistics statistics;
  for (const auto& item : items) statistics[item.name] = item.value.u64;
  return statistics;
}

std::string assembly_of(VkDevice device, const Pipeline& pipeline) {
  auto info = structure<VkPipelineExecutableInfoKHR>(VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR);
  info.pipeline = pipeline.handle.get();
  const auto get = FIND(device, vkGetPipelineExecutableInternalRepresentationsKHR);
  std::uint32_t count = 0;
  REQUIRE(get(device, &info, &count, nullptr) == VK_SUCCESS);
  std::vector forms(count, structure<VkPipelineExecutableInternalRepresentationKHR>(
                               VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR));
  REQUIRE(get(device, &info, &count, forms.data()) == VK_SUCCESS);  // their sizes
  const auto form =
      std::ranges::find_if(forms, [](const auto& each) { return each.name == std::string_view("Assembly"); });
  REQUIRE(form != forms.end());
  std::string text(form->dataSize, '\0');
  form->pData = text.data();
  REQUIRE(get(device, &info, &count, forms.data()) == VK_SUCCESS);
  return text;
}

/// The instructions by which each lane loads from a buffer for itself.
struct Loads {
  explicit Loads(const std::string& assembly) {
    std::istringstream words(assembly);
    for (std::string word; words >> word;) {
      if (!word.starts_with("buffer_load_") && !word.starts_with("global_load_")) continue;
      ++all;
      if (word.ends_with("_dwordx4") || word.ends_with("_b128")) ++wide;
    }
  }

  int all = 0;
  int wide = 0;  ///< Of 16 bytes.
};

/// The null backend, planning for another device's limits and keeping the kernels.
class Planner final : public Backend {
 public:
  Planner(const DeviceLimits& limits, std::vector<Kernel>& kernels) : limits_(limits), kernels_(&kernels) {}

  [[nodiscard]] const DeviceInfo& info() const override { return null_->info(); }
  [[nodiscard]] const DeviceLimits& limits() const override { return limits_; }
  Storage* allocate(std::int64_t bytes) override { return null_->allocate(bytes); }
  void free(Storage* storage) noexcept override { null_->free(storage); }
  void upload(Storage& /*storage*/, std::span<const std::byte> /*bytes*/) override {}
  void download(Storage& storage, std::int64_t offset, std::span<std::byte> bytes) override {
    null_->download(storage, offset, bytes);
  }
  std::unique_ptr<Executable> prepare(const Trace& trace, const PlanOptions& options) override {
    auto executable = std::make_unique<Executable>(plan(trace, limits_, options));
    for (const Kernel& kernel : executable->plan.kernels) kernels_->push_back(kernel);
    return executable;
  }
  void run(const Executable& /*executable*/, std::span<Storage* const> /*buffers*/,
           std::span<const ScalarBits> /*scalars*/) override {}
  void write(Storage& /*storage*/, std::int64_t /*offset*/, std::span<const std::byte> /*bytes*/) override {}
  void fill(const StorageRange& /*range*/, std::uint32_t /*word*/) override {}
  void copy(const StorageRange& /*from*/, Storage& /*to*/, std::int64_t /*offset*/) override {}
  void submit() override {}
  void wait() override {}
  void report(Stats& /*stats*/) const override {}

 private:
  DeviceLimits limits_;
  std::vector<Kernel>* kernels_;
  std::unique_ptr<Backend> null_ = null::open(Emulate::Gpu);
};

std::vector<Kernel> kernels_of(const bench::Workload& workload, const DeviceLimits& limits) {
  std::vector<Kernel> kernels;
  const Device device = detail::Access::device(
      std::make_shared<Runtime>(std::make_unique<Planner>(limits, kernels), true, kNoBudget));
  std::vector<Tensor> inputs = bench::zero_inputs(workload, device);
  const bench::Results results = workload.run(inputs);
  eval(results);
  return kernels;
}

TEST_CASE("on an AMD GPU the benchmarks' kernels load 16 bytes at a time, and none spills",
          "[.][registers]") {
  const char* const family = std::getenv("RADV_FORCE_FAMILY");
  INFO("./dev registers runs this");
  REQUIRE(family != nullptr);
  const test::ScopedChecks unchecked(test::Checks::None);
  Instance instance = shared_instance();
  instance.vk.vkCreateDevice = create_device_with_statistics;
  LogicalDevice device(instance, choose_device(find_devices(instance), ""));
  device.vk.vkCreateComputePipelines = create_pipeline_with_statistics;
  PipelineCache pipelines(device, "");
  const DeviceLimits& limits = device.capabilities().limits;
  REQUIRE_FALSE(limits.cpu);

  absl::PrintF("%s, %s\n\n", family, device.physical.info.driver);
  std::puts(
      "| Workload | Kernel | Group | VGPRs | SGPRs | Spilled | Scratch, B | Shared, B | Subgroups per SIMD "
      "| 16-byte loads |");
  std::puts("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|");
  for (const bench::Workload& workload : bench::workloads()) {
    INFO(workload.name);
    const std::vector<Kernel> kernels = kernels_of(workload, limits);
    CHECK_FALSE(kernels.empty());
    for (const Kernel& kernel : kernels) {
      const std::shared_ptr<const Pipeline> pipeline = pipelines.get(generate_shader(kernel, limits));
      const Statistics of = statistics_of(device.handle, *pipeline);
      const Loads loads(assembly_of(device.handle, *pipeline));
      const std::uint64_t spilled = of.at("Spilled VGPRs") + of.at("Spilled SGPRs");
      absl::PrintF("| %s | %s | %d | %d | %d | %d | %d | %d | %d | %d of %d |\n", workload.name,
                   skeleton_name(kernel.skeleton), kernel.schedule.group_size, of.at("VGPRs"), of.at("SGPRs"),
                   spilled, of.at("Scratch size"), of.at("LDS size"), of.at("Subgroups per SIMD"), loads.wide,
                   loads.all);
      CHECK(spilled == 0);
      CHECK(of.at("Scratch size") == 0);
      // The stencil's side neighbours are not aligned, and a training step gathers and sorts.
      if (workload.name != "stencil" && workload.name != "train_step")
        CHECK((loads.wide > 0 && loads.wide == loads.all));
    }
  }
}

}  // namespace
}  // namespace vkfuse::detail::vulkan
