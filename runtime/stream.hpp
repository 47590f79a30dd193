#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/light_mutex.hpp"
#include "runtime/loop_cutter.hpp"
#include "runtime/window.hpp"

namespace vkfuse::detail {

/// One thread's operations on one device, and the pool of the values they make. Only that thread records, but
/// any thread may drain the stream or give a value back. Never take one stream's lock while holding
/// another's.
class Stream {
 public:
  explicit Stream(Runtime& runtime);

  /// A value with one handle, pending. Its arguments are stored, or pending in this stream.
  Value* record(Op op, const ValueType& type, std::span<const Argument> arguments,
                std::span<const std::int64_t> attributes);
  /// A value with one handle, dense in `storage`, whose reference it takes over unless it throws.
  Value* adopt(const ValueType& type, Storage* storage);
  /// Takes back a value that has lost its last handle. May close the device, and so destroy this stream.
  void recycle(Value& value) noexcept;

  /// Queues every pending operation. If it throws, they are all still pending.
  void drain();
  /// Makes sure that `value`, which this stream made, is stored.
  void materialize(const Value& value);

  /// The trace that `drain` would run.
  Trace peek();
  void report(Stats& stats);

 private:
  void add_value();
  void keep_open() noexcept;
  void cut();
  Value& next_value(const ValueType& type);
  Value* commit(Value& value, bool pending, Storage* storage) noexcept;
  void run_alone(std::size_t slot);
  bool run_around_wide_intermediates();
  void run(const Trace& trace);
  void execute(const Executable& executable);

  Runtime* runtime_;
  std::int64_t pinned_bytes_cap_;

  LightMutex mutex_;
  Window window_;
  LoopCutter cutter_;
  std::shared_ptr<const Executable> last_run_;
  std::vector<Storage*> buffers_;  // of the plan being run

  std::deque<Value> values_;
  Value* free_values_ = nullptr;
  std::size_t live_values_ = 0;
  // Set while any value lives. One count for each tensor would have all threads fight over it.
  std::shared_ptr<Runtime> keep_open_;

  Stats stats_;
};

}  // namespace vkfuse::detail
