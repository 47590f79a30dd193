#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "runtime/runtime.hpp"
#include "vkfuse/buffer.hpp"

namespace vkfuse::detail {

/// What a `Buffer` and its views share: the memory, and the rules for who may touch it when. While the
/// calling thread records a function, reads and writes are only noted on the tape, for each replay to make.
class BufferState : public std::enable_shared_from_this<BufferState> {
 public:
  /// Buffers are padded to this, so that a view of any type has its last vector.
  static constexpr std::int64_t kPadding = 2 * kStorageGranule;

  /// `storage` is null if `size` is zero.
  BufferState(Runtime& runtime, StorageRef storage, std::int64_t size)
      : runtime_(runtime.shared_from_this()), storage_(std::move(storage)), size_(size) {}

  [[nodiscard]] Runtime& runtime() const { return *runtime_; }
  [[nodiscard]] Storage* storage() const { return storage_.get(); }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] bool overlaps(const Storage& other) const;

  /// Throws, naming `name`, unless the range is inside the buffer.
  [[nodiscard]] StorageRange range(const char* name, const ByteRange& range) const;

  /// Throws if the host may be writing it. Returns the checks that its contents depend on.
  SharedFaults begin_read(const char* name);
  /// Throws if it is mapped, and drains the operations that read it, but for those of `except`.
  void begin_write(const char* name, const Stream* except = nullptr);
  /// So many `bytes` now depend on `faults`. Earlier checks lapse only if that is all of them.
  void end_write(const SharedFaults& faults, std::int64_t bytes);

  void begin_map(MapMode mode);
  void end_map(MapMode mode) noexcept;

 private:
  [[nodiscard]] Tape* tape() const;
  void drain_readers(const Stream* except) const;

  std::shared_ptr<Runtime> runtime_;  // first, so that it goes last
  StorageRef storage_;
  std::int64_t size_;

  std::mutex mutex_;  // no other lock is taken under it
  SharedFaults faults_;
  int read_mappings_ = 0;
  bool write_mapping_ = false;
};

}  // namespace vkfuse::detail
