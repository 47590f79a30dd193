#include "runtime/window.hpp"

#include <algorithm>
#include <utility>

#include "absl/container/inlined_vector.h"

namespace vkfuse::detail {
namespace {

// Unlike `resize`, this has no code for growing, and mostly comes down to one store.
template <class Item>
void truncate(std::vector<Item>& items, std::size_t size) noexcept {
  if (size == 0) [[likely]] {
    items.clear();
  } else {
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(size), items.end());
  }
}

}  // namespace

using Source = Operand::Source;

static_assert(Window::kCapacity * kMaxOperands <= Operand::kSlots);

// Reserving for the worst case here means that `append` cannot fail halfway, nor `forget` at all.
void Window::make_room() {
  const std::size_t operations = std::max<std::size_t>(16, 2 * room_);
  const std::size_t operands = operations * kMaxOperands;
  trace_.operations.reserve(operations);
  trace_.held.reserve(operations);
  trace_.inputs.reserve(operands);
  trace_.storages.reserve(operands);
  trace_.scalars.reserve(operands);
  trace_.words.reserve((operations * 3 * max_rank) + (operands * ((2 * max_rank) + 1)));
  results_.reserve(operations);
  scalars_.reserve(operands);
  storages_.reserve(operands);
  storage_uses_.reserve(operands);
  previous_input_.reserve(operands);

  dying_.reserve(operations);
  room_ = operations;
}

void Window::release(Storage* storage) noexcept {
  if (storage == nullptr) return;
  // Whoever then finds a buffer without readers must also see the work that we have queued on it.
  storage->windows.fetch_sub(1, std::memory_order_release);
  memory_->release(storage);
}

void Window::forget(std::size_t slot) noexcept {
  if (--held_ == 0) {
    clear();
    return;
  }
  trace_.held[slot] = 0;
  results_[slot].value = nullptr;
  if (--results_[slot].uses != 0) return;

  // Dead operations stay in the trace, where the planner drops them; only their storages go now.
  dying_.push_back(static_cast<std::uint16_t>(slot));
  while (!dying_.empty()) {
    const OperationDescription& operation = trace_.operations[dying_.back()];
    dying_.pop_back();
    for (const Operand operand : operation.operands) {
      if (operand.source() == Source::Result && --results_[operand.slot()].uses == 0) {
        dying_.push_back(static_cast<std::uint16_t>(operand.slot()));
      } else if (operand.source() == Source::Input) {
        const std::size_t storage = trace_.inputs[operand.slot()].storage;
        if (--storage_uses_[storage].uses == 0) release(std::exchange(storages_[storage], nullptr));
      }
    }
  }
}

void Window::clear() noexcept {
  numbers_ = 0;
  restart();
}

// A number has one scalar, and no words.
void Window::restart() noexcept {
  for (Storage* storage : storages_) release(storage);
  truncate(trace_.operations, numbers_);
  truncate(trace_.held, numbers_);
  truncate(trace_.scalars, numbers_);
  trace_.inputs.clear();
  trace_.storages.clear();
  trace_.words.clear();
  trace_.programs.clear();
  truncate(results_, numbers_);
  for (Result& number : results_) number.uses = 1;
  truncate(scalars_, numbers_);
  storages_.clear();
  storage_uses_.clear();
  previous_input_.clear();
  held_ = numbers_;
  unchecked_bytes_ = 0;
}

void Window::release_numbers() noexcept {
  for (; numbers_ > 0; --numbers_) trace_.held[numbers_ - 1] = results_[numbers_ - 1].value != nullptr;
}

void Window::add_program(const std::shared_ptr<const CustomProgram>& program) {
  if (std::ranges::count(trace_.programs, program) == 0) trace_.programs.push_back(program);
}

// Records the live operations again, with stand-ins for the values that no tensor refers to any more.
void Window::compact() {
  Window fresh(*memory_);
  fresh.reserve(size());
  std::vector<Value> inputs(trace_.inputs.size());
  std::vector<Value> unheld(size());
  const auto result_of = [&](std::size_t slot) -> Value& {
    return results_[slot].value != nullptr ? result(slot) : unheld[slot];
  };

  for (std::size_t slot = 0; slot < inputs.size(); ++slot) {
    const InputDescription& input = trace_.inputs[slot];
    inputs[slot].shape = trace_.shape(Operand(Source::Input, slot));
    inputs[slot].dtype = input.dtype;
    inputs[slot].storage = storages_[input.storage];
    inputs[slot].layout = trace_.layout(input);
  }
  for (std::size_t slot = 0; slot < size(); ++slot) {
    if (results_[slot].uses == 0) continue;
    const OperationDescription& operation = trace_.operations[slot];
    unheld[slot].shape = trace_.shape(operation);
    unheld[slot].dtype = operation.dtype;
    unheld[slot].pending = true;
    absl::InlinedVector<Argument, kMaxOperands> arguments;
    for (const Operand operand : operation.operands) {
      const std::size_t at = operand.slot();
      if (operand.source() == Source::Result) arguments.push_back({.value = &result_of(at)});
      if (operand.source() == Source::Input) arguments.push_back({.value = &inputs[at]});
      if (operand.source() == Source::Scalar)
        arguments.push_back({nullptr, trace_.scalars[at], scalars_[at]});
    }
    fresh.append(operation.op, result_of(slot), arguments, trace_.attributes(operation));
  }
  for (std::size_t slot = 0; slot < size(); ++slot) {
    if (results_[slot].uses != 0 && results_[slot].value == nullptr) fresh.forget(unheld[slot].slot);
  }
  fresh.numbers_ = numbers_;
  fresh.trace_.programs = std::move(trace_.programs);
  clear();
  *this = std::move(fresh);
}

const Trace& Window::sample(bool overwrite_tensors) {
  for (std::size_t slot = 0; slot < storages_.size(); ++slot) {
    const Storage* storage = storages_[slot];
    trace_.storages[slot].overwritable =
        storage != nullptr && Memory::is_unique(*storage) &&
        (storage->kind == Storage::Kind::Tensor ? overwrite_tensors : !storage->may_change());
  }
  std::fill_n(trace_.held.begin(), numbers_, 0);
  return trace_;
}

std::int64_t Window::count_pinned_bytes() {
  unchecked_bytes_ = 0;
  std::int64_t pinned = 0;
  for (const Storage* storage : storages_) {
    if (storage != nullptr && storage->windows == storage->references) pinned += storage->bytes;
  }
  return pinned;
}

}  // namespace vkfuse::detail
