#include "runtime/event.hpp"
#include "runtime/process.hpp"
#include "vkfuse/stream.hpp"

namespace vkfuse {
namespace detail {

/// While it lives, one of the device's streams is not handed to anyone else.
class StreamLease {
 public:
  std::shared_ptr<Runtime> runtime;
  Stream* stream = nullptr;
};

}  // namespace detail

using detail::Access;

Stream::Stream(const Device& device) : lease_(std::make_shared<detail::StreamLease>()) {
  detail::check_not_forked();
  lease_->runtime = Access::runtime(device).shared_from_this();
  lease_->stream = &lease_->runtime->streams().lease(detail::Stream::Role::Explicit, lease_);
}

Device Stream::device() const { return Access::device(lease_->runtime); }

Event Stream::flush() const {
  detail::Runtime& runtime = *lease_->runtime;
  detail::check_not_recording("flush");
  runtime.retry_when_out_of_memory([this] { lease_->stream->drain(); });
  return event_for(runtime, lease_->stream->dispatcher().fence());
}

StreamScope::StreamScope(const Stream& stream) : stream_(stream) {
  const detail::StreamLease& lease = Access::lease(stream);
  lease.runtime->streams().bind(*lease.stream, this);
}

StreamScope::~StreamScope() { detail::MultiStream::unbind(this); }

}  // namespace vkfuse
