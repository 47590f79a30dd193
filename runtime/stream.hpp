#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/destination.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/light_mutex.hpp"
#include "runtime/loop_cutter.hpp"
#include "runtime/window.hpp"

namespace vkfuse::detail {

struct CustomCall;

/// The operations of one thread or task on one device, and the pool of the values they make. Any thread may
/// drain the stream or give a value back. Never take one stream's lock while holding another's.
class Stream {
 public:
  enum class Role : std::uint8_t {
    Thread,
    Explicit,  ///< Behind a `vkfuse::Stream`.
    Recorder,  ///< Drains onto a tape, and only when the thread that records asks.
  };

  Stream(Runtime& runtime, Role role, int queue);

  [[nodiscard]] Role role() const { return role_; }
  Dispatcher& dispatcher() { return dispatcher_; }

  /// A value with one handle, pending. Its arguments are stored, or pending in this stream.
  Value* record(Op op, const ValueType& type, std::span<const Argument> arguments,
                std::span<const std::int64_t> attributes);
  /// The same for a call of the user's code: one tensor for each of its results.
  std::vector<Tensor> record(const CustomCall& call);
  /// A tensor that lies in `storage`, which it retains. By default it is dense.
  Tensor adopt(const ValueType& type, Storage* storage);
  Tensor adopt(const ValueType& type, Storage* storage, const Layout& layout);
  /// Takes back a value that has lost its last handle. May close the device, and so destroy this stream.
  void recycle(Value& value) noexcept;

  /// Queues every pending operation. If it throws, they are all still pending.
  void drain();
  /// Makes sure that `value`, which this stream made, is stored.
  void materialize(const Value& value);

  /// `drain`, if a pending operation reads this memory.
  void drain_readers(const Storage& storage);
  /// Whether `value` is pending here, and has no other handle than the caller's.
  [[nodiscard]] bool can_redirect(const Value& value) const;
  /// `materialize`, with such a value going straight to `destination` if the plan allows. If it does, and so
  /// returns true, the value is good only for dropping.
  bool drain_into(const Value& value, const Destination& destination);
  /// Plans and compiles what `drain` would run.
  void compile();

  // Of a recorder.
  void set_tape(Tape* tape);
  /// A stand-in for the next number that each replay is given. Numbers come before all operations.
  Tensor add_number(const ValueType& type);
  /// Whether `value` is such a stand-in.
  bool is_number(const Value& value);
  bool has_values();

  /// The trace that `drain` would run.
  Trace peek();
  void report(Stats& stats);

 private:
  void add_value();
  void keep_open() noexcept;
  void note_first_operation();
  void cut();
  [[noreturn]] void fail_full() const;
  Value& next_value(const ValueType& type);
  Value* commit(Value& value, bool pending, Storage* storage) noexcept;
  void run_alone(std::size_t slot);
  bool run_around_wide_intermediates();
  const Trace& sample();
  void check_not_escaped(const Value& value);
  bool redirect(const Value& value, const Destination& destination);
  const std::shared_ptr<const Executable>& executable_for(const Trace& trace);
  void run(const Trace& trace);

  /// Has `storage` stand in for one of a plan's buffers.
  struct Substitute {
    int buffer;
    Storage* storage;
  };
  void execute(const std::shared_ptr<const Executable>& executable, Substitute substitute = {-1, nullptr});
  PlannedResult copy_out(const Trace& trace, PlannedResult result);

  Runtime* runtime_;
  Role role_;
  Dispatcher dispatcher_;
  std::int64_t pinned_bytes_cap_;

  LightMutex mutex_;
  Window window_;
  LoopCutter cutter_;
  std::shared_ptr<const Executable> last_run_;
  std::vector<Storage*> buffers_;  // of the plan being run, and then those of `copy_out`
  std::vector<PlannedResult> results_;
  Trace in_place_;  // keeps its capacity for `redirect`

  std::deque<Value> values_;
  Value* free_values_ = nullptr;
  std::size_t live_values_ = 0;
  // Set while any value lives. One count for each tensor would have all threads fight over it.
  std::shared_ptr<Runtime> keep_open_;

  Stats stats_;
  Timeline::Time first_recorded_;  // of the window, while a profiler runs
};

}  // namespace vkfuse::detail
