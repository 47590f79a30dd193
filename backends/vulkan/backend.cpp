#include "backends/vulkan/backend.hpp"

#include <algorithm>
#include <iterator>
#include <thread>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "backends/vulkan/executable.hpp"
#include "backends/vulkan/fences.hpp"
#include "backends/vulkan/interop.hpp"
#include "backends/vulkan/logical_device.hpp"
#include "backends/vulkan/memory_pool.hpp"
#include "backends/vulkan/pipeline_cache.hpp"
#include "backends/vulkan/step_cache.hpp"
#include "backends/vulkan/transfers.hpp"
#include "fusion/execution_plan.hpp"
#include "ir/diagnostics.hpp"
#include "runtime/parallel.hpp"

namespace vkfuse::detail::vulkan {
namespace {

// Twice what the queue's parameter buffer takes.
constexpr std::int64_t kLeastBudget = std::int64_t{256} << 10;

// Few plans have more new kernels than this.
constexpr unsigned kMostCompileThreads = 8;

Range& range_of(Storage& storage) { return static_cast<Range&>(storage); }
Region region_of(const StorageRange& range) {
  return range_of(*range.storage).part(range.offset, range.bytes);
}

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
    ensure(!shader.ranges.empty() ||
               step.bindings[static_cast<std::size_t>(binding)].bytes <= limits.max_binding_bytes,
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
  for (const Shader::Patch& patch : shader.bounds) {
    ensure(fits(patch.word, 2) && is_binding(patch.source), "bounds are parameters, and name a binding");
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

  auto compiler() {
    return [this](std::span<const Kernel> kernels, std::span<const Reach> reaches) {
      return steps_.steps_for(kernels, reaches,
                              [&](std::vector<Step> steps) { return compile(std::move(steps)); });
    };
  }

 public:
  VulkanBackend(std::unique_ptr<LogicalDevice> device, const Options& options)
      : device_(std::move(device)),
        pipelines_(*device_, options.cache_dir),
        steps_(device_->capabilities().limits),
        queues_(*device_),
        mover_(*device_, queues_, pipelines_),
        transfers_(*device_, queues_, mover_, options.memory_budget),
        pool_(*device_, queues_, options.memory_budget, transfers_.footprint()),
        interop_(*device_, queues_, pool_),
        compile_threads_(options.compile_threads != 0
                             ? options.compile_threads
                             : std::min(std::thread::hardware_concurrency(), kMostCompileThreads)) {}

  // Before the pool and the staging buffers go. Unsubmitted commands are dropped: nobody can see their
  // results.
  ~VulkanBackend() override { queues_.settle(); }

  [[nodiscard]] const DeviceInfo& info() const override { return device_->physical.info; }
  [[nodiscard]] const DeviceLimits& limits() const override { return device_->capabilities().limits; }

  Storage* allocate(std::int64_t bytes) override {
    const DriverPass pass;
    return &pool_.allocate(checked_size(bytes));
  }

  Storage* allocate_host_visible(std::int64_t bytes) override {
    const DriverPass pass;
    Range* const mapped = pool_.allocate_mapped(checked_size(bytes));
    return mapped != nullptr ? mapped : allocate(bytes);
  }

  Storage* part(const StorageRange& range) override {
    return part_of(range_of(*range.storage), range.offset, range.bytes).release();
  }

  void free(Storage* storage) noexcept override {
    if (range_of(*storage).excerpt) {
      delete static_cast<Excerpt*>(storage);
    } else {
      pool_.free(range_of(*storage));
    }
  }

  [[nodiscard]] bool overlap(const Storage& a, const Storage& b) const override {
    return share_memory(static_cast<const Range&>(a), static_cast<const Range&>(b));
  }

  [[nodiscard]] bool suits_any_kernel(const Storage& storage) const override {
    return is_like_pooled(static_cast<const Range&>(storage), device_->capabilities());
  }

  void trim() override {
    wait();
    const DriverPass pass;
    pool_.shrink();
  }

  void upload(Storage& storage, std::span<const std::byte> bytes) override {
    call_driver([&] { transfers_.upload(range_of(storage), bytes); });
  }
  void write(Storage& storage, std::int64_t offset, std::span<const std::byte> bytes) override {
    call_driver([&] { transfers_.write(range_of(storage), offset, bytes); });
  }
  void download(Storage& storage, std::int64_t offset, std::span<std::byte> bytes) override {
    call_driver([&] { transfers_.download(range_of(storage), offset, bytes); });
  }
  std::unique_ptr<Fence> download_async(Storage& storage, std::int64_t offset,
                                        std::span<std::byte> bytes) override {
    return call_driver(
        [&] { return start_download(queues_, transfers_, pool_, range_of(storage), offset, bytes); });
  }
  std::byte* map(Storage& storage) override {
    return call_driver([&] { return transfers_.map(range_of(storage)); });
  }
  void unmap(Storage& storage) override {
    call_driver([&] { transfers_.unmap(range_of(storage)); });
  }

  void fill(const StorageRange& range, std::uint32_t word) override {
    call_driver([&] { mover_.fill(region_of(range), word); });
  }
  void copy(const StorageRange& from, Storage& to, std::int64_t offset) override {
    call_driver([&] { mover_.copy(region_of(from), region_of({&to, offset, from.bytes})); });
  }

  std::unique_ptr<Executable> prepare(const Trace& trace, const PlanOptions& options) override {
    ExecutionPlan planned = timed(
        timeline(), Phase::Planning, [&] { return cat("planning ", trace.operations.size(), " operations"); },
        [&] { return plan(trace, limits(), options); });
    return std::make_unique<VulkanExecutable>(std::move(planned), compiler());
  }
  void prepare_for(const Executable& executable, std::span<Storage* const> buffers) override {
    std::vector<Storage*> bound(buffers.begin(), buffers.end());
    for (const int number : static_cast<const VulkanExecutable&>(executable).custom_buffers()) {
      if (bound[number] != nullptr && !suits_any_kernel(*bound[number])) bound[number] = nullptr;
    }
    variant_for(executable, bound);
  }

  void run(const Executable& executable, std::span<Storage* const> buffers,
           std::span<const ScalarBits> scalars) override {
    run_on(0, executable, buffers, scalars);
  }

  void run_on(int queue, const Executable& executable, std::span<Storage* const> buffers,
              std::span<const ScalarBits> scalars) override {
    std::vector<PooledRange> copies;
    std::vector<Storage*> with_copies;
    for (const int number : static_cast<const VulkanExecutable&>(executable).custom_buffers()) {
      if (suits_any_kernel(*buffers[number])) continue;
      if (copies.empty()) with_copies.assign(buffers.begin(), buffers.end());
      Range& original = range_of(*buffers[number]);
      PooledRange range(&range_of(*allocate(original.bytes)), {&pool_});
      with_copies[number] = copies.emplace_back(std::move(range)).get();
      copy({&original, 0, original.size}, *with_copies[number], 0);
    }
    if (!copies.empty()) buffers = with_copies;

    const Variant& variant = variant_for(executable, buffers);
    const std::size_t index = index_of(queue);
    call_driver([&] {
      // A stream that the budget has no room for shares the first queue.
      if (!queues_.is_open(index) && pool_.has_room(2 * Queue::kParameterBufferBytes)) queues_.open(index);
      queues_.dispatch(index, variant, buffers, scalars);
    });
  }

  void submit() override {
    call_driver([&] { queues_.submit(queues_.last()); });
  }
  void wait() override {
    call_driver([&] { queues_.wait_all(); });
  }
  std::unique_ptr<Fence> fence(int queue) override {
    return call_driver([&] {
      return start_work(queues_, queue == kAllQueues ? queues_.last() : queues_.last_for(index_of(queue)));
    });
  }

  Spirv spirv_for(const std::string& key, absl::FunctionRef<Spirv()> compile) override {
    return pipelines_.spirv_for_user(key, compile);
  }

  TimelineSlot& timeline() override { return device_->timeline; }
  void collect_times() override {
    call_driver([&] { queues_.collect_times(); });
  }

  void report(Stats& stats) const override {
    queues_.report(stats);
    stats.reserved_bytes = static_cast<std::uint64_t>(pool_.footprint());
    stats.compiles = pipelines_.compiles();
    stats.device_allocations = device_->allocations;
  }

  /// Null unless the device is the application's.
  Interop* interop() { return device_->loan ? &interop_ : nullptr; }

  // No pass may be held here: `exit` would wait for it, while the helpers that it has stopped are waited for.
  std::vector<CompiledStep> compile(std::vector<Step> steps) {
    device_->check_not_lost();
    std::vector<CompiledStep> compiled;
    compiled.reserve(steps.size());
    std::vector<const Shader*> missing;  // each source once
    absl::flat_hash_set<std::string_view> sources;
    for (Step& step : steps) {
      verify(step, limits());
      CompiledStep& next = compiled.emplace_back(CompiledStep{std::move(step), nullptr});
      next.pipeline = pipelines_.find(next.shader);
      if (!next.pipeline && sources.insert(next.shader.glsl).second) missing.push_back(&next.shader);
    }
    const auto get = [&](const Shader& shader) {
      return call_driver([&] { return pipelines_.get(shader); });
    };
    if (missing.size() > 1)
      run_in_parallel(missing.size(), compile_threads_, [&](std::size_t k) { get(*missing[k]); });
    for (CompiledStep& step : compiled) {
      if (!step.pipeline) step.pipeline = get(step.shader);
      std::string().swap(step.shader.glsl);  // thousands of stored plans need not each keep their text
      step.shader.spirv = Spirv();
    }
    return compiled;
  }

 private:
  const Variant& variant_for(const Executable& executable, std::span<Storage* const> buffers) {
    return static_cast<const VulkanExecutable&>(executable)
        .variant_for(buffers, device_->capabilities(), compiler());
  }

  [[nodiscard]] std::size_t index_of(int queue) const {
    return static_cast<std::size_t>(queue) % device_->queues.size();
  }

  [[nodiscard]] std::int64_t checked_size(std::int64_t bytes) const {
    device_->check_not_lost();
    if (bytes > limits().max_tensor_bytes) {
      fail(ErrorCode::Unsupported, "a buffer of ", describe_bytes(bytes), " is over the ",
           describe_bytes(limits().max_tensor_bytes), " that ", info().name, " allows; work on parts of it");
    }
    return round_up(std::max<std::int64_t>(bytes, 1), kStorageGranule);
  }

  std::unique_ptr<LogicalDevice> device_;
  PipelineCache pipelines_;
  StepCache steps_;
  Queues queues_;
  Mover mover_;
  Transfers transfers_;
  MemoryPool pool_;
  Interop interop_;
  unsigned compile_threads_;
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
  chosen.capabilities.limits.tuning = options.tuning;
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
  return std::make_unique<VulkanExecutable>(vulkan->compile({steps.begin(), steps.end()}));
}

Interop& interop_of(const char* name, Backend& backend) {
  auto* const vulkan = dynamic_cast<VulkanBackend*>(&backend.underlying());
  Interop* const interop = vulkan != nullptr ? vulkan->interop() : nullptr;
  if (interop == nullptr) {
    fail(ErrorCode::InvalidArgument, name, ": '", backend.info().name,
         "' was not opened with vulkan::adopt, so it shares no Vulkan objects with the application");
  }
  return *interop;
}

}  // namespace vkfuse::detail::vulkan
