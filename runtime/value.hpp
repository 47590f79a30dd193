#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include "ir/diagnostics.hpp"
#include "ir/shape.hpp"
#include "runtime/faults.hpp"
#include "vkfuse/buffer.hpp"
#include "vkfuse/event.hpp"
#include "vkfuse/stream.hpp"
#include "vkfuse/tensor.hpp"

namespace vkfuse::detail {

class Stream;
struct Marks;
struct Storage;

/// What is known of a value before it is computed.
struct ValueType {
  Shape shape;
  std::int64_t size = 0;  ///< Elements.
  DType dtype = DType::Bool;
  bool uniform = false;  ///< A view of one scalar, which takes no memory whatever its shape.
};

/// What a `Tensor` points to. It is either pending in its home stream's window, or stored.
struct Value : ValueType {
  std::atomic<std::uint32_t> handles = 0;
  Runtime* runtime = nullptr;
  Stream* home = nullptr;  ///< Made it, and takes it back.

  /// Cleared once, under the home stream's lock. After that `storage` and `layout` never change.
  std::atomic<bool> pending = false;
  std::uint32_t slot = 0;      ///< In the window, while pending.
  Storage* storage = nullptr;  ///< Counted. Null for an empty tensor.
  Layout layout;
  SharedFaults faults;                  ///< Null for most. Set before any other thread can see the value.
  std::shared_ptr<BufferState> viewed;  ///< The buffer that it follows, if any. Then `faults` is not null.
  std::shared_ptr<Marks> marks;         ///< Its observers, if any. Likewise.

  Value* next_free = nullptr;
};

/// The way between the public handles and what is behind them.
struct Access {
  /// Throws, naming `operation`, if the handle is empty.
  static const Value& value(const char* operation, const Tensor& tensor) {
    if (tensor.value_ == nullptr) [[unlikely]] {
      fail(ErrorCode::InvalidArgument, operation,
           ": the tensor has no value: it was default-constructed or moved from");
    }
    return *tensor.value_;
  }
  /// Of a tensor that has just been made.
  static Value& unshared_value(const Tensor& tensor) noexcept { return *tensor.value_; }
  /// One more handle.
  static Tensor share(const Value& value) noexcept {
    auto& shared =
        const_cast<Value&>(value);  // NOLINT(cppcoreguidelines-pro-type-const-cast): only its count
    shared.handles.fetch_add(1, std::memory_order_relaxed);
    return Tensor(&shared);
  }
  static Tensor adopt(Value* value) noexcept { return Tensor(value); }

  static Runtime& runtime(const Device& device) noexcept { return *device.runtime_; }
  static Device device(std::shared_ptr<Runtime> runtime) noexcept { return Device(std::move(runtime)); }

  /// Throws, naming `operation`, if the handle is empty.
  static BufferState& state(const char* operation, const Buffer& buffer) {
    if (buffer.state_ == nullptr) {
      fail(ErrorCode::InvalidArgument, operation,
           ": the buffer is empty: it was default-constructed or moved from");
    }
    return *buffer.state_;
  }
  static Buffer buffer(std::shared_ptr<BufferState> state) noexcept { return Buffer(std::move(state)); }
  static Event event(std::shared_ptr<EventState> state) noexcept { return Event(std::move(state)); }
  static const StreamLease& lease(const vkfuse::Stream& stream) noexcept { return *stream.lease_; }
};

}  // namespace vkfuse::detail
