#include "backends/null/backend.hpp"

#include <deque>
#include <mutex>
#include <utility>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail::null {
namespace {

DeviceLimits limits_for(Emulate emulate) {
  if (emulate == Emulate::Minimal) return {};
  DeviceLimits limits;
  limits.cpu = emulate == Emulate::None;
  if (limits.cpu) limits.max_work = kCpuWork;
  limits.max_tensor_bytes = std::int64_t{2} << 30;
  limits.max_bindings = 30;
  limits.max_push_constant_bytes = 256;
  limits.max_group_size = 1024;
  limits.subgroup_size = limits.cpu ? 8 : 32;
  limits.ieee_divide_sqrt = limits.cpu;
  limits.runs = limits.cpu;
  limits.custom = DeviceLimits::Custom::ample();
  limits.int64 = true;
  limits.float64 = true;
  limits.device_addresses = true;
  limits.readable_slack = 256;
  limits.preserves_nan_float32 = true;
  limits.preserves_nan_float64 = true;
  return limits;
}

class NullBackend final : public Backend {
 public:
  explicit NullBackend(Emulate emulate) : limits_(limits_for(emulate)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] const DeviceLimits& limits() const override { return limits_; }

  Storage* allocate(std::int64_t /*bytes*/) override {
    const std::scoped_lock lock(mutex_);
    if (free_ == nullptr) return &storages_.emplace_back();
    return std::exchange(free_, free_->next_free);
  }

  void free(Storage* storage) noexcept override {
    const std::scoped_lock lock(mutex_);
    auto* pooled = static_cast<PooledStorage*>(storage);
    pooled->next_free = std::exchange(free_, pooled);
  }

  void upload(Storage& /*storage*/, std::span<const std::byte> /*bytes*/) override {}

  void write(Storage& /*storage*/, std::int64_t /*offset*/, std::span<const std::byte> /*bytes*/) override {}
  void fill(const StorageRange& /*range*/, std::uint32_t /*word*/) override {}
  void copy(const StorageRange& /*from*/, Storage& /*to*/, std::int64_t /*offset*/) override {}
  Storage* part(const StorageRange& range) override { return allocate(range.bytes); }

  void download(Storage& /*storage*/, std::int64_t /*offset*/, std::span<std::byte> /*bytes*/) override {
    fail(ErrorCode::Unsupported, "the null device computes no values, so there are none to read; ",
         "use eval to count its kernels, or open another device");
  }

  std::unique_ptr<Executable> prepare(const Trace& trace, const PlanOptions& options) override {
    return std::make_unique<Executable>(plan(trace, limits_, options));
  }

  void run(const Executable& executable, std::span<Storage* const> /*buffers*/,
           std::span<const ScalarBits> /*scalars*/) override {
    // With no shader there are no groups to count, so only long kernels are split here.
    std::uint64_t count = 0;
    for (const Kernel& kernel : executable.plan.kernels) {
      count += kernel.skeleton == Skeleton::Custom ? 1 : ceil_div(kernel.work, limits_.max_work);
    }
    dispatches_.fetch_add(count, std::memory_order_relaxed);
  }

  void submit() override {}
  void wait() override {}

  void report(Stats& stats) const override { stats.dispatches = dispatches_.load(std::memory_order_relaxed); }

 private:
  struct alignas(64) PooledStorage : Storage {
    PooledStorage* next_free = nullptr;
  };

  DeviceInfo info_{.name = "null", .driver = "vkfuse", .type = DeviceType::Null};
  DeviceLimits limits_;

  // What each drain writes, on one cache line.
  alignas(64) std::atomic<std::uint64_t> dispatches_ = 0;
  std::mutex mutex_;
  PooledStorage* free_ = nullptr;
  std::deque<PooledStorage> storages_;
};

}  // namespace

std::unique_ptr<Backend> open(Emulate emulate) { return std::make_unique<NullBackend>(emulate); }

}  // namespace vkfuse::detail::null
