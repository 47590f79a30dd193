#include "tests/support/strict/hazards.hpp"

#include <algorithm>

#include "ir/diagnostics.hpp"

namespace vkfuse::test {
namespace {

using detail::cat;

/// The bits that name an agent's work in a barrier.
struct Bits {
  VkPipelineStageFlags stage;
  VkAccessFlags read;
  VkAccessFlags write;
};
constexpr std::array<Bits, 3> kBits = {{
    {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT, VK_ACCESS_SHADER_WRITE_BIT},
    {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT, VK_ACCESS_TRANSFER_WRITE_BIT},
    {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT, VK_ACCESS_HOST_WRITE_BIT},
}};

constexpr std::size_t at(Agent agent) { return static_cast<std::size_t>(agent); }

VkAccessFlags access_of(const Touch& touch) {
  const Bits& bits = kBits[at(touch.agent)];
  return touch.write ? bits.write | VK_ACCESS_MEMORY_WRITE_BIT : bits.read | VK_ACCESS_MEMORY_READ_BIT;
}

std::string describe(const Touch& touch, Serial serial) {
  const std::string who = touch.agent == Agent::Host
                              ? "the host"
                              : cat(touch.agent == Agent::Copy ? "copy " : "dispatch ", serial);
  return cat(who, touch.write ? " writes" : " reads", " bytes ", touch.extent.begin, " to ",
             touch.extent.end);
}

bool conflict(const Touch& a, const Touch& b) { return (a.write || b.write) && a.extent.overlaps(b.extent); }

}  // namespace

void report_fault(const std::string& what) {
  detail::log(LogLevel::Error, cat("validation: strict: ", what));
}

void HazardChecker::command(Serial serial, std::span<const Touch> touches) {
  for (const Touch& touch : touches) check(touch, serial);
  for (const Touch& touch : touches) earlier_.push_back({.touch = touch, .serial = serial});
}

void HazardChecker::barrier(const MemoryBarrier& barrier, Serial last) {
  for (Earlier& earlier : earlier_) {
    if ((barrier.from_stages & kBits[at(earlier.touch.agent)].stage) == 0) continue;
    earlier.ordered_before |= barrier.to_stages;
    if ((barrier.from_accesses & access_of(earlier.touch)) == 0) continue;
    for (std::size_t agent = 0; agent < kBits.size(); ++agent) {
      if ((barrier.to_stages & kBits[agent].stage) != 0) earlier.visible_to[agent] |= barrier.to_accesses;
    }
    if ((earlier.visible_to[at(Agent::Host)] & access_of({.agent = Agent::Host})) != 0) {
      earlier.host_sees_after = std::min(earlier.host_sees_after, last);
    }
  }
}

void HazardChecker::finished(Serial serial) {
  if (serial <= finished_) return;
  finished_ = serial;
  std::erase_if(earlier_, [&](const Earlier& earlier) {
    return (earlier.touch.write ? earlier.host_sees_after : earlier.serial) <= serial;
  });
}

void HazardChecker::host(const Touch& touch) const { check(touch, 0); }

// Barriers do not reach across queues. A semaphore gives both order and visibility.
void HazardChecker::other_queue(const Touch& touch, Serial serial, Serial awaited) const {
  for (const Earlier& earlier : earlier_) {
    if (earlier.serial <= std::max(awaited, finished_) || !conflict(earlier.touch, touch)) continue;
    report_fault(cat("hazard: ", describe(earlier.touch, earlier.serial), ", then on another queue ",
                     describe(touch, serial), ", with no wait"));
    return;
  }
}

// Null if `later` may follow `earlier`.
const char* HazardChecker::missing(const Earlier& earlier, const Touch& later) const {
  const bool done = earlier.serial <= finished_;
  if (later.agent == Agent::Host) {
    if (!done) return "wait";
    return later.write ? nullptr : "barrier to the host";
  }
  if (done) return nullptr;  // its signal made it available, and a submission makes that visible
  const bool safe = earlier.touch.write ? (earlier.visible_to[at(later.agent)] & access_of(later)) != 0
                                        : (earlier.ordered_before & kBits[at(later.agent)].stage) != 0;
  return safe ? nullptr : "barrier";
}

void HazardChecker::check(const Touch& touch, Serial serial) const {
  for (const Earlier& earlier : earlier_) {
    if (!conflict(earlier.touch, touch)) continue;
    if (const char* const lack = missing(earlier, touch)) {
      report_fault(cat("hazard: ", describe(earlier.touch, earlier.serial), ", then ",
                       describe(touch, serial), ", with no ", lack));
      return;
    }
  }
}

}  // namespace vkfuse::test
