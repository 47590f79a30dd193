#pragma once

#include <cstdint>

#include "vkfuse/chunked.hpp"

namespace vkfuse::detail {

/// The device memory that one chunk took, beside its inputs. The last two are upper bounds on the same thing.
struct ChunkUsage {
  std::uint64_t kept = 0;       ///< The totals of earlier chunks.
  std::uint64_t allocated = 0;  ///< All that it allocated: too much if it freed some and allocated again.
  std::uint64_t to_peak = 0;    ///< From its start up to the device's peak: too much if that is older.
};

/// Chooses the number of samples in a chunk. It starts at one and grows, through powers of two, as far as
/// measurements predict that the budget allows. Then it stays, so that all full chunks share a plan.
class ChunkSizer {
 public:
  /// Throws if the inputs of the smallest chunk are over the budget.
  ChunkSizer(const ChunkOptions& options, std::uint64_t sample_bytes);

  [[nodiscard]] std::int64_t samples() const { return samples_; }
  /// Whether the next chunk's inputs may be uploaded while this one runs.
  [[nodiscard]] bool overlaps() const { return settled_ && room_for_two_; }

  /// Learns from a chunk of `samples`. Throws if it was over the budget and none can be smaller.
  void measure(std::int64_t samples, const ChunkUsage& usage);
  /// After a chunk of `samples` did not fit the device: false if there is nothing smaller to try.
  bool shrink(std::int64_t samples);

 private:
  void require_room(std::uint64_t bytes, const char* what) const;

  std::uint64_t budget_;
  std::uint64_t sample_bytes_;
  std::int64_t least_;
  std::int64_t most_;
  std::int64_t samples_;
  bool settled_ = false;       // a chunk of this size has been measured
  bool room_for_two_ = false;  // in the budget
  bool may_overlap_ = true;    // until the device has no room for two of the smallest
};

}  // namespace vkfuse::detail
