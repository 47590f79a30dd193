#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include "runtime/backend.hpp"

namespace vkfuse::detail {

class StorageRef;

/// The lifetime of a device's storages, and the account of their bytes.
class Memory {
 public:
  Memory(Backend& backend, std::int64_t budget) : backend_(&backend), budget_(budget) {}

  /// A storage with one reference. Throws `ErrorCode::OutOfMemory` past the budget.
  Storage* allocate(std::int64_t bytes, bool host_visible = false);
  /// `allocate`, for a `Buffer`.
  StorageRef allocate_buffer(std::int64_t bytes, bool host_visible);
  /// Takes over a storage that the backend made of memory that is accounted for elsewhere.
  StorageRef borrow(Storage* storage, std::int64_t bytes) noexcept;
  /// A storage with one reference and no memory.
  static std::unique_ptr<Storage> placeholder(std::int64_t bytes);

  static Storage* retain(Storage* storage) noexcept {
    storage->references.fetch_add(1, std::memory_order_relaxed);
    return storage;
  }
  void release(Storage* storage) noexcept {
    if (storage != nullptr && storage->references.fetch_sub(1, std::memory_order_acq_rel) == 1) free(storage);
  }
  /// Whether the caller's reference is the only one. Nobody can then make another.
  static bool is_unique(const Storage& storage) noexcept {
    return storage.references.load(std::memory_order_acquire) == 1;
  }

  [[nodiscard]] std::int64_t budget() const { return budget_; }
  void report(Stats& stats) const;

 private:
  void free(Storage* storage) noexcept;

  Backend* backend_;
  std::int64_t budget_;
  // Every thread writes these, so they share a cache line with each other and with nothing else.
  alignas(64) std::atomic<std::int64_t> live_bytes_ = 0;
  std::atomic<std::int64_t> peak_bytes_ = 0;
  std::atomic<std::uint64_t> allocations_ = 0;
  std::atomic<std::uint64_t> allocated_bytes_ = 0;
};

/// Owns one reference to a storage, or none.
class StorageRef {
 public:
  StorageRef() = default;
  StorageRef(Memory& memory, Storage* storage) noexcept : memory_(&memory), storage_(storage) {}
  StorageRef(StorageRef&& other) noexcept
      : memory_(other.memory_), storage_(std::exchange(other.storage_, nullptr)) {}
  StorageRef& operator=(StorageRef&& other) noexcept {
    StorageRef taken(std::move(other));
    std::swap(memory_, taken.memory_);
    std::swap(storage_, taken.storage_);
    return *this;
  }
  ~StorageRef() {
    if (storage_ != nullptr) memory_->release(storage_);
  }

  [[nodiscard]] Storage* get() const { return storage_; }

 private:
  Memory* memory_ = nullptr;
  Storage* storage_ = nullptr;
};

}  // namespace vkfuse::detail
