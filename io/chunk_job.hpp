#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "io/backlog.hpp"
#include "io/chunk_sizer.hpp"
#include "io/joiner.hpp"
#include "vkfuse/chunked.hpp"

namespace vkfuse::detail {

/// What all the jobs of a `ChunkedRunner` share.
struct ChunkRecipe {
  ChunkFunction function;
  std::vector<JoinRule> joins;
  ChunkOptions options;
  std::atomic<bool> cancelled = false;
};

/// One pass over some samples. The device has one chunk in flight while the host uploads the next:
///
///     host      upload 2 | join 1 | launch 2 | upload 3 | join 2 | launch 3
///     device    run 1    |                   | run 2    |
///
/// A chunk's samples stay on the host, in the caller's batch or in the backlog, until it is joined. So a
/// failure only has to forget the chunk in flight.
class ChunkJob {
 public:
  using Batch = std::span<const HostArray>;

  /// For samples like those of `batch`, which has at least one.
  ChunkJob(ChunkRecipe& recipe, Batch batch);

  /// Takes a batch of `samples`, or no arrays, and runs every full chunk; if it is the `last`, the rest too.
  void feed(Batch batch, std::int64_t samples, bool last);

  [[nodiscard]] const Progress& progress() const { return progress_; }
  [[nodiscard]] std::vector<HostArray> results() const;

 private:
  struct Flight {
    Chunk chunk;  // held, or the next upload would take its memory and have to wait
    std::vector<Tensor> results;
    ChunkUsage usage;
    std::uint64_t live_before = 0;
  };

  [[nodiscard]] std::int64_t next_sample() const;
  void run_chunk(Batch batch, std::int64_t batch_start, std::int64_t samples);
  Chunk upload(Batch batch, std::int64_t batch_start, std::int64_t samples);
  void launch(Chunk chunk);
  std::vector<Tensor> prepare(const Chunk& chunk);
  /// Joins the chunk in flight, if any, and reports progress. False if it has to be run again.
  bool land();
  void join();
  void check_cancelled();
  template <class Step>
  bool fits(std::int64_t samples, const Step& step);

  ChunkRecipe* recipe_;
  Backlog backlog_;  // from `progress_.joined` up to `progress_.taken`
  ChunkSizer sizer_;
  std::vector<std::unique_ptr<Joiner>> joiners_;
  std::optional<Flight> flight_;
  Progress progress_;
};

}  // namespace vkfuse::detail
