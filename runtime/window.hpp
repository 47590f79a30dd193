#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "ir/trace.hpp"
#include "runtime/memory.hpp"
#include "runtime/record.hpp"

namespace vkfuse::detail {

/// The operations that a stream has recorded since it last drained: their trace, and beside it the tensors,
/// storages and scalars that its slots stand for. It keeps its capacity, so a loop allocates only once.
class Window {
 public:
  /// The most operations in a window.
  static constexpr std::size_t kCapacity = 2048;

  explicit Window(Memory& memory) : memory_(&memory) {}

  /// Appends the operation that computes `result`. Its arguments are stored, or pending in this window.
  void append(Op op, Value& result, std::span<const Argument> arguments,
              std::span<const std::int64_t> attributes);
  /// No tensor waits for this slot any more. Lets go of the inputs that only it needed.
  void forget(std::size_t slot) noexcept;
  /// Empties it but for its numbers.
  void restart() noexcept;
  /// Removes the dead operations, which changes the slots.
  void compact();

  /// Makes the operation just appended, a `Broadcast` of a scalar with only numbers before it, a *number*: a
  /// parameter of a recorded function. Numbers stay pending, so they are the first scalars of every trace.
  void keep_as_number() noexcept { ++numbers_; }
  /// Makes the numbers ordinary operations again.
  void release_numbers() noexcept;
  [[nodiscard]] std::size_t numbers() const { return numbers_; }
  /// After this, so many more calls of `append` cannot fail.
  void reserve(std::size_t operations) {
    while (room_ < size() + operations) make_room();
  }
  /// For the custom operations that are about to be appended.
  void add_program(const std::shared_ptr<const CustomProgram>& program);

  /// The trace, with liveness as it is now. Without `overwrite_tensors`, only placeholders are overwritable.
  const Trace& sample(bool overwrite_tensors);
  /// Whether no tensor waits for it.
  [[nodiscard]] bool is_idle() const { return held_ == numbers_; }

  [[nodiscard]] std::size_t size() const { return trace_.operations.size(); }
  [[nodiscard]] Value& result(std::size_t slot) const { return *results_[slot].value; }
  /// One for each of the trace's; null where it is no longer needed.
  [[nodiscard]] std::span<Storage* const> storages() const { return storages_; }
  [[nodiscard]] std::span<const ScalarBits> scalars() const { return scalars_; }

  /// Whether the inputs that only pending operations keep alive come to more than `cap` bytes. It looks again
  /// only when a fair part of that has been added, so that asking for each operation costs nothing.
  bool pins_more_than(std::int64_t cap) { return unchecked_bytes_ > cap / 4 && count_pinned_bytes() > cap; }

 private:
  struct Result {
    Value* value;
    std::uint32_t uses;  // by its tensor and by live operations
  };
  struct StorageUse {
    std::uint32_t uses;  // by live operations
    int last_input;
  };

  void make_room();
  void clear() noexcept;
  void release(Storage* storage) noexcept;
  std::size_t storage_slot(Storage* storage);
  Operand input(const Value& value);
  [[nodiscard]] bool describes(const InputDescription& input, const Value& value) const;
  std::int64_t count_pinned_bytes();

  Memory* memory_;
  Trace trace_;
  std::vector<Result> results_;
  std::vector<ScalarBits> scalars_;
  std::vector<Storage*> storages_;  // counted
  std::vector<StorageUse> storage_uses_;
  std::vector<int> previous_input_;  // for each input, the one before it in the same storage, or -1
  std::vector<std::uint16_t> dying_;
  std::size_t room_ = 0;  // operations that every array has capacity for
  std::size_t held_ = 0;
  std::size_t numbers_ = 0;
  std::int64_t unchecked_bytes_ = 0;
};

}  // namespace vkfuse::detail
