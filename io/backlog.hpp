#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "vkfuse/host_array.hpp"

namespace vkfuse::detail {

/// A job's own copy of the samples that it has taken and not joined yet. A batch has an array for each input.
class Backlog {
 public:
  /// For samples like those of `batch`. Holds none at first.
  explicit Backlog(std::span<const HostArray> batch);

  /// Throws unless the samples of `batch` are like that.
  void check(std::span<const HostArray> batch) const;
  /// Of all the inputs together.
  [[nodiscard]] std::uint64_t sample_bytes() const;

  /// Copies the samples from `start` up to `stop` of `batch`, or none if it throws.
  void push(std::span<const HostArray> batch, std::int64_t start, std::int64_t stop);
  /// Drops that many of the oldest.
  void pop(std::int64_t samples) noexcept;
  /// Valid until the next change.
  [[nodiscard]] std::vector<HostArray> view() const;

 private:
  struct Input {
    DType dtype;
    Shape sample;
    std::size_t sample_bytes;
    std::vector<std::byte> bytes;  // may be longer than the samples, after a failed push
  };

  std::vector<Input> inputs_;
  std::int64_t samples_ = 0;
};

}  // namespace vkfuse::detail
