#include "runtime/event.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "runtime/abandon.hpp"
#include "runtime/buffer.hpp"

namespace vkfuse {
namespace detail {

class EventState {
 public:
  /// The work on one device.
  struct Part {
    std::shared_ptr<Runtime> runtime;  // in the order that each needs the one before
    StorageRef downloaded;
    std::unique_ptr<Fence> fence;
    SharedFaults faults;
  };

  explicit EventState(std::vector<Part> parts) : parts_(std::move(parts)) {}

  bool wait(std::chrono::nanoseconds timeout) {
    check_not_forked();
    const auto start = std::chrono::steady_clock::now();
    for (const Part& part : parts_) {
      if (part.fence == nullptr) continue;
      std::chrono::nanoseconds left = std::max(timeout, std::chrono::nanoseconds::zero());
      if (left != Fence::kForever)
        left -= std::min<std::chrono::nanoseconds>(left, std::chrono::steady_clock::now() - start);
      if (!part.fence->wait(left)) return false;
    }
    for (const Part& part : parts_) raise_faults(part.faults);

    const std::scoped_lock lock(mutex_);
    for (; delivered_ < parts_.size(); ++delivered_) {
      if (parts_[delivered_].fence != nullptr) parts_[delivered_].fence->deliver();
    }
    return true;
  }

 private:
  const std::vector<Part> parts_;
  std::mutex mutex_;
  std::size_t delivered_ = 0;
};

namespace {

Event event_of(EventState::Part part) {
  std::vector<EventState::Part> parts;
  parts.push_back(std::move(part));
  return Access::event(make_abandonable<EventState>(std::move(parts)));
}

}  // namespace

Event event_for(Runtime& runtime, std::unique_ptr<Fence> fence, SharedFaults faults) {
  if (fence == nullptr && faults == nullptr) return {};
  return event_of({runtime.shared_from_this(), {}, std::move(fence), std::move(faults)});
}

Event start_download(Runtime& runtime, const StorageRange& range, std::span<std::byte> bytes,
                     SharedFaults faults) {
  queue_checks(faults);
  if (bytes.empty()) return event_for(runtime, runtime.backend().fence(kAllQueues), std::move(faults));
  StorageRef source(runtime.memory(), Memory::retain(range.storage));
  std::int64_t offset = range.offset;
  if (range.storage->kind != Storage::Kind::Tensor) {  // it may change before the bytes are delivered
    const Dispatcher& dispatcher = runtime.streams().current().dispatcher();
    source = dispatcher.allocate_with_retry(range.bytes);
    dispatcher.copy(range, *source.get(), 0);
    offset = 0;
  }
  std::unique_ptr<Fence> fence = runtime.backend().download_async(*source.get(), offset, bytes);
  runtime.traffic().downloaded.add(range.bytes);
  return event_of({runtime.shared_from_this(), std::move(source), std::move(fence), std::move(faults)});
}

}  // namespace detail

using detail::Access;

bool Event::wait_for(std::chrono::nanoseconds timeout) const {
  return state_ == nullptr || state_->wait(timeout);
}

void Event::wait() const {
  while (!wait_for(detail::Fence::kForever)) {
  }
}

Event eval_async(std::span<const Tensor> tensors) {
  std::vector<detail::EventState::Part> parts;
  for (const Tensor& tensor : tensors) {
    const detail::Value& value = Access::value("eval_async", tensor);
    value.home->materialize(value);
    if (value.runtime->streams().current().dispatcher().tape() != nullptr) continue;
    parts.push_back({value.runtime->shared_from_this(), {}, nullptr, faults_of("eval_async", value)});
    queue_checks(parts.back().faults);
  }
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    if (std::ranges::find(parts.begin(), part, part->runtime, &detail::EventState::Part::runtime) != part)
      continue;
    part->fence = part->runtime->backend().fence(detail::kAllQueues);
  }
  return Access::event(detail::make_abandonable<detail::EventState>(std::move(parts)));
}

Event read_async(const Tensor& tensor, std::span<std::byte> bytes) {
  constexpr const char* kName = "read_async";
  const detail::Value& value = Access::value(kName, tensor);
  check_read(kName, value, bytes);
  detail::SharedFaults faults = faults_of(kName, value);
  const Tensor dense = detail::contiguous(kName, tensor);
  return start_download(*value.runtime, bytes_of(Access::value(kName, dense)), bytes, std::move(faults));
}

Event synchronize_async(const Device& device) {
  detail::Runtime& runtime = Access::runtime(device);
  detail::check_not_recording("synchronize_async");
  runtime.drain();
  return event_for(runtime, runtime.backend().fence(detail::kAllQueues));
}

}  // namespace vkfuse
