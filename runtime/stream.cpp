#include "runtime/stream.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "absl/cleanup/cleanup.h"
#include "runtime/process.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse::detail {
namespace {

constexpr std::int64_t kPinnedBytesCap = std::int64_t{256} << 20;

std::int64_t allocated_bytes(const ExecutionPlan& plan) {
  return std::accumulate(plan.allocations.begin(), plan.allocations.end(), std::int64_t{0});
}

// Leaves a value to the operating system, in a list so that leak checkers can still reach its device.
[[gnu::cold, gnu::noinline]] void abandon(Value& value) noexcept {
  static std::atomic<Value*> abandoned = nullptr;
  value.next_free = abandoned.exchange(&value);
}

}  // namespace

Stream::Stream(Runtime& runtime)
    : runtime_(&runtime),
      pinned_bytes_cap_(std::min(kPinnedBytesCap, runtime.memory().budget() / 4)),
      window_(runtime.memory()) {}

void Stream::add_value() {
  free_values_ = &values_.emplace_back();
  free_values_->runtime = runtime_;
  free_values_->home = this;
}

void Stream::keep_open() noexcept { keep_open_ = runtime_->weak_from_this().lock(); }

// Called with the lock held, and returns with it held. A result that does not fit in memory stays pending: it
// is for whoever reads it to hear of that, and not for the operation that happens to be recorded next.
void Stream::cut() {
  {
    mutex_.unlock();
    const absl::Cleanup relock = [this] { mutex_.lock(); };
    fits_in_memory([this] { runtime_->retry_when_out_of_memory([this] { drain(); }); });
  }
  for (std::size_t slot = 0; slot < window_.size(); ++slot) {
    if (window_.sample().held[slot] != 0) fits_in_memory([&] { run_alone(slot); });
  }
  if (window_.size() != 0) window_.compact();
  if (window_.size() == Window::kCapacity) {
    fail(ErrorCode::OutOfMemory, "out of memory: ", Window::kCapacity,
         " operations are pending whose results do not fit; drop tensors, or raise memory_budget");
  }
}

void Stream::recycle(Value& value) noexcept {
  if (devices_are_abandoned()) [[unlikely]] {
    abandon(value);
    return;
  }
  std::shared_ptr<Runtime> last;  // outlives the lock, which is part of what it may destroy
  if (value.faults != nullptr) [[unlikely]] {
    value.faults.reset();  // before the lock: it holds tensors
  }
  const std::scoped_lock lock(mutex_);
  if (value.pending.load(std::memory_order_relaxed)) {
    window_.forget(value.slot);
  } else {
    runtime_->memory().release(value.storage);
  }
  cutter_.note_dropped_tensor();
  value.next_free = std::exchange(free_values_, &value);
  if (--live_values_ == 0) last = std::move(keep_open_);
}

void Stream::drain() {
  const std::scoped_lock lock(mutex_);
  if (window_.size() == 0) return;
  try {
    run(window_.sample());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::OutOfMemory || !run_around_wide_intermediates()) throw;
    return;
  }
  window_.clear();
}

// The stream's thread may be inside a composite, and hold values that no buffer could. Those stay pending.
bool Stream::run_around_wide_intermediates() {
  const std::vector<std::uint8_t>& held = window_.sample().held;
  const auto is_wide = [&](std::size_t slot) {
    return held[slot] != 0 && !runtime_->limits().fits(window_.result(slot).dtype, window_.result(slot).size);
  };
  if (std::ranges::none_of(std::views::iota(std::size_t{0}, window_.size()), is_wide)) return false;
  for (std::size_t slot = 0; slot < window_.size(); ++slot) {
    if (is_wide(slot)) {
      fits_in_memory([&] { run_alone(slot); });  // a view needs no buffer
    } else if (held[slot] != 0) {
      run_alone(slot);
    }
  }
  if (window_.size() != 0) window_.compact();
  return true;
}

void Stream::materialize(const Value& value) {
  check_not_forked();
  if (!value.pending.load(std::memory_order_acquire)) return;
  if (fits_in_memory([this] { drain(); }) && !value.pending.load(std::memory_order_acquire)) return;
  runtime_->streams().drain_what_fits();
  const std::scoped_lock lock(mutex_);
  if (!value.pending.load(std::memory_order_relaxed)) return;
  run_alone(value.slot);
  window_.compact();
}

// A result that is too large for the memory must not keep its neighbours from being read. The operations
// stay in the window, for the other results that need them.
void Stream::run_alone(std::size_t slot) {
  Trace trace = window_.sample();
  std::ranges::fill(trace.held, 0);
  trace.held[slot] = 1;
  for (StorageDescription& storage : trace.storages) storage.overwritable = 0;
  run(trace);
  window_.forget(slot);
}

void Stream::run(const Trace& trace) {
  // A loop with one drain to a turn never has to hash, or to take the store's lock.
  if (last_run_ != nullptr && last_run_->trace == trace) {
    ++stats_.plan_hits;
  } else {
    last_run_ = runtime_->executable_for(trace, stats_);
  }
  try {
    execute(*last_run_);
  } catch (const Error& error) {
    // A fused kernel needs all its stored operands at once, where one operation at a time might fit.
    if (error.code() != ErrorCode::OutOfMemory || !runtime_->fusion()) throw;
    const PlanOptions unfused{.fusion = false};
    if (allocated_bytes(plan(trace, runtime_->limits(), unfused)) >= allocated_bytes(last_run_->plan)) throw;
    execute(*runtime_->backend().prepare(trace, unfused));
  }
}

void Stream::execute(const Executable& executable) {
  const ExecutionPlan& plan = executable.plan;
  Memory& memory = runtime_->memory();

  const std::span<Storage* const> inputs = window_.storages();
  buffers_.reserve(inputs.size() + plan.allocations.size());
  buffers_.assign(inputs.begin(), inputs.end());
  const absl::Cleanup release_allocations = [&] {
    for (Storage* buffer : std::span(buffers_).subspan(inputs.size())) memory.release(buffer);
  };
  for (const std::int64_t bytes : plan.allocations) buffers_.push_back(memory.allocate(bytes));
  runtime_->backend().run(executable, buffers_, window_.scalars());

  for (const PlannedResult& result : plan.results) {
    Value& value = window_.result(static_cast<std::size_t>(result.operation));
    value.storage = Memory::retain(buffers_[result.buffer]);
    value.layout = result.layout;
    value.pending.store(false, std::memory_order_release);
  }
  stats_.kernels += plan.kernels.size();
  stats_.bytes_moved += static_cast<std::uint64_t>(plan.bytes_moved);
}

Trace Stream::peek() {
  check_not_forked();
  const std::scoped_lock lock(mutex_);
  return window_.sample();
}

void Stream::report(Stats& stats) {
  const std::scoped_lock lock(mutex_);
  stats.ops += stats_.ops;
  stats.plan_hits += stats_.plan_hits;
  stats.plan_misses += stats_.plan_misses;
  stats.kernels += stats_.kernels;
  stats.bytes_moved += stats_.bytes_moved;
}

}  // namespace vkfuse::detail
