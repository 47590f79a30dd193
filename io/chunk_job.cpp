#include "io/chunk_job.hpp"

#include <algorithm>
#include <utility>

#include "io/arrays.hpp"

namespace vkfuse::detail {

ChunkJob::ChunkJob(ChunkRecipe& recipe, Batch batch)
    : recipe_(&recipe), backlog_(batch), sizer_(recipe.options, backlog_.sample_bytes()) {
  try {
    recipe.options.device.synchronize();  // or pending work would be measured as part of the first chunk
  } catch (const Error& error) {
    if (error.code() != ErrorCode::OutOfMemory) throw;  // that is for whoever reads the result to hear
  }
}

void ChunkJob::feed(Batch batch, std::int64_t samples, bool last) {
  if (!batch.empty()) backlog_.check(batch);
  const std::int64_t batch_start = progress_.taken;
  progress_.total = batch_start + samples;
  try {
    check_cancelled();
    while (true) {
      const std::int64_t waiting = progress_.total - next_sample();
      const bool ready = waiting >= (last ? 1 : sizer_.samples());
      // A chunk may stay in flight after the call, but not one whose samples only the caller has.
      const bool must_land = last || next_sample() > progress_.taken;
      if (flight_ && (!sizer_.overlaps() || (!ready && must_land))) {
        land();
      } else if (ready) {
        run_chunk(batch, batch_start, std::min(waiting, sizer_.samples()));
      } else {
        break;
      }
    }
    if (progress_.taken < progress_.total) backlog_.push(batch, progress_.taken - batch_start, samples);
    progress_.taken = progress_.total;
  } catch (...) {
    flight_.reset();
    throw;
  }
}

std::vector<HostArray> ChunkJob::results() const {
  std::vector<HostArray> results;
  if (progress_.chunks == 0) return results;
  results.reserve(joiners_.size());
  for (const auto& joiner : joiners_) results.push_back(joiner->result());
  return results;
}

std::int64_t ChunkJob::next_sample() const {
  return progress_.joined + (flight_ ? flight_->chunk.samples : 0);
}

/// Runs a step of a chunk. False if the device had no room for it, and a smaller one is worth a try.
template <class Step>
bool ChunkJob::fits(std::int64_t samples, const Step& step) {
  try {
    step();
    return true;
  } catch (const Error& error) {
    // A tensor over the device's largest is `Unsupported`.
    const bool too_large = error.code() == ErrorCode::OutOfMemory || error.code() == ErrorCode::Unsupported;
    if (!too_large || !sizer_.shrink(samples)) throw;
    return false;
  }
}

void ChunkJob::run_chunk(Batch batch, std::int64_t batch_start, std::int64_t samples) {
  Chunk chunk;
  if (!fits(samples, [&] { chunk = upload(batch, batch_start, samples); })) return;
  if (!land() || samples > sizer_.samples()) return;
  fits(samples, [&] { launch(std::move(chunk)); });
}

Chunk ChunkJob::upload(Batch batch, std::int64_t batch_start, std::int64_t samples) {
  Chunk chunk = {.inputs = {}, .first = next_sample(), .samples = samples};
  std::int64_t start = chunk.first - batch_start;
  std::vector<HostArray> kept;
  if (chunk.first < progress_.taken) {
    if (const std::int64_t stop = chunk.first + samples; stop > progress_.taken) {
      backlog_.push(batch, progress_.taken - batch_start, stop - batch_start);
      progress_.taken = stop;
    }
    batch = kept = backlog_.view();
    start = chunk.first - progress_.joined;
  }
  for (const HostArray& array : batch) {
    chunk.inputs.push_back(array.slice(start, start + samples).to_tensor(recipe_->options.device));
  }
  return chunk;
}

void ChunkJob::launch(Chunk chunk) {
  const Device& device = recipe_->options.device;
  const Stats before = device.stats();
  std::vector<Tensor> results = prepare(chunk);
  eval(results);
  ChunkUsage usage = {.allocated = device.stats().allocated_bytes - before.allocated_bytes};
  for (const auto& joiner : joiners_) usage.kept += joiner->device_bytes();
  flight_ = Flight{std::move(chunk), std::move(results), usage, before.live_bytes};
}

std::vector<Tensor> ChunkJob::prepare(const Chunk& chunk) {
  std::vector<Tensor> results = recipe_->function(chunk);
  if (results.size() != recipe_->joins.size()) {
    refuse(ErrorCode::InvalidArgument, "ChunkedRunner: the function returned ", results.size(),
           " results, but there are joins for ", recipe_->joins.size());
  }
  if (progress_.chunks == 0) joiners_.clear();
  for (std::size_t k = 0; k < results.size(); ++k) {
    if (progress_.chunks == 0) joiners_.push_back(make_joiner(recipe_->joins[k], k, results[k]));
    results[k] = joiners_[k]->prepare(results[k]);
  }
  return results;
}

bool ChunkJob::land() {
  if (flight_) {
    const bool joined = fits(flight_->chunk.samples, [this] { join(); });
    flight_.reset();
    if (!joined) return false;
    if (recipe_->options.on_progress) recipe_->options.on_progress(progress_);
  }
  check_cancelled();
  return true;
}

void ChunkJob::join() {
  auto& [chunk, results, usage, live_before] = *flight_;
  const Device& device = recipe_->options.device;
  const Stats before = device.stats();
  for (std::size_t k = 0; k < results.size(); ++k) joiners_[k]->read(results[k]);
  const Stats after = device.stats();
  usage.allocated += after.allocated_bytes - before.allocated_bytes;  // reading a view copies it
  usage.to_peak = after.peak_bytes - std::min(live_before, after.peak_bytes);
  sizer_.measure(chunk.samples, usage);

  for (std::size_t k = 0; k < results.size(); ++k) joiners_[k]->commit(results[k]);
  backlog_.pop(std::min(chunk.samples, progress_.taken - progress_.joined));
  progress_.joined += chunk.samples;
  progress_.taken = std::max(progress_.taken, progress_.joined);
  ++progress_.chunks;
}

void ChunkJob::check_cancelled() {
  if (!recipe_->cancelled.exchange(false)) return;
  refuse(ErrorCode::Cancelled, "ChunkedRunner: cancelled after ", progress_.joined, " of ", progress_.total,
         " samples");
}

}  // namespace vkfuse::detail
