#include "runtime/buffer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>

#include "runtime/abandon.hpp"
#include "runtime/buffer_state.hpp"
#include "runtime/event.hpp"

namespace vkfuse {
namespace detail {
namespace {

constexpr std::int64_t kWord = 4;

void check_size(const char* name, const Runtime& runtime, std::int64_t size) {
  if (size < 0) fail(ErrorCode::InvalidArgument, name, ": the size ", size, " is negative");
  if (size > runtime.limits().max_tensor_bytes) {
    fail(ErrorCode::Unsupported, name, ": a buffer of ", describe_bytes(size), " is over the ",
         describe_bytes(runtime.limits().max_tensor_bytes), " that '", runtime.backend().info().name,
         "' allows; use several");
  }
}

Dispatcher& dispatcher_for(const BufferState& buffer) {
  return buffer.runtime().streams().current().dispatcher();
}

Layout view_layout(const BufferState& buffer, const ValueType& type, const ViewOptions& options) {
  const std::int64_t element = info(type.dtype).bytes;
  const std::int64_t offset = buffer.range("view", {options.offset, 0}).offset;
  if (offset % element != 0) {
    fail(ErrorCode::InvalidArgument, "view: the offset ", offset, " is not a multiple of the ", element,
         " bytes of a ", type.dtype);
  }
  if (options.strides && options.strides->size() != type.shape.size()) {
    fail(ErrorCode::InvalidArgument, "view: the shape ", type.shape, " needs ", type.shape.size(),
         " strides, not ", options.strides->size());
  }
  if (type.size == 0) return {};

  Layout layout = dense_layout(type.shape);
  layout.offset = offset / element;
  for (std::size_t axis = 0; options.strides && axis < type.shape.size(); ++axis) {
    // Clamped so that nothing overflows. A longer step is outside any buffer either way.
    const std::int64_t stride = std::clamp((*options.strides)[axis], -2 * kMaxElements, 2 * kMaxElements);
    layout.strides[axis] = type.shape[axis] == 1 ? 0 : stride;
  }
  const auto [first, last] = extent(type.shape, layout);
  if (first < 0 || last >= buffer.size() / element) {
    fail(ErrorCode::OutOfRange, "view: ", type.dtype, type.shape, " at offset ", offset,
         options.strides ? cat(" with strides ", Shape(*options.strides)) : "", " is not inside a buffer of ",
         buffer.size(), " bytes");
  }
  if (last >= kMaxElements) {
    fail(ErrorCode::Unsupported, "view: only a buffer's first ", kMaxElements, " elements can be viewed");
  }
  return layout;
}

// The device fills only whole words, so the bytes before and after them come from the host.
void fill_by_words(Dispatcher& dispatcher, const StorageRange& range, std::span<const std::byte> pattern) {
  const auto word_at = [&](std::int64_t position) {
    std::array<std::byte, kWord> word{};
    for (std::size_t k = 0; k < word.size(); ++k)
      word[k] = pattern[(static_cast<std::size_t>(position - range.offset) + k) % pattern.size()];
    return word;
  };
  const auto write = [&](std::int64_t from, std::int64_t to) {
    const auto word = word_at(from);
    if (from < to)
      dispatcher.write(*range.storage, from, std::span(word).first(static_cast<std::size_t>(to - from)));
  };
  const std::int64_t end = range.offset + range.bytes;
  const std::int64_t first = std::min(round_up(range.offset, kWord), end);
  const std::int64_t last = std::max(end - (end % kWord), first);
  write(range.offset, first);
  if (first < last)
    dispatcher.fill({range.storage, first, last - first}, std::bit_cast<std::uint32_t>(word_at(first)));
  write(last, end);
}

void fill_by_doubling(Dispatcher& dispatcher, const StorageRange& range, std::span<const std::byte> pattern) {
  dispatcher.write(*range.storage, range.offset, pattern);
  for (std::int64_t done = std::ssize(pattern); done < range.bytes; done *= 2) {
    dispatcher.copy({range.storage, range.offset, std::min(done, range.bytes - done)}, *range.storage,
                    range.offset + done);
  }
}

bool repeats_each_word(std::span<const std::byte> pattern) {
  for (std::size_t k = 0; k < pattern.size(); ++k) {
    if (pattern[k] != pattern[(k + kWord) % pattern.size()]) return false;
  }
  return true;
}

// Returns the dispatcher that has the work.
Dispatcher& store_into(const char* name, Tensor tensor, BufferState& buffer, const StorageRange& target) {
  Stream& current = buffer.runtime().streams().current();
  if (!current.can_redirect(Access::value(name, tensor))) tensor = copy_of(name, Access::value(name, tensor));
  const Value& value = Access::value(name, tensor);
  Stream& home = *value.home;
  buffer.begin_write(name, &home);
  if (home.drain_into(value, {target, target.bytes == buffer.size()})) return home.dispatcher();

  // It got memory of its own after all.
  if (!is_contiguous(value.shape, value.layout))
    return store_into(name, copy_of(name, value), buffer, target);
  buffer.begin_write(name);
  current.dispatcher().copy(bytes_of(value), *target.storage, target.offset);
  return current.dispatcher();
}

// Stands for work that could not be started, and tries again with each wait.
class Retry final : public Fence {
 public:
  explicit Retry(Backend& backend) : backend_(&backend) {}

  bool wait(std::chrono::nanoseconds timeout) override {
    std::unique_lock lock(mutex_);
    if (!started_) fence_ = backend_->fence(kAllQueues);
    started_ = true;
    lock.unlock();
    return fence_ == nullptr || fence_->wait(timeout);
  }

 private:
  Backend* backend_;
  std::mutex mutex_;
  bool started_ = false;
  std::unique_ptr<Fence> fence_;
};

// The write is queued, so an error that invites another call would have it done twice. The event reports it.
Event start_written(const Dispatcher& dispatcher, const SharedFaults& faults) {
  Runtime& runtime = dispatcher.runtime();
  try {
    queue_checks(faults);
    return event_for(runtime, dispatcher.fence(), faults);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::OutOfMemory && error.code() != ErrorCode::Internal) throw;
    log(LogLevel::Debug, error.what());
    return event_for(runtime, std::make_unique<Retry>(runtime.backend()), faults);
  }
}

}  // namespace

Buffer adopt_buffer(Runtime& runtime, Storage* storage, std::int64_t size) {
  StorageRef memory = runtime.memory().borrow(storage, round_up(size, BufferState::kPadding));
  check_size("wrap", runtime, size);
  return Access::buffer(
      make_abandonable<BufferState>(runtime, size == 0 ? StorageRef() : std::move(memory), size));
}

Storage* expose(const char* name, const Buffer& buffer) {
  BufferState& state = Access::state(name, buffer);
  check_not_recording(name);
  state.begin_write(name);
  return state.storage();
}

}  // namespace detail

using namespace detail;

Buffer Buffer::allocate(std::int64_t size, const BufferOptions& options) {
  detail::Runtime& runtime = Access::runtime(options.device);
  check_size("Buffer::allocate", runtime, size);
  detail::check_not_forked();
  detail::StorageRef storage;
  if (size != 0) {
    runtime.retry_when_out_of_memory([&] {
      storage = runtime.memory().allocate_buffer(detail::round_up(size, BufferState::kPadding),
                                                 options.host_visible);
    });
  }
  return Buffer(detail::make_abandonable<BufferState>(runtime, std::move(storage), size));
}

std::int64_t Buffer::size() const { return Access::state("size", *this).size(); }

Device Buffer::device() const {
  return Access::device(Access::state("device", *this).runtime().shared_from_this());
}

Tensor Buffer::view(DType dtype, const Shape& shape, const ViewOptions& options) const {
  const BufferState& state = Access::state("view", *this);
  const detail::ValueType type = stored_type("view", state.runtime(), dtype, shape);
  const detail::Layout layout = view_layout(state, type, options);
  detail::check_not_forked();
  detail::Stream& stream = state.runtime().streams().current();
  if (type.size == 0) return stream.adopt(type, nullptr);
  Tensor tensor = stream.adopt(type, state.storage(), layout);
  detail::Value& value = Access::unshared_value(tensor);
  value.faults = detail::no_faults();
  value.viewed = state_;
  return tensor;
}

void Buffer::fill(std::span<const std::byte> pattern, const ByteRange& range) const {
  BufferState& state = Access::state("fill", *this);
  const StorageRange target = state.range("fill", range);
  if (pattern.empty() || target.bytes % std::ssize(pattern) != 0) {
    fail(ErrorCode::InvalidArgument, "fill: ", target.bytes, " bytes are no whole number of patterns of ",
         pattern.size(), " bytes");
  }
  if (target.bytes == 0) return;
  state.begin_write("fill");
  if (detail::repeats_each_word(pattern)) {
    fill_by_words(dispatcher_for(state), target, pattern);
  } else {
    fill_by_doubling(dispatcher_for(state), target, pattern);
  }
  state.end_write(nullptr, target.bytes);
}

void Buffer::copy_from(const Buffer& source, const ByteRange& range, std::int64_t offset) const {
  BufferState& state = Access::state("copy_from", *this);
  BufferState& other = Access::state("copy_from", source);
  if (&other.runtime() != &state.runtime()) {
    fail(ErrorCode::InvalidArgument,
         "copy_from: the buffers are on different devices; read one and write the other");
  }
  StorageRange from = other.range("copy_from", range);
  const StorageRange to = state.range("copy_from", {offset, from.bytes});
  if (to.bytes == 0) return;
  const detail::SharedFaults faults = other.begin_read("copy_from");
  state.begin_write("copy_from");

  detail::Dispatcher& dispatcher = dispatcher_for(state);
  detail::StorageRef between;
  if (&state == &other ? std::abs(from.offset - to.offset) < to.bytes : state.overlaps(*from.storage)) {
    between = dispatcher.allocate_with_retry(from.bytes);
    dispatcher.copy(from, *between.get(), 0);
    from = {between.get(), 0, from.bytes};
  }
  dispatcher.copy(from, *to.storage, to.offset);
  state.end_write(faults, to.bytes);
}

void Buffer::write(std::span<const std::byte> bytes, std::int64_t offset) const {
  BufferState& state = Access::state("write", *this);
  const StorageRange target = state.range("write", {offset, std::ssize(bytes)});
  detail::check_not_forked();
  if (dispatcher_for(state).tape() != nullptr) {
    fail(
        ErrorCode::InvalidArgument,
        "write: the host cannot write a buffer while a function is being recorded, because a replay does not "
        "call the function again; write it before each replay");
  }
  if (bytes.empty()) return;
  state.begin_write("write");
  dispatcher_for(state).write(*target.storage, offset, bytes);
  state.end_write(nullptr, target.bytes);
}

void Buffer::read(std::span<std::byte> bytes, std::int64_t offset) const {
  BufferState& state = Access::state("read", *this);
  const StorageRange source = state.range("read", {offset, std::ssize(bytes)});
  detail::check_not_recording("read");
  raise_faults(state.begin_read("read"));
  if (!bytes.empty()) state.runtime().download(*source.storage, offset, bytes);
}

Event Buffer::read_async(std::span<std::byte> bytes, std::int64_t offset) const {
  BufferState& state = Access::state("read_async", *this);
  const StorageRange source = state.range("read_async", {offset, std::ssize(bytes)});
  detail::check_not_recording("read_async");
  return start_download(state.runtime(), source, bytes, state.begin_read("read_async"));
}

Event eval_into(Tensor tensor, const Buffer& buffer, std::int64_t offset) {
  constexpr const char* kName = "eval_into";
  BufferState& state = Access::state(kName, buffer);
  detail::Runtime& runtime = state.runtime();
  const detail::Value& value = Access::value(kName, tensor);
  if (value.runtime != &runtime) {
    fail(ErrorCode::InvalidArgument, kName,
         ": the tensor and the buffer are on different devices; move the tensor with to_device");
  }
  const std::int64_t element = detail::info(value.dtype).bytes;
  const StorageRange target = state.range(kName, {offset, value.size * element});
  if (offset % element != 0) {
    fail(ErrorCode::InvalidArgument, kName, ": the offset ", offset, " is not a multiple of the ", element,
         " bytes of a ", value.dtype);
  }
  const detail::SharedFaults faults = faults_of(kName, value);
  if (target.bytes == 0) return event_for(runtime, nullptr, faults);
  const Dispatcher* dispatcher = &store_into(kName, std::move(tensor), state, target);
  state.end_write(faults, target.bytes);
  if (dispatcher->tape() != nullptr) return {};
  return start_written(*dispatcher, faults);
}

}  // namespace vkfuse
