#include "runtime/runtime.hpp"

#include <utility>

#include "runtime/process.hpp"

namespace vkfuse {
namespace detail {

Runtime::Runtime(std::unique_ptr<Backend> backend, bool fusion, std::int64_t memory_budget)
    : backend_(std::move(backend)),
      limits_(backend_->limits()),
      fusion_(fusion),
      memory_(*backend_, memory_budget),
      streams_(*this) {}

std::shared_ptr<const Executable> Runtime::executable_for(const Trace& trace, Stats& stats) {
  const std::uint64_t hash = fingerprint(trace);
  std::shared_ptr<const Executable> executable = plans_.find(trace, hash);
  if (executable != nullptr) {
    ++stats.plan_hits;
    return executable;
  }
  ++stats.plan_misses;
  const std::shared_ptr<Executable> prepared = backend_->prepare(trace, {.fusion = fusion_});
  prepared->trace = trace;
  plans_.insert(hash, prepared);
  return prepared;
}

void Runtime::drain() {
  retry_when_out_of_memory([this] { streams_.for_each([](Stream& stream) { stream.drain(); }); });
}

void Runtime::synchronize() {
  drain();
  backend_->wait();
}

Stats Runtime::stats() const {
  Stats stats;
  streams_.for_each([&](Stream& stream) { stream.report(stats); });
  memory_.report(stats);
  backend_->report(stats);
  return stats;
}

}  // namespace detail

const DeviceInfo& Device::info() const { return runtime_->backend().info(); }

bool Device::supports(DType dtype) const { return runtime_->limits().has(dtype); }

void Device::synchronize() const { runtime_->synchronize(); }

void Device::trim() const {
  detail::check_not_forked();
  runtime_->backend().trim();
}

Stats Device::stats() const { return runtime_->stats(); }

}  // namespace vkfuse
