#include "vkfuse/chunked.hpp"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "io/arrays.hpp"
#include "io/chunk_job.hpp"

namespace vkfuse {

using namespace detail;

namespace {

template <class... Parts>
[[noreturn]] void refuse_argument(const Parts&... parts) {
  refuse(ErrorCode::InvalidArgument, "ChunkedRunner: ", parts...);
}

std::int64_t count_samples(std::span<const HostArray> inputs) {
  if (inputs.empty()) refuse_argument("no inputs are given");
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    const Shape& shape = inputs[k].shape();
    if (shape.empty()) refuse_argument("input ", k, " has no axis to count samples; use append_sample");
    if (shape[0] != inputs[0].shape()[0]) {
      refuse_argument("the inputs differ in their number of samples: input 0 is ",
                      to_string(inputs[0].shape()), " and input ", k, " is ", to_string(shape));
    }
  }
  return inputs[0].shape()[0];
}

}  // namespace

struct ChunkedRunner::State {
  State(ChunkFunction function, std::vector<JoinRule> joins, ChunkOptions options)
      : recipe{std::move(function), std::move(joins), std::move(options)} {}

  /// Returns the results if the batch is the `last`.
  std::vector<HostArray> feed(std::span<const HostArray> batch, std::int64_t samples, bool last) {
    if (busy.exchange(true)) refuse_argument("it is already running, on this thread or another");
    const absl::Cleanup leave = [this] { busy = false; };
    if (job && job->progress().taken == 0) job.reset();  // a job that has nothing binds no shapes
    if (!job && samples > 0) job.emplace(recipe, batch);
    if (!job && last) refuse_argument("there are no samples, and so no results");
    if (job) job->feed(batch, samples, last);
    if (!last) return {};
    std::vector<HostArray> results = job->results();
    job.reset();
    return results;
  }

  ChunkRecipe recipe;
  std::optional<ChunkJob> job;
  std::atomic<bool> busy = false;
};

ChunkedRunner::ChunkedRunner(ChunkFunction function, std::vector<JoinRule> joins, ChunkOptions options) {
  if (!function) refuse_argument("the function is empty");
  for (std::size_t k = 0; k < joins.size(); ++k) {
    const auto* const join = std::get_if<JoinFunction>(&joins[k]);
    if (join != nullptr && !*join) refuse_argument("the function of join ", k, " is empty");
  }
  if (options.chunk_samples.value_or(1) < 1) {
    refuse_argument("chunk_samples is ", *options.chunk_samples, ", but a chunk has at least one");
  }
  state_ = std::make_unique<State>(std::move(function), std::move(joins), std::move(options));
}

ChunkedRunner::~ChunkedRunner() = default;

std::vector<HostArray> ChunkedRunner::run(const std::vector<HostArray>& inputs) {
  return state_->feed(inputs, count_samples(inputs), true);
}

void ChunkedRunner::append(const std::vector<HostArray>& inputs) {
  state_->feed(inputs, count_samples(inputs), false);
}

void ChunkedRunner::append_sample(const std::vector<HostArray>& inputs) {
  std::vector<HostArray> batch;
  batch.reserve(inputs.size());
  for (const HostArray& sample : inputs) {
    if (sample.shape().size() == max_rank) {
      refuse_argument("a sample of shape ", to_string(sample.shape()), " leaves no axis to count samples");
    }
    // A copy, since it may be in a file.
    const auto bytes = std::make_shared<std::vector<std::byte>>(bytes_of(sample));
    sample.copy_to(*bytes);
    batch.emplace_back(*bytes, sample.dtype(), with_rows(1, sample.shape()), bytes);
  }
  append(batch);
}

std::vector<HostArray> ChunkedRunner::finish() { return state_->feed({}, 0, true); }

void ChunkedRunner::cancel() noexcept { state_->recipe.cancelled = true; }

Progress ChunkedRunner::progress() const { return state_->job ? state_->job->progress() : Progress{}; }

std::vector<HostArray> ChunkedRunner::partial() const {
  return state_->job ? state_->job->results() : std::vector<HostArray>{};
}

}  // namespace vkfuse
