#include "runtime/memory.hpp"

#include "ir/diagnostics.hpp"

namespace vkfuse::detail {

Storage* Memory::allocate(std::int64_t bytes, bool host_visible) {
  const std::int64_t live = live_bytes_.fetch_add(bytes, std::memory_order_relaxed) + bytes;
  Storage* storage = nullptr;
  try {
    if (live > budget_) {
      fail(ErrorCode::OutOfMemory, "out of memory: ", describe_bytes(bytes), " more do not fit beside ",
           describe_bytes(live - bytes), " in a budget of ", describe_bytes(budget_),
           "; drop tensors, or raise memory_budget (VKFUSE_MEMORY_BUDGET)");
    }
    storage = host_visible ? backend_->allocate_host_visible(bytes) : backend_->allocate(bytes);
  } catch (...) {
    live_bytes_.fetch_sub(bytes, std::memory_order_relaxed);
    throw;
  }
  storage->bytes = bytes;
  storage->kind = Storage::Kind::Tensor;
  storage->references.store(1, std::memory_order_relaxed);

  allocations_.fetch_add(1, std::memory_order_relaxed);
  allocated_bytes_.fetch_add(static_cast<std::uint64_t>(bytes), std::memory_order_relaxed);
  std::int64_t peak = peak_bytes_.load(std::memory_order_relaxed);
  while (peak < live && !peak_bytes_.compare_exchange_weak(peak, live, std::memory_order_relaxed)) {
  }
  return storage;
}

StorageRef Memory::allocate_buffer(std::int64_t bytes, bool host_visible) {
  Storage* storage = allocate(bytes, host_visible);
  storage->kind = Storage::Kind::Buffer;
  return {*this, storage};
}

StorageRef Memory::borrow(Storage* storage, std::int64_t bytes) noexcept {
  storage->bytes = bytes;
  storage->kind = Storage::Kind::Foreign;
  storage->references.store(1, std::memory_order_relaxed);
  return {*this, storage};
}

std::unique_ptr<Storage> Memory::placeholder(std::int64_t bytes) {
  auto storage = std::make_unique<Storage>();
  storage->bytes = bytes;
  storage->kind = Storage::Kind::Placeholder;
  storage->references.store(1, std::memory_order_relaxed);
  return storage;
}

void Memory::free(Storage* storage) noexcept {
  if (storage->kind == Storage::Kind::Placeholder) {
    delete storage;
    return;
  }
  if (storage->kind != Storage::Kind::Foreign)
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
