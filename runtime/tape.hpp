#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "runtime/backend.hpp"
#include "runtime/faults.hpp"
#include "runtime/memory.hpp"

namespace vkfuse::detail {

class BufferState;
class Dispatcher;
class Runtime;

/// What a function handed to its stream's dispatcher, kept to be played again. Memory is named by *slots*:
/// those of the storages that existed already, and those of the placeholders that the tape gave out for new
/// ones.
class Tape {
 public:
  enum class Purpose : std::uint8_t { Sequence, WarmUp };
  static constexpr int kNoSlot = -1;

  struct Slot {
    std::int64_t bytes = 0;
    StorageRef fixed;        ///< Null for a placeholder.
    bool parameter = false;  ///< The caller of `play` brings it.
    bool result = false;     ///< It outlives `play`.
    int first_use = -1;      ///< Commands.
    int last_use = -1;
    int allocation = -1;  ///< Among `allocations()`, for a placeholder that is no parameter.
  };

  /// A buffer that the function read or wrote.
  struct BufferUse {
    std::shared_ptr<BufferState> buffer;
    SharedFaults faults;  ///< Of its contents at this point of the function.
    bool written = false;
  };

  /// Sources of faults are numbered: first the function's `parameters`, then `buffers()`.
  Tape(Runtime& runtime, Purpose purpose, std::size_t parameters)
      : runtime_(&runtime), purpose_(purpose), parameters_(parameters) {}
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;
  ~Tape();

  [[nodiscard]] Purpose purpose() const { return purpose_; }

  /// The plan to record for a trace. A warm-up only plans here, and leaves the rest to `compile`.
  std::shared_ptr<const Executable> executable_for(const Trace& trace, Stats& stats) const;

  // Recording: `Dispatcher`'s calls.
  Storage* allocate(std::int64_t bytes);
  void run(std::shared_ptr<const Executable> executable, std::span<Storage* const> buffers,
           std::span<const ScalarBits> scalars, std::size_t numbers);
  void write(Storage& storage, std::int64_t offset, std::span<const std::byte> bytes);
  void fill(const StorageRange& range, std::uint32_t word);
  void copy(const StorageRange& from, Storage& to, std::int64_t offset);

  int slot_of(Storage* storage);
  Slot& slot(int number) { return slots_[static_cast<std::size_t>(number)]; }
  BufferUse& use(const std::shared_ptr<BufferState>& buffer);

  /// Ends the recording: placeholders whose lives do not overlap get one allocation.
  void share_allocations();
  /// Compiles what is still missing, in parallel. A warm-up's plans go to the device's store.
  void compile() const;

  [[nodiscard]] std::span<const Slot> slots() const { return slots_; }
  [[nodiscard]] std::span<const BufferUse> buffers() const { return buffers_; }
  [[nodiscard]] std::span<const std::int64_t> allocations() const { return allocations_; }

  /// Hands the commands to `dispatcher`, with one storage for each slot. Each `turn` draws other random
  /// numbers.
  void play(Dispatcher& dispatcher, std::span<Storage* const> storages, std::span<const ScalarBits> numbers,
            std::uint64_t turn) const;

 private:
  struct Run {
    std::shared_ptr<const Executable> executable;
    std::vector<int> buffers;
    std::vector<ScalarBits> scalars;
    std::size_t numbers;
    std::vector<std::pair<std::size_t, std::size_t>> random_keys;  // the scalars of their two halves
  };
  struct Write {
    int to;
    std::int64_t offset;
    std::vector<std::byte> bytes;
  };
  struct Fill {
    int to;
    std::int64_t offset;
    std::int64_t bytes;
    std::uint32_t word;
  };
  struct Copy {
    int from;
    std::int64_t from_offset;
    std::int64_t bytes;
    int to;
    std::int64_t offset;
  };
  class Player;

  int touch(Storage* storage);
  void compile(const Run& run) const;

  Runtime* runtime_;
  Purpose purpose_;
  std::size_t parameters_;
  std::vector<BufferUse> buffers_;
  std::vector<Slot> slots_;
  absl::flat_hash_map<const Storage*, int> slot_of_;
  std::vector<std::variant<Run, Write, Fill, Copy>> commands_;
  std::vector<std::int64_t> allocations_;
};

}  // namespace vkfuse::detail
