#include "runtime/destination.hpp"

#include <algorithm>

#include "runtime/buffer_state.hpp"
#include "runtime/waiting.hpp"

namespace vkfuse::detail {
namespace {

bool reaches(const Trace& trace, std::size_t input, const StorageRange& range) {
  const std::int64_t element = info(trace.inputs[input].dtype).bytes;
  const auto [first, last] =
      extent(trace.shape({Operand::Source::Input, input}), trace.layout(trace.inputs[input]));
  return first * element < range.offset + range.bytes && (last + 1) * element > range.offset;
}

bool writes(const Kernel& kernel, int buffer) {
  return std::ranges::any_of(kernel.bindings,
                             [&](const Binding& b) { return b.buffer == buffer && b.written; });
}

bool is_bound_by_custom_kernel(const ExecutionPlan& plan, int buffer) {
  return std::ranges::any_of(plan.kernels, [&](const Kernel& kernel) {
    return kernel.skeleton == Skeleton::Custom &&
           std::ranges::count(kernel.bindings, buffer, &Binding::buffer) > 0;
  });
}

}  // namespace

Redirection::Redirection(const Runtime& runtime, const Destination& destination, int operation,
                         const Trace& trace, std::span<Storage* const> storages)
    : destination_(destination), operation_(operation) {
  const OperationDescription& result = trace.operations[static_cast<std::size_t>(operation)];
  padded_bytes_ = storage_bytes(result.dtype, element_count(trace.shape(result)));
  for (std::size_t input = 0; input < trace.inputs.size(); ++input) {
    const int slot = trace.inputs[input].storage;
    const Storage* storage = storages[static_cast<std::size_t>(slot)];
    if (storage == nullptr || !runtime.overlap(*storage, *destination.range.storage)) continue;
    if (storage == destination.range.storage) own_ = slot;
    if (slot == own_ && !reaches(trace, input, destination.range)) continue;
    if (std::ranges::count(conflicting_, slot) == 0) conflicting_.push_back(slot);
  }
}

bool Redirection::offer_in_place(Trace& trace) const {
  if (!destination_.whole || conflicting_.size() != 1 || conflicting_[0] != own_) return false;
  // The planner hands an input on to a result only if their sizes are equal.
  const auto overhangs = [&](const InputDescription& input) {
    const std::int64_t elements = destination_.range.bytes / info(input.dtype).bytes;
    return input.storage == own_ && storage_bytes(input.dtype, elements) > padded_bytes_;
  };
  if (std::ranges::any_of(trace.inputs, overhangs)) return false;
  trace.storages[static_cast<std::size_t>(own_)] = {static_cast<std::uint32_t>(padded_bytes_), 1};
  return true;
}

std::optional<int> Redirection::buffer_in(const Executable& executable) const {
  const ExecutionPlan& plan = executable.plan;
  const Trace& trace = executable.trace;
  const PlannedResult& result = *std::ranges::find(plan.results, operation_, &PlannedResult::operation);
  const int buffer = result.buffer;
  if (result.layout != dense_layout(trace.shape(trace.operations[static_cast<std::size_t>(operation_)])) ||
      std::ranges::count(plan.results, buffer, &PlannedResult::buffer) > 1) {
    return std::nullopt;
  }
  // Only a whole buffer of our own has the padding that other values, passing through it, may need.
  const bool padded = destination_.range.bytes == padded_bytes_ ||
                      (destination_.whole && destination_.range.storage->kind == Storage::Kind::Buffer);
  if (!padded &&
      std::ranges::count_if(plan.kernels, [&](const Kernel& k) { return writes(k, buffer); }) > 1) {
    return std::nullopt;
  }

  const bool in_place = own_ >= 0 && trace.storages[static_cast<std::size_t>(own_)].overwritable != 0;
  if (in_place) return buffer == own_ ? std::optional(buffer) : std::nullopt;
  const std::ptrdiff_t allocation = buffer - std::ssize(trace.storages);
  if (allocation < 0 || plan.allocations[static_cast<std::size_t>(allocation)] > padded_bytes_ ||
      is_read_after_first_write(plan, buffer)) {
    return std::nullopt;
  }
  return buffer;
}

bool Redirection::is_read_after_first_write(const ExecutionPlan& plan, int buffer) const {
  if (plan.kernels.empty()) return !conflicting_.empty();  // a backend that interprets the trace
  const auto first = std::ranges::find_if(plan.kernels, [&](const Kernel& k) { return writes(k, buffer); });
  return std::any_of(first, plan.kernels.end(), [&](const Kernel& kernel) {
    return std::ranges::any_of(
        kernel.bindings, [&](const Binding& b) { return std::ranges::count(conflicting_, b.buffer) > 0; });
  });
}

void Stream::drain_readers(const Storage& storage) {
  {
    const std::scoped_lock lock(mutex_);
    const auto overlaps = [&](const Storage* input) {
      return input != nullptr && runtime_->overlap(*input, storage);
    };
    if (std::ranges::none_of(window_.storages(), overlaps)) return;
  }
  drain();
}

bool Stream::can_redirect(const Value& value) const {
  return value.home == this && value.handles.load(std::memory_order_acquire) == 1 &&
         value.pending.load(std::memory_order_acquire);
}

bool Stream::drain_into(const Value& value, const Destination& destination) {
  announce_wait();
  bool redirected = false;
  fits_in_memory([&] { redirected = redirect(value, destination); });
  if (!redirected) materialize(value);
  return redirected;
}

bool Stream::redirect(const Value& value, const Destination& destination) {
  const std::scoped_lock lock(mutex_);
  if (!value.pending.load(std::memory_order_relaxed)) return false;
  const Trace& trace = sample();
  const Redirection redirection(*runtime_, destination, static_cast<int>(value.slot), trace,
                                window_.storages());
  const auto attempt = [&](const Trace& candidate) {
    const std::shared_ptr<const Executable>& executable = executable_for(candidate);
    const std::optional<int> buffer = redirection.buffer_in(*executable);
    if (!buffer) return false;
    Backend& backend = runtime_->backend();
    Storage* storage = destination.whole ? destination.range.storage : backend.part(destination.range);
    if (storage == nullptr) return false;
    const StorageRef part =
        destination.whole
            ? StorageRef()
            : runtime_->memory().borrow(storage, round_up(destination.range.bytes, BufferState::kPadding));
    if (!backend.suits_any_kernel(*storage) && is_bound_by_custom_kernel(executable->plan, *buffer))
      return false;
    execute(executable, {*buffer, storage});
    window_.restart();
    return true;
  };
  in_place_ = trace;
  const bool in_place = redirection.offer_in_place(in_place_) && attempt(in_place_);
  in_place_.programs.clear();
  return in_place || attempt(trace);
}

}  // namespace vkfuse::detail
