#include "backends/vulkan/memory_pool.hpp"

#include <algorithm>

#include "backends/vulkan/layer.hpp"
#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

constexpr std::int64_t kFirstBlock = std::int64_t{4} << 20;
constexpr std::int64_t kLargestSharedBlock = std::int64_t{256} << 20;
constexpr int kMaxAttempts = 8;

std::int64_t tensor_heap_size(const LogicalDevice& device) {
  const VkPhysicalDeviceMemoryProperties& memory = device.physical.memory;
  const std::uint32_t type = choose_memory_type(memory, ~0U, MemoryUse::Tensors).value_or(0);
  const VkDeviceSize size = memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size;
  return static_cast<std::int64_t>(std::min<VkDeviceSize>(size, kNoBudget));
}

}  // namespace

MemoryPool::MemoryPool(LogicalDevice& device, Queues& queues, std::int64_t budget, std::int64_t reserved)
    : device_(device),
      queues_(queues),
      budget_(budget),
      reserved_(reserved),
      capacity_(std::min(budget, tensor_heap_size(device))),
      largest_shared_block_(std::min(kLargestSharedBlock, round_down(capacity_ / 8, kAlignment))),
      all_mapped_(device.capabilities().map_tensors &&
                  choose_memory_type(device.physical.memory, ~0U, MemoryUse::MappedTensors)) {}

Range& MemoryPool::allocate(std::int64_t bytes) {
  const std::int64_t size = round_up(bytes, kAlignment);
  std::unique_lock lock(mutex_);
  Range* range = take_or_grow(size);
  // Other threads may free more while we wait, so go on until a wait has covered all that was queued.
  for (int attempt = 0; range == nullptr; ++attempt) {
    lock.unlock();
    const Serials finished = queues_.wait_all();
    lock.lock();
    range = take_at_any_cost(size, finished);
    if (range == nullptr && (queues_.last() == finished || attempt == kMaxAttempts)) fail_allocation(bytes);
  }
  return hand_out(*range, bytes);
}

Range* MemoryPool::allocate_mapped(std::int64_t bytes) {
  const std::int64_t size = round_up(bytes, kAlignment);
  const std::scoped_lock lock(mutex_);
  Range* range = all_mapped_ ? take_or_grow(size) : arenas_[kHost].ranges.take(size);
  if (range == nullptr && !all_mapped_) {
    trim(kHost, queues_.finished(), size);
    range = grow(kHost, std::max(size, std::min(kFirstBlock, largest_shared_block_)), size);
  }
  return range != nullptr ? &hand_out(*range, bytes) : nullptr;
}

Range& MemoryPool::hand_out(Range& range, std::int64_t bytes) {
  range.bytes = bytes;
  range.kind = Storage::Kind::Tensor;
  used_ += range.size;
  if (Layer::installed != nullptr)
    Layer::installed->allocated(device_, range.region(), queues_.first().last());
  return range;
}

void MemoryPool::free(Range& range) noexcept {
  // If it was exported, the application may be using it until the semaphore that we last waited for.
  range.last_use.set(later_of(range.last_use.get(), queues_.gate()));
  const std::scoped_lock lock(mutex_);
  used_ -= range.size;
  arenas_[range.block->arena].ranges.give_back(range);
}

void MemoryPool::shrink() {
  const Serials finished = queues_.submitted();
  queues_.wait(finished);
  const std::scoped_lock lock(mutex_);
  trim_all(finished);
}

std::int64_t MemoryPool::footprint() const {
  const std::scoped_lock lock(mutex_);
  return held();
}

std::int64_t MemoryPool::held() const {
  std::int64_t bytes = reserved_ + queues_.footprint();
  for (const Arena& arena : arenas_) bytes += arena.footprint;
  return bytes;
}

bool MemoryPool::owns(VkBuffer buffer) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(arenas_, [&](const Arena& arena) {
    return std::ranges::any_of(arena.blocks,
                               [&](const Buffer& block) { return block.handle.get() == buffer; });
  });
}

Range* MemoryPool::take_or_grow(std::int64_t size) {
  if (is_huge(size)) {
    // A hole of over a quarter of all memory is kept for a buffer that needs most of it.
    if (Range* range = arenas_[kHuge].ranges.take(size, std::max(size + (size / 4), capacity_ / 4)))
      return range;
    trim(kHuge, queues_.finished(), size);  // the new block can do all that smaller ones did
    return grow(kHuge, size, size);
  }
  if (Range* range = arenas_[kShared].ranges.take(size)) return range;
  const std::int64_t doubling = std::max(kFirstBlock, round_down(arenas_[kShared].footprint, kFirstBlock));
  return grow(kShared, std::max(size, std::min(doubling, largest_shared_block_)), size);
}

Range* MemoryPool::take_at_any_cost(std::int64_t size, const Serials& finished) {
  trim_all(finished);
  if (Range* range = take_or_grow(size)) return range;
  if (Range* range = arenas_[kShared].ranges.take(size)) return range;
  if (Range* range = arenas_[kHuge].ranges.take(size)) return range;
  if (is_huge(size)) return nullptr;
  // Not just `size`: that would take one of the driver's few allocations for every small tensor.
  for (std::int64_t block = std::min(room(), largest_shared_block_); block > size; block /= 2) {
    if (Range* range = grow(kShared, round_down(block, kAlignment), size)) return range;
  }
  return grow(kShared, size, size);
}

Range* MemoryPool::grow(std::size_t index, std::int64_t block_size, std::int64_t size) {
  if (block_size > room()) return nullptr;
  std::list<Buffer> fresh;
  try {
    const MemoryUse fastest = all_mapped_ ? MemoryUse::MappedTensors : MemoryUse::Tensors;
    fresh.push_back(make_buffer(device_, block_size, index == kHost ? MemoryUse::HostTensors : fastest));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::OutOfMemory) throw;
    log(LogLevel::Debug, error.what());
    return nullptr;
  }
  Buffer& block = fresh.front();
  if (block.footprint > budget_ - held()) return nullptr;
  block.arena = index;
  Arena& arena = arenas_[index];
  arena.ranges.add_block(block);
  arena.footprint += block.footprint;
  arena.blocks.splice(arena.blocks.end(), fresh);
  return arena.ranges.take(size);
}

void MemoryPool::trim_all(const Serials& finished) {
  for (const std::size_t arena : {kShared, kHuge, kHost}) trim(arena, finished);
}

void MemoryPool::trim(std::size_t index, const Serials& finished, std::int64_t largest_block) {
  Arena& arena = arenas_[index];
  arena.blocks.remove_if([&](const Buffer& block) {
    if (block.size > largest_block || !arena.ranges.remove_block(block, finished)) return false;
    arena.footprint -= block.footprint;
    return true;
  });
}

void MemoryPool::fail_allocation(std::int64_t bytes) const {
  const std::string state =
      cat("out of memory: cannot allocate ", describe_bytes(bytes), " on ", device_.physical.info.name,
          ", where ", describe_bytes(used_), " is in use and ", describe_bytes(held()), " is held");
  if (round_up(bytes, kAlignment) <= room()) fail(ErrorCode::OutOfMemory, state, "; drop some tensors");
  fail(ErrorCode::OutOfMemory, state, " of a memory budget of ", describe_bytes(budget_),
       "; drop some tensors, or raise memory_budget (VKFUSE_MEMORY_BUDGET)");
}

}  // namespace vkfuse::detail::vulkan
