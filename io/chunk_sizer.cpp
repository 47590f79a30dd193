#include "io/chunk_sizer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "io/arrays.hpp"

namespace vkfuse::detail {
namespace {

// Larger inputs would be no faster, and would make progress coarse and the host's share large.
constexpr std::uint64_t kLargestInputs = std::uint64_t{64} << 20U;
// The rest of the budget allows for memory that grows a little faster than the chunk.
constexpr double kShareOfBudget = 0.875;
// A tiny chunk may fuse away what a large one stores, so a long jump stops short and measures again.
constexpr double kLongJump = 32;
constexpr double kShortOfTarget = 16;

std::int64_t power_of_two_in(std::uint64_t count) {
  return static_cast<std::int64_t>(std::bit_floor(std::max<std::uint64_t>(count, 1)));
}

}  // namespace

ChunkSizer::ChunkSizer(const ChunkOptions& options, std::uint64_t sample_bytes)
    : budget_(options.budget),
      sample_bytes_(sample_bytes),
      least_(options.chunk_samples.value_or(1)),
      most_(options.chunk_samples.value_or(
          power_of_two_in(kLargestInputs / std::max<std::uint64_t>(sample_bytes, 1)))),
      samples_(least_) {
  const std::optional<std::uint64_t> bytes =
      count_bytes(uint8, {least_, static_cast<std::int64_t>(sample_bytes)});
  require_room(bytes.value_or(std::numeric_limits<std::uint64_t>::max()), "");
}

void ChunkSizer::require_room(std::uint64_t bytes, const char* what) const {
  if (bytes <= budget_) return;
  refuse(ErrorCode::OutOfMemory, "ChunkedRunner: ",
         least_ == 1 ? std::string("one sample") : absl::StrCat("a chunk of ", least_, " samples"), " takes ",
         bytes, " bytes", what, ", but the budget is ", budget_, "; raise it, or ",
         least_ == 1 ? "split the samples" : "lower chunk_samples");
}

void ChunkSizer::measure(std::int64_t samples, const ChunkUsage& usage) {
  const std::uint64_t inputs = sample_bytes_ * samples;
  const auto need_with = [&](std::uint64_t next_inputs) {
    return inputs + usage.kept + std::min(usage.allocated + next_inputs, usage.to_peak);
  };
  if (settled_ && need_with(room_for_two_ ? inputs : 0) <= budget_) return;
  if (samples <= least_) require_room(need_with(0), " with the function's intermediates and results");

  const auto overlapped = static_cast<double>(std::max<std::uint64_t>(need_with(0) + inputs, 1));
  double fit = static_cast<double>(samples) * static_cast<double>(budget_) * kShareOfBudget / overlapped;
  fit = std::min(fit, static_cast<double>(most_));
  if (fit > kLongJump * static_cast<double>(samples)) fit /= kShortOfTarget;
  samples_ = std::clamp(power_of_two_in(static_cast<std::uint64_t>(fit)), least_, most_);
  settled_ = samples_ == samples;
  room_for_two_ = need_with(0) + inputs <= budget_ && may_overlap_;
  if (samples_ < samples) most_ = samples_;
}

bool ChunkSizer::shrink(std::int64_t samples) {
  if (samples <= least_) {
    may_overlap_ = false;
    return std::exchange(room_for_two_, false);
  }
  samples_ = most_ = std::max(least_, power_of_two_in(samples - 1));
  settled_ = false;
  return true;
}

}  // namespace vkfuse::detail
