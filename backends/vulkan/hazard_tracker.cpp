#include "backends/vulkan/hazard_tracker.hpp"

#include <algorithm>

namespace vkfuse::detail::vulkan {
namespace {

bool overlaps(const std::vector<Access>& stretches, const Access& access) {
  const auto next = std::ranges::upper_bound(stretches, access.begin, {}, &Access::end);
  return next != stretches.end() && next->begin < access.end;
}

void merge(std::vector<Access>& stretches, Access access) {
  const auto first = std::ranges::lower_bound(stretches, access.begin, {}, &Access::end);
  auto last = first;
  for (; last != stretches.end() && last->begin <= access.end; ++last) {
    access.begin = std::min(access.begin, last->begin);
    access.end = std::max(access.end, last->end);
  }
  stretches.insert(stretches.erase(first, last), access);
}

}  // namespace

HazardTracker::HazardTracker() {
  touched_.reserve(kCapacity);
  written_.reserve(kCapacity);
}

bool HazardTracker::needs_barrier(std::span<const Access> accesses) {
  const bool full = std::max(touched_.size(), written_.size()) + accesses.size() > kCapacity;
  const bool barrier = full || std::ranges::any_of(accesses, [&](const Access& access) {
                         return overlaps(access.written ? touched_ : written_, access);
                       });
  if (barrier) forget();
  for (const Access& access : accesses) {
    merge(touched_, access);
    if (access.written) merge(written_, access);
  }
  return barrier;
}

void HazardTracker::forget() noexcept {
  touched_.clear();
  written_.clear();
}

}  // namespace vkfuse::detail::vulkan
