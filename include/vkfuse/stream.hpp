#pragma once

#include <memory>

#include "vkfuse/device.hpp"
#include "vkfuse/event.hpp"
#include "vkfuse/export.hpp"

namespace vkfuse {

namespace detail {
class StreamLease;
}  // namespace detail

/// A shared handle to a stream of operations that belongs to no thread. Each thread has a stream already;
/// this is for a task that moves between threads, so that its operations still fuse. Streams take turns at
/// the device's compute queues. Any tensor may be used on any stream, and may outlive the one that made it.
class VKFUSE_API Stream {
 public:
  explicit Stream(const Device& device = default_device());

  // No moves: a handle is never empty.
  Stream(const Stream&) = default;
  Stream& operator=(const Stream&) = default;
  ~Stream() = default;

  [[nodiscard]] Device device() const;
  /// Drains this stream and starts its work. Does not wait.
  Event flush() const;  // NOLINT(modernize-use-nodiscard): the event is optional
  /// Drains this stream and waits for its work.
  void synchronize() const { flush().wait(); }

  friend bool operator==(const Stream&, const Stream&) = default;

 private:
  friend struct detail::Access;

  std::shared_ptr<detail::StreamLease> lease_;
};

/// While one lives, the calling thread's operations on the stream's device go to that stream. The newest
/// scope wins. It is cheap, and must end on the thread that began it: do not hold one across a `co_await`.
class VKFUSE_API StreamScope {
 public:
  explicit StreamScope(const Stream& stream);
  StreamScope(const StreamScope&) = delete;
  StreamScope& operator=(const StreamScope&) = delete;
  ~StreamScope();

 private:
  Stream stream_;
};

}  // namespace vkfuse
