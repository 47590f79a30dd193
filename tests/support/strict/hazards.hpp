#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "backends/vulkan/functions.hpp"

namespace vkfuse::test {

/// Numbers a queue's dispatches and copies from 1. A submission signals the number of its last.
using Serial = std::uint64_t;

/// Bytes of a buffer.
struct Extent {
  VkBuffer buffer = VK_NULL_HANDLE;
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] bool overlaps(const Extent& other) const {
    return buffer == other.buffer && begin < other.end && other.begin < end;
  }
};

enum class Agent : std::uint8_t { Dispatch, Copy, Host };

struct Touch {
  Extent extent;
  Agent agent = Agent::Host;
  bool write = false;
};

struct MemoryBarrier {
  VkPipelineStageFlags from_stages = 0;
  VkAccessFlags from_accesses = 0;
  VkPipelineStageFlags to_stages = 0;
  VkAccessFlags to_accesses = 0;
};

/// Fails the run, as a message of the validation layer does.
void report_fault(const std::string& what);

/// Vulkan's rules of order and visibility, for the work of one queue. It compares every pair of touches, and
/// shares no code with the backend's placing of barriers. Work counts as unfinished until the host has seen
/// it finish, so what it reports does not depend on timing.
class HazardChecker {
 public:
  /// These two take a submission's contents, in order. It ends with command `last`.
  void command(Serial serial, std::span<const Touch> touches);
  void barrier(const MemoryBarrier& barrier, Serial last);

  /// The host has learnt that the commands up to `serial` have finished.
  void finished(Serial serial);
  /// The host touches memory now. To free it is to write it.
  void host(const Touch& touch) const;
  /// Command `serial` of another queue touches memory. That queue has waited for our commands up to
  /// `awaited`.
  void other_queue(const Touch& touch, Serial serial, Serial awaited) const;

 private:
  static constexpr Serial kNever = ~Serial{0};

  struct Earlier {
    Touch touch;
    Serial serial = 0;
    VkPipelineStageFlags ordered_before = 0;
    std::array<VkAccessFlags, 3> visible_to{};  ///< By agent.
    Serial host_sees_after = kNever;
  };

  [[nodiscard]] const char* missing(const Earlier& earlier, const Touch& later) const;
  void check(const Touch& touch, Serial serial) const;

  std::vector<Earlier> earlier_;
  Serial finished_ = 0;
};

}  // namespace vkfuse::test
