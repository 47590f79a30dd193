#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/backend.hpp"

namespace vkfuse::detail {

/// The lifetime of a device's storages, and the account of their bytes.
class Memory {
 public:
  Memory(Backend& backend, std::int64_t budget) : backend_(&backend), budget_(budget) {}

  /// A storage with one reference. Throws `ErrorCode::OutOfMemory` past the budget.
  Storage* allocate(std::int64_t bytes);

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
  std::atomic<std::int64_t> live_bytes_ = 0;
  std::atomic<std::int64_t> peak_bytes_ = 0;
  std::atomic<std::uint64_t> allocations_ = 0;
  std::atomic<std::uint64_t> allocated_bytes_ = 0;
};

}  // namespace vkfuse::detail
