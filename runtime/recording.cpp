#include "runtime/recording.hpp"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "runtime/buffer.hpp"
#include "runtime/buffer_state.hpp"
#include "runtime/observer.hpp"
#include "runtime/process.hpp"

namespace vkfuse::detail {
namespace {

// They take up the start of every window.
constexpr std::ptrdiff_t kMaxNumbers = 512;

// Sends the calling thread's operations to a stream of their own, and that stream's work onto a tape.
class Recorder {
 public:
  Recorder(Runtime& runtime, Tape& tape)
      : stream_(&runtime.streams().lease(Stream::Role::Recorder, lease_)), streams_(&runtime.streams()) {
    streams_->bind(*stream_, this);
    stream_->set_tape(&tape);
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() {
    stream_->set_tape(nullptr);
    MultiStream::unbind(this);
  }

  [[nodiscard]] Stream& stream() const { return *stream_; }

 private:
  std::shared_ptr<const void> lease_ = std::make_shared<char>();
  Stream* stream_;
  MultiStream* streams_;
};

}  // namespace

void Stream::set_tape(Tape* tape) {
  const std::scoped_lock lock(mutex_);
  dispatcher_.set_tape(tape);
  window_.release_numbers();
  last_run_ = nullptr;
}

Tensor Stream::add_number(const ValueType& type) {
  const Argument scalar{.scalar_dtype = type.dtype};
  ValueType uniform = type;
  uniform.uniform = true;
  Tensor number = Access::adopt(record(Op::Broadcast, uniform, {&scalar, 1}, {}));
  const std::scoped_lock lock(mutex_);
  window_.keep_as_number();
  return number;
}

bool Stream::is_number(const Value& value) {
  const std::scoped_lock lock(mutex_);
  return value.home == this && value.pending.load(std::memory_order_relaxed) &&
         value.slot < window_.numbers();
}

bool Stream::has_values() {
  const std::scoped_lock lock(mutex_);
  return live_values_ != 0;
}

void Stream::check_not_escaped(const Value& value) {
  const bool stored = !value.pending.load(std::memory_order_acquire) &&
                      (value.storage == nullptr || value.storage->kind != Storage::Kind::Placeholder);
  if (stored || &runtime_->streams().current() == this) return;
  fail(ErrorCode::InvalidArgument,
       "a tensor that a recorded function made has no value outside that function; return it, and use the "
       "replay's result");
}

Recording::Recording(const char* name, Runtime& runtime, Tape::Purpose purpose,
                     const Sequence::Function& function, std::span<const Parameter> parameters)
    : runtime_(runtime.shared_from_this()),
      parameters_(parameters.begin(), parameters.end()),
      tape_(runtime, purpose, parameters.size()) {
  {
    // Held past the end, so that no plan overwrites the caller's tensors, and the numbers keep their places.
    std::vector<Tensor> stand_ins;
    const Recorder recorder(runtime, tape_);
    make_stand_ins(name, recorder.stream(), stand_ins);
    keep_results(name, recorder.stream(), function(stand_ins));
  }
  tape_.share_allocations();
  tape_.compile();
  if (purpose == Tape::Purpose::Sequence) reserve_memory();
}

void Recording::make_stand_ins(const char* name, Stream& stream, std::vector<Tensor>& stand_ins) {
  if (std::ranges::count_if(parameters_, [](const Parameter& each) { return !each.shape; }) > kMaxNumbers) {
    fail(ErrorCode::Unsupported, name, ": a function may take at most ", kMaxNumbers,
         " numbers; pass them as a tensor");
  }
  stand_ins.reserve(parameters_.size());
  for (const Parameter& parameter : parameters_) {
    const ValueType type = stored_type(name, *runtime_, parameter.dtype, parameter.shape.value_or(Shape{}));
    const bool stored = parameter.shape && type.size != 0;
    StorageRef storage(runtime_->memory(),
                       stored ? tape_.allocate(storage_bytes(type.dtype, type.size)) : nullptr);
    parameter_slots_.push_back(tape_.slot_of(storage.get()));
    if (stored) tape_.slot(parameter_slots_.back()).parameter = true;
    stand_ins.push_back(parameter.shape ? stream.adopt(type, storage.get()) : stream.add_number(type));
    if (parameter.shape)
      Access::unshared_value(stand_ins.back()).faults = faults_of_source(stand_ins.size() - 1);
  }
}

void Recording::keep_results(const char* name, Stream& stream, std::vector<Tensor> results) {
  result_count_ = results.size();
  for (Tensor& result : results) {
    const Value& value = Access::value(name, result);
    if (value.runtime != runtime_.get()) {
      fail(ErrorCode::InvalidArgument, name, ": a result is on another device than the one recorded for, '",
           runtime_->backend().info().name, "'; give that device in the options");
    }
    check_unobserved(name, value);
    result = stream.is_number(value) ? copy_of(name, value) : snapshot(name, result);
  }
  // A check's flag is computed again by each replay, as one more result.
  std::vector<FaultRecipe> faults;
  std::vector<Tensor> flags;
  faults.reserve(results.size());
  for (const Tensor& result : results) faults.emplace_back(Access::value(name, result).faults, flags);
  for (const Tape::BufferUse& use : tape_.buffers()) buffer_faults_.emplace_back(use.faults, flags);
  results.insert(results.end(), flags.begin(), flags.end());
  faults.resize(results.size());

  for (std::size_t k = 0; k < results.size(); ++k) {
    const Value& value = Access::value(name, results[k]);
    value.home->materialize(value);
    const int slot = tape_.slot_of(value.storage);
    if (slot != Tape::kNoSlot) tape_.slot(slot).result = true;
    results_.push_back({value, slot, value.layout, std::move(faults[k])});
  }
}

// Grows the pool now, so that the first replay does not have to.
void Recording::reserve_memory() const {
  std::vector<StorageRef> reserved;
  fits_in_memory([&] {
    for (const std::int64_t bytes : tape_.allocations())
      reserved.emplace_back(runtime_->memory(), runtime_->memory().allocate(bytes));
  });
}

// The plans take a parameter to be dense from the start of its storage, and never to change.
StorageRef Recording::bind(const Tensor& tensor, int slot, Dispatcher& dispatcher) const {
  const Tensor dense = contiguous("replay", tensor);
  const Value& value = Access::value("replay", dense);
  const auto overwrites = [&](const Tape::BufferUse& use) {
    return use.written && use.buffer->overlaps(*value.storage);
  };
  const bool changes = value.viewed != nullptr && (tape_.slots()[static_cast<std::size_t>(slot)].result ||
                                                   std::ranges::any_of(tape_.buffers(), overwrites));
  if (value.layout.offset == 0 && !changes) return {runtime_->memory(), Memory::retain(value.storage)};
  StorageRef copy = dispatcher.allocate_with_retry(storage_bytes(value.dtype, value.size));
  dispatcher.copy(bytes_of(value), *copy.get(), 0);
  return copy;
}

std::vector<Tensor> Recording::replay(std::span<const Tensor* const> tensors,
                                      std::span<const ScalarBits> numbers) const {
  check_not_forked();
  Stream& stream = runtime_->streams().current();
  Dispatcher& dispatcher = stream.dispatcher();

  // All that may fail for want of memory comes before any work that changes a buffer.
  absl::InlinedVector<Storage*, 32> storages(tape_.slots().size());
  absl::InlinedVector<SharedFaults, 8> faults(tensors.size());
  absl::InlinedVector<StorageRef, 16> held;
  for (std::size_t k = 0; k < tensors.size(); ++k) {
    if (tensors[k] == nullptr) continue;
    faults[k] = faults_of("replay", Access::value("replay", *tensors[k]));
    const int slot = parameter_slots_[k];
    if (slot == Tape::kNoSlot) continue;
    storages[static_cast<std::size_t>(slot)] = held.emplace_back(bind(*tensors[k], slot, dispatcher)).get();
  }
  for (const Tape::BufferUse& use : tape_.buffers()) {
    if (use.written) use.buffer->begin_write("replay");
    faults.push_back(use.buffer->begin_read("replay"));
  }
  const std::size_t first = held.size();
  for (const std::int64_t bytes : tape_.allocations()) held.push_back(dispatcher.allocate_with_retry(bytes));
  for (std::size_t k = 0; k < storages.size(); ++k) {
    const Tape::Slot& slot = tape_.slots()[k];
    if (slot.allocation >= 0) storages[k] = held[first + static_cast<std::size_t>(slot.allocation)].get();
    if (slot.fixed.get() != nullptr) storages[k] = slot.fixed.get();
  }

  tape_.play(dispatcher, storages, numbers, turns_.fetch_add(1, std::memory_order_relaxed));

  std::vector<Tensor> results;
  results.reserve(results_.size());
  for (const Result& result : results_) {
    Storage* storage =
        result.slot == Tape::kNoSlot ? nullptr : storages[static_cast<std::size_t>(result.slot)];
    results.push_back(stream.adopt(result.type, storage, result.layout));
  }
  pass_on_faults(faults, results);
  return results;
}

// Takes the flags off the end of `results`.
void Recording::pass_on_faults(std::span<const SharedFaults> sources, std::vector<Tensor>& results) const {
  FaultRecipe::Ingredients ingredients{sources, std::span(results).subspan(result_count_), {}};
  for (std::size_t k = 0; k < result_count_; ++k) {
    Access::unshared_value(results[k]).faults = results_[k].faults.make(ingredients);
  }
  for (std::size_t k = 0; k < buffer_faults_.size(); ++k) {
    const Tape::BufferUse& use = tape_.buffers()[k];
    if (use.written) use.buffer->end_write(buffer_faults_[k].make(ingredients), use.buffer->size());
  }
  results.resize(result_count_);
}

}  // namespace vkfuse::detail
