#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "vkfuse/chunked.hpp"

namespace vkfuse::detail {

/// Joins one result of every chunk. A chunk goes through `prepare`, `read` and `commit`. Only the last
/// changes the result, and it cannot fail, so that a chunk joins all the results or none.
class Joiner {
 public:
  Joiner() = default;
  Joiner(const Joiner&) = delete;
  Joiner& operator=(const Joiner&) = delete;
  virtual ~Joiner() = default;

  /// Checks a chunk's result, and returns the tensor to compute and then `read`.
  [[nodiscard]] virtual Tensor prepare(const Tensor& part) const = 0;
  virtual void read(const Tensor& prepared) = 0;
  virtual void commit(const Tensor& prepared) noexcept = 0;

  /// After at least one commit. Later ones do not change what it returns.
  virtual HostArray result() = 0;
  /// What it keeps on the device from one chunk to the next.
  [[nodiscard]] virtual std::uint64_t device_bytes() const { return 0; }
};

/// For the function's result `number`, which is `first` in the first chunk. `rule` must outlive it.
std::unique_ptr<Joiner> make_joiner(const JoinRule& rule, std::size_t number, const Tensor& first);

}  // namespace vkfuse::detail
