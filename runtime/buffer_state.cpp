#include "runtime/buffer_state.hpp"

#include "runtime/process.hpp"
#include "runtime/tape.hpp"

namespace vkfuse::detail {
namespace {

[[noreturn]] void fail_mapped(const char* name) {
  fail(ErrorCode::InvalidArgument, name, ": the buffer is mapped for the host; unmap it first");
}

}  // namespace

bool BufferState::overlaps(const Storage& other) const {
  return storage() != nullptr && runtime_->overlap(*storage(), other);
}

StorageRange BufferState::range(const char* name, const ByteRange& range) const {
  const bool starts_inside = range.offset >= 0 && range.offset <= size_;
  const std::int64_t bytes = range.size.value_or(starts_inside ? size_ - range.offset : 0);
  if (bytes < 0) fail(ErrorCode::InvalidArgument, name, ": the size ", bytes, " is negative");
  if (!starts_inside || bytes > size_ - range.offset) {
    fail(ErrorCode::OutOfRange, name, ": ", bytes, " bytes from offset ", range.offset,
         " are not inside a buffer of ", size_, " bytes");
  }
  return {storage(), range.offset, bytes};
}

Tape* BufferState::tape() const {
  check_not_forked();
  return runtime_->streams().current().dispatcher().tape();
}

SharedFaults BufferState::begin_read(const char* name) {
  if (Tape* recording = tape()) return recording->use(shared_from_this()).faults;
  const std::scoped_lock lock(mutex_);
  if (write_mapping_) fail_mapped(name);
  return faults_;
}

void BufferState::begin_write(const char* name, const Stream* except) {
  if (Tape* recording = tape()) {
    Stream& stream = runtime_->streams().current();
    if (&stream != except && storage() != nullptr) stream.drain_readers(*storage());
    recording->use(shared_from_this()).written = true;
    return;
  }
  {
    const std::scoped_lock lock(mutex_);
    if (write_mapping_ || read_mappings_ > 0) fail_mapped(name);
  }
  drain_readers(except);
}

void BufferState::drain_readers(const Stream* except) const {
  const Storage* memory = storage();
  if (memory == nullptr) return;
  if (memory->kind != Storage::Kind::Foreign && memory->windows.load(std::memory_order_acquire) == 0) return;
  runtime_->retry_when_out_of_memory([&] {
    runtime_->streams().for_each([&](Stream& stream) {
      if (&stream != except && stream.role() != Stream::Role::Recorder) stream.drain_readers(*memory);
    });
  });
}

void BufferState::end_write(const SharedFaults& faults, std::int64_t bytes) {
  const auto after = [&](const SharedFaults& before) {
    return bytes == size_ ? faults : merge(before, faults);
  };
  if (Tape* recording = tape()) {
    SharedFaults& noted = recording->use(shared_from_this()).faults;
    noted = after(noted);
    return;
  }
  // Merging and dropping checks both take streams' locks, so neither is done under ours.
  for (SharedFaults before;;) {
    SharedFaults merged = after(before);
    SharedFaults seen;
    {
      const std::scoped_lock lock(mutex_);
      if (faults_ == before) {
        faults_.swap(merged);
        return;
      }
      seen = faults_;
    }
    before = std::move(seen);
  }
}

void BufferState::begin_map(MapMode mode) {
  drain_readers(nullptr);
  const std::scoped_lock lock(mutex_);
  if (write_mapping_ || (mode == MapMode::ReadWrite && read_mappings_ > 0)) fail_mapped("map");
  if (mode == MapMode::Read) {
    ++read_mappings_;
  } else {
    write_mapping_ = true;
  }
}

void BufferState::end_map(MapMode mode) noexcept {
  const std::scoped_lock lock(mutex_);
  if (mode == MapMode::Read) {
    --read_mappings_;
  } else {
    write_mapping_ = false;
  }
}

}  // namespace vkfuse::detail
