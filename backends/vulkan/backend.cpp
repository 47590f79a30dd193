#include "backends/vulkan/backend.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "backends/vulkan/layer.hpp"
#include "backends/vulkan/logical_device.hpp"
#include "backends/vulkan/memory_pool.hpp"
#include "backends/vulkan/pipeline_cache.hpp"
#include "backends/vulkan/queue.hpp"
#include "backends/vulkan/transfers.hpp"
#include "fusion/execution_plan.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

// Twice what the queue's parameter buffer takes.
constexpr std::int64_t kLeastBudget = std::int64_t{256} << 10;

struct VulkanExecutable final : Executable {
  using Executable::Executable;
  std::vector<CompiledStep> steps;
};

// Drivers do not check their limits, so a step that breaks one must not reach them.
void verify(const Step& step, const DeviceLimits& limits) {
  const Shader& shader = step.shader;
  const auto is_binding = [&](int index) { return index >= 0 && index < std::ssize(step.bindings); };
  const auto fits = [&](int word, int count) {
    return word >= 0 && word + count <= std::ssize(shader.parameters);
  };

  ensure(step.bindings.size() <= HazardTracker::kCapacity &&
             std::ssize(shader.descriptors) <= limits.max_bindings,
         "a kernel's buffers can all be bound");
  for (const int binding : shader.descriptors) {
    ensure(is_binding(binding), "a descriptor names a binding");
    ensure(step.bindings[static_cast<std::size_t>(binding)].bytes <= limits.max_binding_bytes,
           "a descriptor covers its whole buffer");
  }
  ensure(std::ssize(std::as_bytes(std::span(shader.parameters))) <=
             (shader.parameters_in_buffer ? Queue::kMaxParameterBytes : limits.max_push_constant_bytes),
         "a kernel's parameters fit the device");
  ensure(!shader.parameters_in_buffer || !shader.parameters.empty(), "a parameter buffer is not empty");
  for (const Shader::Patch& patch : shader.scalars) ensure(fits(patch.word, 1), "a scalar is a parameter");
  for (const Shader::Patch& patch : shader.addresses) {
    ensure(limits.device_addresses, "addresses are used only where the device has them");
    ensure(fits(patch.word, 2) && is_binding(patch.source), "an address is a parameter, and names a binding");
  }
  ensure(ceil_div(shader.groups, shader.dispatches) <= limits.max_groups,
         "a dispatch's groups fit the device");
  ensure(shader.dispatches == 1 || fits(shader.first_group, 1), "a split kernel is told where to start");
}

class VulkanBackend final : public Backend {
  // Pipelines, command buffers and submissions need memory too, which empty blocks may be holding.
  template <class Action>
  auto call_driver(Action action) {
    const DriverPass pass;
    try {
      return action();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::OutOfMemory) throw;
      log(LogLevel::Debug, error.what());
    }
    pool_.shrink();
    return action();
  }

 public:
  VulkanBackend(std::unique_ptr<LogicalDevice> device, const Options& options)
      : device_(std::move(device)),
        pipelines_(*device_, options.cache_dir),
        queue_(*device_),
        transfers_(*device_, queue_, options.memory_budget),
        pool_(*device_, queue_, options.memory_budget, queue_.footprint() + transfers_.footprint()) {}

  // Before the pool and the staging buffers go. Unsubmitted commands are dropped: nobody can see their
  // results.
  ~VulkanBackend() override { queue_.settle(); }

  [[nodiscard]] const DeviceInfo& info() const override { return device_->physical.info; }
  [[nodiscard]] const DeviceLimits& limits() const override { return device_->capabilities().limits; }

  Storage* allocate(std::int64_t bytes) override {
    const DriverPass pass;
    device_->check_not_lost();
    if (bytes > limits().max_tensor_bytes) {
      fail(ErrorCode::Unsupported, "a buffer of ", describe_bytes(bytes), " is over the ",
           describe_bytes(limits().max_tensor_bytes), " that ", info().name, " allows; work on parts of it");
    }
    Range& range = pool_.allocate(round_up(std::max<std::int64_t>(bytes, 1), kStorageGranule));
    if (Layer::installed != nullptr) Layer::installed->allocated(*device_, range.region(), queue_.last());
    return &range;
  }

  void free(Storage* storage) noexcept override { pool_.free(static_cast<Range&>(*storage)); }

  void upload(Storage& storage, std::span<const std::byte> bytes) override {
    call_driver([&] { transfers_.upload(static_cast<Range&>(storage), bytes); });
  }

  void download(Storage& storage, std::int64_t offset, std::span<std::byte> bytes) override {
    call_driver([&] { transfers_.download(static_cast<Range&>(storage), offset, bytes); });
  }

  std::unique_ptr<Executable> prepare(const Trace& trace, const PlanOptions& options) override {
    auto executable = std::make_unique<VulkanExecutable>(plan(trace, limits(), options));
    for (const Kernel& kernel : executable->plan.kernels) {
      executable->steps.push_back(compile(
          {.shader = generate_shader(kernel, limits()), .bindings = kernel.bindings, .work = kernel.work}));
    }
    return executable;
  }

  void run(const Executable& executable, std::span<Storage* const> buffers,
           std::span<const ScalarBits> scalars) override {
    call_driver(
        [&] { queue_.dispatch(static_cast<const VulkanExecutable&>(executable).steps, buffers, scalars); });
  }

  void submit() override {
    call_driver([&] { queue_.submit(queue_.last()); });
  }
  void wait() override {
    call_driver([&] { queue_.wait_all(); });
  }

  void report(Stats& stats) const override {
    queue_.report(stats);
    stats.compiles = pipelines_.compiles();
    stats.device_allocations = device_->allocations;
  }

  CompiledStep compile(Step step) {
    device_->check_not_lost();
    verify(step, limits());
    std::shared_ptr<const Pipeline> pipeline = call_driver([&] { return pipelines_.get(step.shader); });
    std::string().swap(step.shader.glsl);  // thousands of stored plans need not each keep their text
    return {std::move(step), std::move(pipeline)};
  }

 private:
  std::unique_ptr<LogicalDevice> device_;
  PipelineCache pipelines_;
  Queue queue_;
  Transfers transfers_;
  MemoryPool pool_;
};

}  // namespace

std::vector<DeviceInfo> list_devices() {
  const DriverPass pass;
  std::vector<DeviceInfo> infos;
  try {
    const DeviceList devices = find_devices(shared_instance());
    for (const PhysicalDevice& device : devices.usable) infos.push_back(device.info);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::NoDevice) throw;
    log(LogLevel::Info, error.what());
  }
  return infos;
}

std::unique_ptr<Backend> open(const Options& options) {
  const DriverPass pass;
  return open(shared_instance(), options);
}

std::unique_ptr<Backend> open(const Instance& instance, const Options& options) {
  const DeviceList devices = find_devices(instance);
  PhysicalDevice chosen = choose_device(devices, options.name);
  chosen.capabilities = emulated(chosen.capabilities, options.emulate);
  log(LogLevel::Info, cat("opening ", chosen.info.name, ", driver ", chosen.info.driver));
  return make_backend(std::make_unique<LogicalDevice>(instance, std::move(chosen)), options);
}

std::unique_ptr<Backend> make_backend(std::unique_ptr<LogicalDevice> device, const Options& options) {
  if (options.memory_budget < kLeastBudget) {
    fail(ErrorCode::InvalidArgument, "a memory budget of ", describe_bytes(options.memory_budget),
         " is too small for a Vulkan device; give at least ", describe_bytes(kLeastBudget));
  }
  return std::make_unique<VulkanBackend>(std::move(device), options);
}

std::unique_ptr<Executable> prepare_steps(Backend& backend, std::span<const Step> steps) {
  auto* const vulkan = dynamic_cast<VulkanBackend*>(&backend);
  ensure(vulkan != nullptr, "raw steps run on a Vulkan device");
  auto executable = std::make_unique<VulkanExecutable>(ExecutionPlan{});
  for (const Step& step : steps) executable->steps.push_back(vulkan->compile(step));
  return executable;
}

}  // namespace vkfuse::detail::vulkan
