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
  slot_of_storage_.reserve(operands);
  dying_.reserve(operations);
  room_ = operations;
}

void Window::append(Op op, Value& result, std::span<const Argument> arguments,
                    std::span<const std::int64_t> attributes) {
  if (size() == room_) make_room();

  std::array<Operand, kMaxOperands> operands{};
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    const Argument& argument = arguments[k];
    if (argument.value == nullptr) {
      operands[k] = Operand(Source::Scalar, scalars_.size());
      scalars_.push_back(argument.scalar);
      trace_.scalars.push_back(argument.scalar_dtype);
    } else if (argument.value->pending.load(std::memory_order_acquire)) {
      operands[k] = Operand(Source::Result, argument.value->slot);
      ++results_[argument.value->slot].uses;
    } else {
      operands[k] = input(*argument.value);
    }
  }

  result.slot = static_cast<std::uint32_t>(size());
  trace_.operations.push_back({op, result.dtype, static_cast<std::uint8_t>(result.shape.size()),
                               static_cast<std::uint8_t>(attributes.size()),
                               static_cast<std::uint32_t>(trace_.words.size()), operands});
  for (const std::int64_t length : result.shape) trace_.words.push_back(length);
  for (const std::int64_t attribute : attributes) trace_.words.push_back(attribute);
  trace_.held.push_back(1);
  results_.push_back({&result, 1});
  ++held_;
}

Operand Window::input(const Value& value) {
  const auto [found, added] =
      slot_of_storage_.try_emplace(value.storage, static_cast<std::uint16_t>(storages_.size()));
  const std::uint16_t storage = found->second;
  if (added) {
    storages_.push_back(Memory::retain(value.storage));
    storage_uses_.push_back({0, -1});
    trace_.storages.push_back({static_cast<std::uint32_t>(value.storage->bytes), 0});
    unchecked_bytes_ += value.storage->bytes;
  }

  StorageUse& use = storage_uses_[storage];
  ++use.uses;
  for (int slot = use.last_input; slot >= 0; slot = previous_input_[slot]) {
    if (describes(trace_.inputs[slot], value)) return {Source::Input, static_cast<std::size_t>(slot)};
  }

  const std::size_t slot = trace_.inputs.size();
  const std::size_t rank = value.shape.size();
  previous_input_.push_back(std::exchange(use.last_input, static_cast<int>(slot)));
  trace_.inputs.push_back({value.dtype, static_cast<std::uint8_t>(rank), storage,
                           static_cast<std::uint32_t>(trace_.words.size())});
  for (const std::int64_t length : value.shape) trace_.words.push_back(length);
  for (std::size_t axis = 0; axis < rank; ++axis) trace_.words.push_back(value.layout.strides[axis]);
  trace_.words.push_back(value.layout.offset);
  return {Source::Input, slot};
}

bool Window::describes(const InputDescription& input, const Value& value) const {
  const std::size_t rank = value.shape.size();
  if (input.rank != rank || input.dtype != value.dtype) return false;
  const std::int64_t* words = &trace_.words[input.first_word];
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (words[axis] != value.shape[axis] || words[rank + axis] != value.layout.strides[axis]) return false;
  }
  return words[2 * rank] == value.layout.offset;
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
        if (--storage_uses_[storage].uses != 0) continue;
        slot_of_storage_.erase(storages_[storage]);
        memory_->release(std::exchange(storages_[storage], nullptr));
      }
    }
  }
}

void Window::clear() noexcept {
  // Key by key: `flat_hash_map::clear` gives a large table's memory back.
  for (Storage* storage : storages_) {
    slot_of_storage_.erase(storage);
    memory_->release(storage);
  }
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
