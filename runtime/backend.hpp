#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

#include "fusion/plan_store.hpp"
#include "ir/device_limits.hpp"
#include "ir/trace.hpp"
#include "vkfuse/device.hpp"

namespace vkfuse::detail {

/// A buffer on a device. Backends derive from it; the runtime counts the references.
struct Storage {
  std::atomic<std::uint32_t> references = 0;
  std::atomic<std::uint32_t> windows = 0;  ///< How many of the references are from pending operations.
  std::int64_t bytes = 0;                  ///< A multiple of `kStorageGranule`. Set by the runtime.
};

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

  /// Starts the queued work. Does not wait.
  virtual void submit() = 0;
  /// Starts the queued work and waits for it.
  virtual void wait() = 0;

  /// Fills in `compiles`, `dispatches`, `submits`, `device_allocations` and `barriers`.
  virtual void report(Stats& stats) const = 0;
};

}  // namespace vkfuse::detail
