#include "runtime/memory.hpp"

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

Storage* Memory::allocate(std::int64_t bytes) {
  const std::int64_t live = live_bytes_.fetch_add(bytes, std::memory_order_relaxed) + bytes;
  Storage* storage = nullptr;
  try {
    if (live > budget_) {
      fail(ErrorCode::OutOfMemory, "out of memory: ", describe_bytes(bytes), " more do not fit beside ",
           describe_bytes(live - bytes), " in a budget of ", describe_bytes(budget_),
           "; drop tensors, or raise memory_budget (VKFUSE_MEMORY_BUDGET)");
    }
    storage = backend_->allocate(bytes);
  } catch (...) {
    live_bytes_.fetch_sub(bytes, std::memory_order_relaxed);
    throw;
  }
  storage->bytes = bytes;
  storage->references.store(1, std::memory_order_relaxed);

  allocations_.fetch_add(1, std::memory_order_relaxed);
  allocated_bytes_.fetch_add(static_cast<std::uint64_t>(bytes), std::memory_order_relaxed);
  std::int64_t peak = peak_bytes_.load(std::memory_order_relaxed);
  while (peak < live && !peak_bytes_.compare_exchange_weak(peak, live, std::memory_order_relaxed)) {
  }
  return storage;
}

void Memory::free(Storage* storage) noexcept {
  live_bytes_.fetch_sub(storage->bytes, std::memory_order_relaxed);
  backend_->free(storage);
}

void Memory::report(Stats& stats) const {
  stats.live_bytes = static_cast<std::uint64_t>(live_bytes_.load(std::memory_order_relaxed));
  stats.peak_bytes = static_cast<std::uint64_t>(peak_bytes_.load(std::memory_order_relaxed));
  stats.buffer_allocations = allocations_.load(std::memory_order_relaxed);
  stats.allocated_bytes = allocated_bytes_.load(std::memory_order_relaxed);
}

}  // namespace vkfuse::detail
