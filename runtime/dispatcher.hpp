#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "runtime/backend.hpp"
#include "runtime/counter.hpp"
#include "runtime/memory.hpp"

namespace vkfuse::detail {

class Runtime;
class Tape;

/// Where a stream's work goes: to a queue of the backend or, while a function is recorded, onto a tape.
class Dispatcher {
 public:
  Dispatcher(Runtime& runtime, int queue) : runtime_(&runtime), queue_(queue) {}

  [[nodiscard]] Runtime& runtime() const { return *runtime_; }
  /// Null unless a function is being recorded.
  [[nodiscard]] Tape* tape() const { return tape_; }
  void set_tape(Tape* tape) { tape_ = tape; }

  /// A storage with one reference.
  [[nodiscard]] Storage* allocate(std::int64_t bytes) const;
  /// `allocate`, and once more after freeing what can be freed. The caller holds no stream's lock.
  [[nodiscard]] StorageRef allocate_with_retry(std::int64_t bytes) const;

  // As the backend's, and counted. The first `numbers` scalars stand for the recorded function's parameters.
  void run(const std::shared_ptr<const Executable>& executable, std::span<Storage* const> buffers,
           std::span<const ScalarBits> scalars, std::size_t numbers = 0);
  void write(Storage& storage, std::int64_t offset, std::span<const std::byte> bytes) const;
  void fill(const StorageRange& range, std::uint32_t word) const;
  void copy(const StorageRange& from, Storage& to, std::int64_t offset) const;

  /// Starts the work so far. Null if there is nothing to wait for.
  [[nodiscard]] std::unique_ptr<Fence> fence() const;

  void report(Stats& stats) const;

 private:
  Runtime* runtime_;
  int queue_;
  Tape* tape_ = nullptr;
  Counter kernels_;
  Counter bytes_moved_;
};

}  // namespace vkfuse::detail
