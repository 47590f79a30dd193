#include "api/verify.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "api/second_opinion.hpp"
#include "backends/reference/backend.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail {
namespace {

// A plan, and each of its kernels as one of its own.
struct Stepped : Executable {
  using Executable::Executable;
  std::vector<std::unique_ptr<Executable>> kernels;
};

// One run of a plan.
class Inspection {
 public:
  Inspection(Backend& device, const Stepped& stepped, std::span<Storage* const> buffers,
             std::span<const ScalarBits> scalars)
      : device_(device),
        stepped_(stepped),
        trace_(stepped.trace),
        buffers_(buffers),
        scalars_(scalars),
        opinion_(device),
        host_(reference::open(device.limits(),
                              [this](Op op, const reference::Step& step) { opinion_.evaluate(op, step); })),
        memory_(*host_, kNoBudget) {}

  void run(int queue) {
    copy_inputs();
    compute_expected();
    try {
      for (std::size_t k = 0; k < stepped_.kernels.size(); ++k) {
        device_.run_on(queue, *stepped_.kernels[k], buffers_, scalars_);
        check_kernel(k);
      }
      if (const auto& fault = opinion_.fault()) {
        fail(ErrorCode::Internal, "verify: ", info(fault->op).name,
             " differs from the reference: ", fault->message);
      }
    } catch (const Error& error) {
      if (error.code() != ErrorCode::DeviceLost) restore_inputs();  // the operations stay pending
      throw;
    }
  }

 private:
  void add_host_buffer(std::int64_t bytes) {
    host_buffers_.push_back(held_.emplace_back(memory_, memory_.allocate(bytes)).get());
  }

  // The host's copy of the part of its storage that an input spans. A wrapped buffer has no padding to read.
  [[nodiscard]] std::pair<std::int64_t, std::span<std::byte>> copy_of(std::size_t slot) const {
    const InputDescription& input = trace_.inputs[slot];
    const std::int64_t size = info(input.dtype).bytes;
    const auto [first, last] = extent(trace_.shape({Operand::Source::Input, slot}), trace_.layout(input));
    return {first * size,
            {host_->map(*host_buffers_[input.storage]) + (first * size),
             static_cast<std::size_t>((last + 1 - first) * size)}};
  }

  void copy_inputs() {
    for (std::size_t k = 0; k < trace_.storages.size(); ++k)
      add_host_buffer(buffers_[k] != nullptr ? buffers_[k]->bytes : 0);
    for (std::size_t slot = 0; slot < trace_.inputs.size(); ++slot) {
      if (Storage* storage = buffers_[trace_.inputs[slot].storage]) {
        const auto [offset, bytes] = copy_of(slot);
        device_.download(*storage, offset, bytes);
      }
    }
  }

  void restore_inputs() const {
    for (std::size_t slot = 0; slot < trace_.inputs.size(); ++slot) {
      const std::size_t storage = trace_.inputs[slot].storage;
      if (buffers_[storage] == nullptr || trace_.storages[storage].overwritable == 0) continue;
      const auto [offset, bytes] = copy_of(slot);
      device_.write(*buffers_[storage], offset, bytes);
    }
  }

  // The reference keeps every value that a kernel stores.
  void compute_expected() {
    Trace everything = trace_;
    for (const Kernel& kernel : stepped_.plan.kernels) {
      for (const Store& store : kernel.stores) {
        if (store.operation >= 0) everything.held[store.operation] = 1;
      }
    }
    expected_ = host_->prepare(everything, {});
    for (const std::int64_t bytes : expected_->plan.allocations) add_host_buffer(bytes);
    host_->run(*expected_, host_buffers_, scalars_);
  }

  [[nodiscard]] std::string check_store(const Kernel& kernel, const Store& store) const {
    const OperationDescription& operation = trace_.operations[store.operation];
    const Shape shape = trace_.shape(operation);
    const PlannedResult& kept =
        *std::ranges::find(expected_->plan.results, store.operation, &PlannedResult::operation);
    std::vector<std::byte> actual(
        static_cast<std::size_t>(element_count(shape) * info(operation.dtype).bytes));
    std::vector<std::byte> expected(actual.size());
    const auto dense = [&](std::vector<std::byte>& bytes) {
      return reference::Array{operation.dtype, shape, dense_layout(shape), bytes.data()};
    };
    device_.download(*buffers_[kernel.bindings[store.binding].buffer], 0, actual);
    copy({operation.dtype, shape, kept.layout, host_->map(*host_buffers_[kept.buffer])}, dense(expected));
    const std::string wrong = opinion_.difference(dense(actual), dense(expected));
    return wrong.empty() ? wrong : cat("in the result of ", info(operation.op).name, ", ", wrong);
  }

  void check_kernel(std::size_t number) const {
    const Kernel& kernel = stepped_.plan.kernels[number];
    std::string wrong;
    if (const auto& fault = opinion_.fault(); fault && std::ranges::count(kernel.origin, fault->op) > 0) {
      wrong = cat("in ", info(fault->op).name, ", even on its own, ", fault->message);
    }
    for (const Store& store : kernel.stores) {
      if (wrong.empty() && store.operation >= 0) wrong = check_store(kernel, store);
    }
    if (wrong.empty()) return;
    std::vector<std::string> names;
    names.reserve(kernel.origin.size() + kernel.programs.size());
    for (const Op op : kernel.origin) names.emplace_back(info(op).name);
    for (const auto& program : kernel.programs) names.push_back(cat("'", program->name, "'"));
    fail(ErrorCode::Internal, "verify: kernel ", number, " (", absl::StrJoin(names, ", "),
         ") is the first of ", stepped_.kernels.size(), " to differ from the reference: ", wrong);
  }

  Backend& device_;
  const Stepped& stepped_;
  const Trace& trace_;
  std::span<Storage* const> buffers_;
  std::span<const ScalarBits> scalars_;
  SecondOpinion opinion_;
  std::unique_ptr<Backend> host_;
  Memory memory_;
  std::vector<StorageRef> held_;
  std::vector<Storage*> host_buffers_;
  std::unique_ptr<Executable> expected_;
};

class Verifying final : public Backend {
 public:
  explicit Verifying(std::unique_ptr<Backend> inner) : inner_(std::move(inner)) {}

  std::unique_ptr<Executable> prepare(const Trace& trace, const PlanOptions& options) override {
    auto stepped = std::make_unique<Stepped>(plan(trace, limits(), options));
    PlanOptions one = options;
    for (one.only_kernel = 0; one.only_kernel < std::ssize(stepped->plan.kernels); ++one.only_kernel) {
      stepped->kernels.push_back(inner_->prepare(trace, one));
    }
    return stepped;
  }
  void prepare_for(const Executable& executable, std::span<Storage* const> buffers) override {
    for (const auto& kernel : static_cast<const Stepped&>(executable).kernels)
      inner_->prepare_for(*kernel, buffers);
  }
  void run(const Executable& executable, std::span<Storage* const> buffers,
           std::span<const ScalarBits> scalars) override {
    run_on(0, executable, buffers, scalars);
  }
  void run_on(int queue, const Executable& executable, std::span<Storage* const> buffers,
              std::span<const ScalarBits> scalars) override {
    Inspection(*inner_, static_cast<const Stepped&>(executable), buffers, scalars).run(queue);
  }

  // The rest is the device's own.
  Backend& underlying() override { return *inner_; }
  [[nodiscard]] const DeviceInfo& info() const override { return inner_->info(); }
  [[nodiscard]] const DeviceLimits& limits() const override { return inner_->limits(); }
  Storage* allocate(std::int64_t bytes) override { return inner_->allocate(bytes); }
  Storage* allocate_host_visible(std::int64_t bytes) override { return inner_->allocate_host_visible(bytes); }
  Storage* part(const StorageRange& range) override { return inner_->part(range); }
  void free(Storage* storage) noexcept override { inner_->free(storage); }
  void upload(Storage& to, std::span<const std::byte> bytes) override { inner_->upload(to, bytes); }
  void write(Storage& to, std::int64_t offset, std::span<const std::byte> bytes) override {
    inner_->write(to, offset, bytes);
  }
  void download(Storage& from, std::int64_t offset, std::span<std::byte> bytes) override {
    inner_->download(from, offset, bytes);
  }
  std::unique_ptr<Fence> download_async(Storage& from, std::int64_t offset,
                                        std::span<std::byte> bytes) override {
    return inner_->download_async(from, offset, bytes);
  }
  void fill(const StorageRange& range, std::uint32_t word) override { inner_->fill(range, word); }
  void copy(const StorageRange& from, Storage& to, std::int64_t offset) override {
    inner_->copy(from, to, offset);
  }
  std::byte* map(Storage& storage) override { return inner_->map(storage); }
  void unmap(Storage& storage) override { inner_->unmap(storage); }
  [[nodiscard]] bool suits_any_kernel(const Storage& storage) const override {
    return inner_->suits_any_kernel(storage);
  }
  [[nodiscard]] bool overlap(const Storage& a, const Storage& b) const override {
    return inner_->overlap(a, b);
  }
  std::vector<std::uint32_t> spirv_for(const std::string& key,
                                       absl::FunctionRef<std::vector<std::uint32_t>()> compile) override {
    return inner_->spirv_for(key, compile);
  }
  std::unique_ptr<Fence> fence(int queue) override { return inner_->fence(queue); }
  void trim() override { inner_->trim(); }
  void submit() override { inner_->submit(); }
  void wait() override { inner_->wait(); }
  void report(Stats& stats) const override { inner_->report(stats); }

 private:
  std::unique_ptr<Backend> inner_;
};

}  // namespace

std::unique_ptr<Backend> verifying(std::unique_ptr<Backend> backend) {
  return std::make_unique<Verifying>(std::move(backend));
}

}  // namespace vkfuse::detail
