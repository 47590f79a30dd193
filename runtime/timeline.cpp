#include "runtime/timeline.hpp"

#include <algorithm>
#include <utility>

namespace vkfuse::detail {

void Timeline::add_host(Phase phase, std::string label, Time start) {
  const double begin = std::max(seconds(start), 0.0);
  const double end = seconds(now());
  const std::scoped_lock lock(mutex_);
  auto thread = std::ranges::find(threads_, std::this_thread::get_id());
  if (thread == threads_.end()) thread = threads_.insert(thread, std::this_thread::get_id());
  events_.push_back(
      {phase, std::move(label), begin, end - begin, static_cast<int>(thread - threads_.begin()) + 1});
}

void Timeline::add_device(ProfileEvent event, Time submitted) {
  const double offset = seconds(submitted) - event.start;
  const std::scoped_lock lock(mutex_);
  device_offset_ = std::max(device_offset_.value_or(offset), offset);
  events_.push_back(std::move(event));
}

Profile Timeline::profile() const {
  const std::scoped_lock lock(mutex_);
  Profile profile{events_};
  for (ProfileEvent& event : profile.events) {
    if (event.phase == Phase::Execution) event.start += device_offset_.value_or(0);
  }
  std::ranges::stable_sort(profile.events, {}, &ProfileEvent::start);
  return profile;
}

bool TimelineSlot::set(std::shared_ptr<Timeline> timeline) {
  const std::scoped_lock lock(mutex_);
  if (timeline != nullptr && timeline_ != nullptr) return false;
  timeline_ = std::move(timeline);
  filled_ = timeline_ != nullptr;
  return true;
}

}  // namespace vkfuse::detail
