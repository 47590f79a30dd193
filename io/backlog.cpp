#include "io/backlog.hpp"

#include "io/arrays.hpp"

namespace vkfuse::detail {

Backlog::Backlog(std::span<const HostArray> batch) {
  for (const HostArray& array : batch) {
    inputs_.push_back({array.dtype(), row_shape(array.shape()), bytes_of(array.slice(0, 1)), {}});
  }
}

void Backlog::check(std::span<const HostArray> batch) const {
  if (batch.size() != inputs_.size()) {
    refuse(ErrorCode::InvalidArgument, "ChunkedRunner: ", batch.size(),
           " inputs are given, but the earlier samples have ", inputs_.size());
  }
  for (std::size_t k = 0; k < batch.size(); ++k) {
    const Input& input = inputs_[k];
    const Shape sample = row_shape(batch[k].shape());
    if (batch[k].dtype() == input.dtype && sample == input.sample) continue;
    refuse(sample == input.sample ? ErrorCode::InvalidType : ErrorCode::InvalidArgument,
           "ChunkedRunner: a sample of input ", k, " is ", describe_array(batch[k].dtype(), sample),
           ", but the earlier ones are ", describe_array(input.dtype, input.sample));
  }
}

std::uint64_t Backlog::sample_bytes() const {
  std::uint64_t bytes = 0;
  for (const Input& input : inputs_) bytes += input.sample_bytes;
  return bytes;
}

void Backlog::push(std::span<const HostArray> batch, std::int64_t start, std::int64_t stop) {
  for (std::size_t k = 0; k < inputs_.size(); ++k) {
    Input& input = inputs_[k];
    input.bytes.resize((samples_ + stop - start) * input.sample_bytes);
    batch[k].slice(start, stop).copy_to(std::span(input.bytes).subspan(samples_ * input.sample_bytes));
  }
  samples_ += stop - start;
}

void Backlog::pop(std::int64_t samples) noexcept {
  for (Input& input : inputs_) {
    input.bytes.erase(input.bytes.begin(), input.bytes.begin() + (samples * input.sample_bytes));
  }
  samples_ -= samples;
}

std::vector<HostArray> Backlog::view() const {
  std::vector<HostArray> arrays;
  arrays.reserve(inputs_.size());
  for (const Input& input : inputs_) {
    arrays.emplace_back(std::span(input.bytes).first(samples_ * input.sample_bytes), input.dtype,
                        with_rows(samples_, input.sample));
  }
  return arrays;
}

}  // namespace vkfuse::detail
