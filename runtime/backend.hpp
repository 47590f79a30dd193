#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "fusion/plan_store.hpp"
#include "ir/device_limits.hpp"
#include "ir/trace.hpp"
#include "runtime/timeline.hpp"
#include "vkfuse/device.hpp"

namespace vkfuse::detail {

/// A buffer on a device. Backends derive from it; the runtime counts the references.
struct Storage {
  std::atomic<std::uint32_t> references = 0;
  std::atomic<std::uint32_t> windows = 0;  ///< How many of the references are from pending operations.
  std::int64_t bytes = 0;                  ///< A multiple of `kStorageGranule`. Set by the runtime.

  /// Where the memory came from, and so who may see it. Set by the runtime.
  enum class Kind : std::uint8_t {
    Tensor,       ///< From `allocate`.
    Buffer,       ///< From `allocate`, for a `Buffer`: it may change, and plans leave it alone.
    Foreign,      ///< The same, but the application's. It counts against no budget.
    Placeholder,  ///< Stands for memory while a sequence is recorded. Never reaches a backend.
  };
  Kind kind = Kind::Tensor;

  [[nodiscard]] bool may_change() const { return kind == Kind::Buffer || kind == Kind::Foreign; }
};

/// Some bytes of a storage.
struct StorageRange {
  Storage* storage = nullptr;
  std::int64_t offset = 0;
  std::int64_t bytes = 0;
};

/// Work that has been started. It goes before its backend does.
class Fence {
 public:
  static constexpr std::chrono::nanoseconds kForever = std::chrono::nanoseconds::max();

  Fence() = default;
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  /// Never waits.
  virtual ~Fence() = default;

  /// Whether the work finished within `timeout`; zero only asks. Several threads may call it at once.
  virtual bool wait(std::chrono::nanoseconds timeout) = 0;
  /// Hands a download's bytes to the host. Called by one thread, after `wait` has returned true.
  virtual void deliver() {}
};

inline constexpr int kAllQueues = -1;

inline constexpr std::int64_t kNoBudget = std::numeric_limits<std::int64_t>::max();

/// Where plans run. Any thread may call any member at any time. Work takes effect in the order of the calls.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  /// Every storage and executable has gone by now, but work may still be in flight.
  virtual ~Backend() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual const DeviceLimits& limits() const = 0;
  /// The backend that this one wraps, or itself.
  virtual Backend& underlying() { return *this; }

  /// A buffer of undefined content. Throws `ErrorCode::OutOfMemory` once waiting and trimming cannot help.
  virtual Storage* allocate(std::int64_t bytes) = 0;
  /// Never waits, although queued work may still use the buffer.
  virtual void free(Storage* storage) noexcept = 0;

  /// Copies `bytes` to the start of a buffer fresh from `allocate`. The caller may then reuse them.
  virtual void upload(Storage& storage, std::span<const std::byte> bytes) = 0;
  /// Waits for the work that writes the buffer, and reads it from byte `offset` on.
  virtual void download(Storage& storage, std::int64_t offset, std::span<std::byte> bytes) = 0;

  /// Plans and compiles a trace: all the work that a plan hit skips.
  virtual std::unique_ptr<Executable> prepare(const Trace& trace, const PlanOptions& options) = 0;
  /// Queues what `prepare` made, on one storage for each of the plan's buffers (null for inputs that only
  /// dropped operations used). If it throws, nothing was queued, so that the drain can be tried again. The
  /// executable may be destroyed as soon as this returns.
  virtual void run(const Executable& executable, std::span<Storage* const> buffers,
                   std::span<const ScalarBits> scalars) = 0;

  /// What `compile` makes of the user's GLSL, which `key` stands for. A backend may cache and count it.
  virtual std::vector<std::uint32_t> spirv_for(const std::string& /*key*/,
                                               absl::FunctionRef<std::vector<std::uint32_t>()> compile) {
    return compile();
  }

  /// Starts the queued work. Does not wait.
  virtual void submit() = 0;
  /// Starts the queued work and waits for it.
  virtual void wait() = 0;

  /// Fills in `compiles`, `dispatches`, `submits`, `device_allocations`, `barriers` and `reserved_bytes`.
  virtual void report(Stats& stats) const = 0;

  /// Where planning, compiling and kernels are timed, while a profiler runs.
  virtual TimelineSlot& timeline() { return timeline_; }
  /// Adds the kernels that have finished to their timelines.
  virtual void collect_times() {}

  // Memory that changes. Ranges are inside their storages and not empty. If a call throws, it may be
  // repeated.

  /// `allocate`, in memory that `map` can reach if there is any.
  virtual Storage* allocate_host_visible(std::int64_t bytes) { return allocate(bytes); }
  /// `upload` to any offset of a buffer that queued work may be using, after that work.
  virtual void write(Storage& storage, std::int64_t offset, std::span<const std::byte> bytes) = 0;
  /// Queues a fill. The offset and the size are multiples of four.
  virtual void fill(const StorageRange& range, std::uint32_t word) = 0;
  /// Queues a copy between ranges that do not overlap, at any alignment.
  virtual void copy(const StorageRange& from, Storage& to, std::int64_t offset) = 0;
  /// Waits for the work that uses the buffer, and returns its first byte. Null, at once, if the host cannot
  /// reach it. Until `unmap`, no work that conflicts with the host's access is queued.
  virtual std::byte* map(Storage& /*storage*/) { return nullptr; }
  /// Makes the host's writes through `map` visible to later work.
  virtual void unmap(Storage& /*storage*/) {}
  /// A storage that stands for this range in `run`, where kernels then write no byte outside it; or null, and
  /// the runtime copies instead. The offset is a multiple of an element. It goes to `free` before its whole.
  virtual Storage* part(const StorageRange& /*range*/) { return nullptr; }
  /// Whether a user's kernel, which is not generated to fit, can write this buffer. `run` copies the inputs
  /// that it could not read.
  [[nodiscard]] virtual bool suits_any_kernel(const Storage& /*storage*/) const { return true; }
  /// Whether two buffers may share memory, as two that wrap the application's can.
  [[nodiscard]] virtual bool overlap(const Storage& a, const Storage& b) const { return &a == &b; }
  /// Gives the driver back the memory that no buffer uses. May wait.
  virtual void trim() {}
  /// Compiles whatever more `run` would need for these buffers. Null stands for one from `allocate`.
  virtual void prepare_for(const Executable& /*executable*/, std::span<Storage* const> /*buffers*/) {}

  // Asynchrony. The defaults suit a backend that does its work within the call.

  /// `run`, on the queue of this number, modulo how many there are. Threads' streams use queue 0, and
  /// explicit streams count up from 1. Work that shares memory still takes effect in the order of the calls.
  virtual void run_on(int /*queue*/, const Executable& executable, std::span<Storage* const> buffers,
                      std::span<const ScalarBits> scalars) {
    run(executable, buffers, scalars);
  }
  /// Starts the work so far on one queue (with all transfers) or on `kAllQueues`. Null if it has finished.
  virtual std::unique_ptr<Fence> fence(int queue);
  /// Starts a `download`, which the fence delivers. The buffer lives, unchanged, as long as the fence.
  virtual std::unique_ptr<Fence> download_async(Storage& storage, std::int64_t offset,
                                                std::span<std::byte> bytes);

 private:
  TimelineSlot timeline_;
};

}  // namespace vkfuse::detail
