#include "runtime/event.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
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

  explicit EventState(std::vector<Part> parts) : parts_(std::move(parts)) {
    try {
      flags();
    } catch (const Error& error) {  // the work is queued, so this is for `wait` to try again and report
      log(LogLevel::Debug, error.what());
    }
  }

  bool wait(std::chrono::nanoseconds timeout) {
    check_not_forked();
    const auto start = std::chrono::steady_clock::now();
    const auto left = [&] {
      const std::chrono::nanoseconds whole = std::max(timeout, std::chrono::nanoseconds::zero());
      if (whole == Fence::kForever) return whole;
      return whole - std::min<std::chrono::nanoseconds>(whole, std::chrono::steady_clock::now() - start);
    };
    for (const Part& part : parts_) {
      if (part.fence != nullptr && !part.fence->wait(left())) return false;
    }
    for (const Flag& flag : flags()) {
      if (!flag.read.wait_for(left())) return false;
      if (flag.value == 0) continue;
      for (const Part& part : parts_) raise_faults(part.faults);
    }
    for (const Part& part : parts_) note_passed(part.faults);

    const std::scoped_lock lock(mutex_);
    for (; delivered_ < parts_.size(); ++delivered_) {
      if (parts_[delivered_].fence != nullptr) parts_[delivered_].fence->deliver();
    }
    return true;
  }

 private:
  struct Flag {
    std::uint32_t value = 0;
    Event read;
  };

  // Starts reading the flags of the checks, once. Left to `wait`, that could be a copy behind all later work.
  const std::vector<Flag>& flags() {
    const std::scoped_lock lock(mutex_);
    if (flags_) return *flags_;
    std::vector<Tensor> tensors;
    for (const Part& part : parts_) static_cast<void>(FaultRecipe(part.faults, tensors));
    std::vector<Flag> flags(tensors.size());
    for (std::size_t k = 0; k < flags.size(); ++k)
      flags[k].read = read_async(tensors[k], std::as_writable_bytes(std::span(&flags[k].value, 1)));
    return flags_.emplace(std::move(flags));
  }

  const std::vector<Part> parts_;
  std::mutex mutex_;
  std::optional<std::vector<Flag>> flags_;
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
