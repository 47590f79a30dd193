#include "runtime/runtime.hpp"

#include <utility>

#include "runtime/process.hpp"

namespace vkfuse {
namespace detail {

Runtime::Runtime(std::unique_ptr<Backend> backend, bool fusion, std::int64_t memory_budget)
    : backend_(std::move(backend)),
      timeline_(&backend_->underlying().timeline()),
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

void Runtime::download(Storage& storage, std::int64_t offset, std::span<std::byte> bytes) {
  backend_->download(storage, offset, bytes);
  traffic_.downloaded.add(std::ssize(bytes));
}

bool Runtime::overlap(const Storage& a, const Storage& b) const {
  return &a == &b || (a.kind == Storage::Kind::Foreign && b.kind == a.kind && backend_->overlap(a, b));
}

void Runtime::drain() {
  retry_when_out_of_memory([this] {
    streams_.for_each([](Stream& stream) {
      if (stream.role() != Stream::Role::Recorder) stream.drain();
    });
  });
}

void Runtime::synchronize() {
  check_not_recording("synchronize");
  drain();
  backend_->wait();
}

Stats Runtime::stats() const {
  Stats stats;
  streams_.for_each([&](Stream& stream) { stream.report(stats); });
  memory_.report(stats);
  backend_->report(stats);
  stats.uploaded_bytes = traffic_.uploaded.value();
  stats.downloaded_bytes = traffic_.downloaded.value();
  stats.copied_bytes = traffic_.copied.value();
  return stats;
}

void check_not_recording(const char* name) {
  check_not_forked();
  if (!MultiStream::is_recording()) return;
  fail(
      ErrorCode::InvalidArgument, name,
      ": the host cannot read or wait while a function is being recorded, because its tensors have no values "
      "yet and a replay does not call it again; return the tensor and read the replay's result, and choose "
      "with where in place of a branch");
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
