#pragma once

#include <cstdint>
#include <memory>

#include "fusion/plan_store.hpp"
#include "runtime/backend.hpp"
#include "runtime/counter.hpp"
#include "runtime/memory.hpp"
#include "runtime/multi_stream.hpp"

namespace vkfuse::detail {

/// Runs `attempt`; false if it ran out of device memory.
template <class Attempt>
bool fits_in_memory(Attempt attempt) {
  try {
    attempt();
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::OutOfMemory) throw;
    return false;
  }
}

/// An open device: what a `Device` handle shares. Always owned by a `std::shared_ptr`.
class Runtime : public std::enable_shared_from_this<Runtime> {
 public:
  /// Bytes that moved other than through kernels.
  struct Traffic {
    Counter uploaded;
    Counter downloaded;
    Counter copied;
  };

  Runtime(std::unique_ptr<Backend> backend, bool fusion, std::int64_t memory_budget);

  [[nodiscard]] Backend& backend() const { return *backend_; }
  [[nodiscard]] const DeviceLimits& limits() const { return limits_; }
  [[nodiscard]] bool fusion() const { return fusion_; }
  Memory& memory() { return memory_; }
  MultiStream& streams() { return streams_; }
  [[nodiscard]] TimelineSlot& timeline() const { return *timeline_; }
  Traffic& traffic() { return traffic_; }
  [[nodiscard]] const ExecutionPlanStore& plans() const { return plans_; }

  /// The stored plan for a trace, made now if there is none. Counts the hit or miss in `stats`.
  std::shared_ptr<const Executable> executable_for(const Trace& trace, Stats& stats);

  /// Runs `attempt`, and once more after freeing what can be freed. The caller holds no stream's lock.
  template <class Attempt>
  void retry_when_out_of_memory(Attempt attempt) {
    if (fits_in_memory(attempt)) return;
    streams_.drain_what_fits();
    attempt();
  }

  /// The backend's, and counted.
  void download(Storage& storage, std::int64_t offset, std::span<std::byte> bytes);
  /// Whether two storages may share memory.
  [[nodiscard]] bool overlap(const Storage& a, const Storage& b) const;

  /// Queues the pending operations of every stream.
  void drain();
  void synchronize();
  [[nodiscard]] Stats stats() const;

 private:
  std::unique_ptr<Backend> backend_;  // first, so that it goes last
  TimelineSlot* timeline_;
  DeviceLimits limits_;
  bool fusion_;
  Memory memory_;
  ExecutionPlanStore plans_;
  MultiStream streams_;
  Traffic traffic_;
};

/// Throws, naming `name`, in a forked process and while the calling thread records a function.
void check_not_recording(const char* name);

}  // namespace vkfuse::detail
