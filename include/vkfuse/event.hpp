#pragma once

#include <chrono>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>

#include "vkfuse/device.hpp"
#include "vkfuse/export.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse {

namespace detail {
class EventState;
}  // namespace detail

/// A shared handle to work that has been started. Any thread may ask it, any number of times, and dropping it
/// neither waits nor cancels. Once the work has finished, every member throws what reading its result would.
class VKFUSE_API Event {
 public:
  /// An event that has happened already.
  Event() noexcept = default;

  /// Whether the work has finished. Does not wait.
  [[nodiscard]] bool ready() const { return wait_for(std::chrono::nanoseconds::zero()); }
  /// Waits until the work has finished, or `timeout` has passed; true if it has finished.
  [[nodiscard]] bool wait_for(std::chrono::nanoseconds timeout) const;
  /// Waits until the work has finished.
  void wait() const;

 private:
  friend struct detail::Access;
  explicit Event(std::shared_ptr<detail::EventState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::EventState> state_;
};

/// `eval`, with an event for the moment when all the tensors are computed.
VKFUSE_API Event eval_async(std::span<const Tensor> tensors);
inline Event eval_async(std::initializer_list<Tensor> tensors) {
  return eval_async(std::span(tensors.begin(), tensors.size()));
}

/// `Tensor::copy_to` without the wait. `bytes` is filled by the call on the event that first finds it
/// finished, and touched at no other time, so it need not outlive an event that is dropped.
[[nodiscard]] VKFUSE_API Event read_async(const Tensor& tensor, std::span<std::byte> bytes);

/// `Device::synchronize` without the wait: drains every stream, and starts all that is queued.
VKFUSE_API Event synchronize_async(const Device& device);

}  // namespace vkfuse
