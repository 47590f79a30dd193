#include "runtime/stream.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "absl/cleanup/cleanup.h"
#include "runtime/process.hpp"
#include "runtime/runtime.hpp"
#include "runtime/tape.hpp"
#include "runtime/waiting.hpp"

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

Stream::Stream(Runtime& runtime, Role role, int queue)
    : runtime_(&runtime),
      role_(role),
      dispatcher_(runtime, queue),
      pinned_bytes_cap_(std::min(kPinnedBytesCap, runtime.memory().budget() / 4)),
      window_(runtime.memory()) {}

void Stream::add_value() {
  Value& value = values_.emplace_back();
  value.runtime = runtime_;
  value.home = this;
  value.next_free = std::exchange(free_values_, &value);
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
    if (sample().held[slot] != 0) fits_in_memory([&] { run_alone(slot); });
  }
  if (window_.size() != 0) window_.compact();
  if (window_.size() == Window::kCapacity) fail_full();
}

void Stream::fail_full() const {
  fail(ErrorCode::OutOfMemory, "out of memory: ", window_.size(),
       " operations are pending whose results do not fit; drop tensors, or raise memory_budget");
}

void Stream::recycle(Value& value) noexcept {
  if (devices_are_abandoned()) [[unlikely]] {
    abandon(value);
    return;
  }
  std::shared_ptr<Runtime> last;  // outlives the lock, which is part of what it may destroy
  if (value.faults != nullptr) [[unlikely]] {
    value.faults.reset();  // before the lock: they may hold tensors
    value.viewed.reset();
    value.marks.reset();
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
  announce_wait();
  const std::scoped_lock lock(mutex_);
  try {
    if (!window_.is_idle()) run(sample());
  } catch (const Error& error) {
    if (error.code() != ErrorCode::OutOfMemory || !run_around_wide_intermediates()) throw;
    return;
  }
  window_.restart();
}

// A sequence runs its plans again and again, so they must leave the tensors that it has captured alone.
const Trace& Stream::sample() {
  const Tape* tape = dispatcher_.tape();
  return window_.sample(tape == nullptr || tape->purpose() == Tape::Purpose::WarmUp);
}

// The stream's thread may be inside a composite, and hold values that no buffer could. Those stay pending.
bool Stream::run_around_wide_intermediates() {
  const std::vector<std::uint8_t>& held = sample().held;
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
  if (role_ == Role::Recorder) [[unlikely]] {
    check_not_escaped(value);
    if (is_number(value)) return;
  }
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
  Trace trace = sample();
  std::ranges::fill(trace.held, 0);
  trace.held[slot] = 1;
  for (StorageDescription& storage : trace.storages) storage.overwritable = 0;
  run(trace);
  window_.forget(slot);
}

const std::shared_ptr<const Executable>& Stream::executable_for(const Trace& trace) {
  if (first_recorded_ != Timeline::Time()) [[unlikely]] {
    const Timeline::Time start = std::exchange(first_recorded_, {});
    if (const auto timeline = runtime_->timeline().get()) {
      timeline->add_host(Phase::Recording, cat("recording ", trace.operations.size(), " operations"), start);
    }
  }
  if (const Tape* tape = dispatcher_.tape(); tape != nullptr) [[unlikely]] {
    return last_run_ = tape->executable_for(trace, stats_);
  }
  // A loop with one drain to a turn never has to hash, or to take the store's lock.
  if (last_run_ != nullptr && last_run_->trace == trace) {
    ++stats_.plan_hits;
  } else {
    last_run_ = runtime_->executable_for(trace, stats_);
  }
  return last_run_;
}

void Stream::run(const Trace& trace) {
  const std::shared_ptr<const Executable>& executable = executable_for(trace);
  try {
    execute(executable);
  } catch (const Error& error) {
    // A fused kernel needs all its stored operands at once, where one operation at a time might fit.
    if (error.code() != ErrorCode::OutOfMemory || !runtime_->fusion()) throw;
    const PlanOptions unfused{.fusion = false};
    if (allocated_bytes(plan(trace, runtime_->limits(), unfused)) >= allocated_bytes(executable->plan)) throw;
    const std::shared_ptr<Executable> modest = runtime_->backend().prepare(trace, unfused);
    modest->trace = trace;
    execute(modest);
  }
}

void Stream::execute(const std::shared_ptr<const Executable>& executable, Substitute substitute) {
  const ExecutionPlan& plan = executable->plan;
  Memory& memory = runtime_->memory();

  const std::span<Storage* const> inputs = window_.storages();
  buffers_.reserve(inputs.size() + plan.allocations.size() + plan.results.size());
  buffers_.clear();
  for (Storage* input : inputs) buffers_.push_back(input);  // too few for memmove to pay
  const absl::Cleanup release_allocations = [&] {
    for (Storage* buffer : std::span(buffers_).subspan(inputs.size())) memory.release(buffer);
  };
  for (const std::int64_t bytes : plan.allocations) {
    const bool replaced = std::ssize(buffers_) == substitute.buffer;
    buffers_.push_back(replaced ? Memory::retain(substitute.storage) : dispatcher_.allocate(bytes));
  }
  const std::span<Storage* const> planned = buffers_;
  std::span<const PlannedResult> results = plan.results;
  for (std::size_t k = 0; k < results.size(); ++k) {
    if (results[k].buffer != substitute.buffer && buffers_[results[k].buffer]->may_change()) [[unlikely]] {
      if (results.data() != results_.data()) results = results_ = plan.results;
      results_[k] = copy_out(executable->trace, results[k]);
    }
  }
  dispatcher_.run(executable, planned, window_.scalars(), window_.numbers());

  for (const PlannedResult& result : results) {
    Value& value = window_.result(static_cast<std::size_t>(result.operation));
    value.storage = result.buffer == substitute.buffer ? nullptr : Memory::retain(buffers_[result.buffer]);
    value.layout = result.layout;
    value.pending.store(false, std::memory_order_release);
  }
}

// A result that the plan leaves as a view of a `Buffer` would change with it, so it gets memory of its own.
PlannedResult Stream::copy_out(const Trace& trace, PlannedResult result) {
  const OperationDescription& operation = trace.operations[static_cast<std::size_t>(result.operation)];
  const std::int64_t element = info(operation.dtype).bytes;
  const auto [first, last] = extent(trace.shape(operation), result.layout);
  buffers_.push_back(dispatcher_.allocate(storage_bytes(operation.dtype, last + 1 - first)));
  dispatcher_.copy({buffers_[result.buffer], first * element, (last + 1 - first) * element}, *buffers_.back(),
                   0);
  result.buffer = static_cast<int>(buffers_.size()) - 1;
  result.layout.offset -= first;
  return result;
}

void Stream::compile() {
  check_not_forked();
  announce_wait();
  const std::scoped_lock lock(mutex_);
  if (window_.is_idle() || role_ == Role::Recorder) return;
  const Executable& executable = *executable_for(sample());
  buffers_.assign(window_.storages().begin(), window_.storages().end());
  buffers_.resize(buffers_.size() + executable.plan.allocations.size());
  runtime_->backend().prepare_for(executable, buffers_);
}

Trace Stream::peek() {
  check_not_forked();
  const std::scoped_lock lock(mutex_);
  return sample();
}

void Stream::report(Stats& stats) {
  const std::scoped_lock lock(mutex_);
  stats.ops += stats_.ops;
  stats.plan_hits += stats_.plan_hits;
  stats.plan_misses += stats_.plan_misses;
  dispatcher_.report(stats);
}

}  // namespace vkfuse::detail
