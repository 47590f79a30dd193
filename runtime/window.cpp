#include "runtime/window.hpp"

#include <algorithm>

namespace vkfuse::detail {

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
        if (--storage_uses_[storage].uses == 0) memory_->release(std::exchange(storages_[storage], nullptr));
      }
    }
  }
}

void Window::clear() noexcept {
  for (Storage* storage : storages_) memory_->release(storage);
  trace_.clear();
  results_.clear();
  scalars_.clear();
  storages_.clear();
  storage_uses_.clear();
  previous_input_.clear();
  held_ = 0;
  unchecked_bytes_ = 0;
}

const Trace& Window::sample() {
  for (std::size_t slot = 0; slot < storages_.size(); ++slot) {
    trace_.storages[slot].overwritable = storages_[slot] != nullptr && Memory::is_unique(*storages_[slot]);
  }
  return trace_;
}

std::int64_t Window::count_pinned_bytes() {
  unchecked_bytes_ = 0;
  std::int64_t pinned = 0;
  for (const Storage* storage : storages_) {
    if (storage != nullptr && Memory::is_unique(*storage)) pinned += storage->bytes;
  }
  return pinned;
}

}  // namespace vkfuse::detail
