#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vkfuse::detail::vulkan {

/// What one command does to the bytes from `begin` up to `end`, counted from `Buffer::origin`.
struct Access {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  bool written = false;
};

/// Decides where barriers go, by remembering the bytes touched since the last one. Every barrier is global,
/// because drivers flush whole caches anyway. Knowing only bytes, it also orders the users of recycled
/// memory.
class HazardTracker {
 public:
  /// The most separate stretches remembered. Beyond that a barrier is cheaper than the search.
  static constexpr std::size_t kCapacity = 1024;

  HazardTracker();

  /// Notes the next command, and says whether a barrier must precede it: whether it reads what was written,
  /// or writes what was read or written. Does not allocate for up to `kCapacity` accesses.
  bool needs_barrier(std::span<const Access> accesses);

  /// For when every command so far has finished.
  void forget() noexcept;

 private:
  /// Sorted stretches that neither overlap nor touch.
  using Stretches = std::vector<Access>;

  Stretches touched_;
  Stretches written_;
};

}  // namespace vkfuse::detail::vulkan
