#include "backends/vulkan/memory_pool.hpp"

#include <algorithm>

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

MemoryPool::MemoryPool(LogicalDevice& device, Queue& queue, std::int64_t budget, std::int64_t reserved)
    : device_(device),
      queue_(queue),
      budget_(budget),
      reserved_(reserved),
      capacity_(std::min(budget, tensor_heap_size(device))),
      largest_shared_block_(std::min(kLargestSharedBlock, round_down(capacity_ / 8, kAlignment))) {}

Range& MemoryPool::allocate(std::int64_t bytes) {
  const std::int64_t size = round_up(bytes, kAlignment);
  std::unique_lock lock(mutex_);
  Range* range = take_or_grow(size);
  // Other threads may free more while we wait, so go on until a wait has covered all that was queued.
  for (int attempt = 0; range == nullptr; ++attempt) {
    lock.unlock();
    const Serial finished = queue_.wait_all();
    lock.lock();
    range = take_at_any_cost(size, finished);
    if (range == nullptr && (queue_.last() == finished || attempt == kMaxAttempts)) fail_allocation(bytes);
  }
  range->bytes = bytes;
  used_ += range->size;
  return *range;
}

void MemoryPool::free(Range& range) noexcept {
  const std::scoped_lock lock(mutex_);
  used_ -= range.size;
  (range.block->dedicated ? huge_ : shared_).ranges.give_back(range);
}

void MemoryPool::shrink() {
  const Serial finished = queue_.submitted();
  queue_.wait(finished);
  const std::scoped_lock lock(mutex_);
  trim(shared_, finished);
  trim(huge_, finished);
}

Range* MemoryPool::take_or_grow(std::int64_t size) {
  if (is_huge(size)) {
    // A hole of over a quarter of all memory is kept for a buffer that needs most of it.
    if (Range* range = huge_.ranges.take(size, std::max(size + (size / 4), capacity_ / 4))) return range;
    trim(huge_, queue_.finished(), size);  // the new block can do all that smaller ones did
    return grow(huge_, size, size);
  }
  if (Range* range = shared_.ranges.take(size)) return range;
  const std::int64_t doubling = std::max(kFirstBlock, round_down(shared_.footprint, kFirstBlock));
  return grow(shared_, std::max(size, std::min(doubling, largest_shared_block_)), size);
}

Range* MemoryPool::take_at_any_cost(std::int64_t size, Serial finished) {
  trim(shared_, finished);
  trim(huge_, finished);
  if (Range* range = take_or_grow(size)) return range;
  if (Range* range = shared_.ranges.take(size)) return range;
  if (Range* range = huge_.ranges.take(size)) return range;
  if (is_huge(size)) return nullptr;
  // Not just `size`: that would take one of the driver's few allocations for every small tensor.
  for (std::int64_t block = std::min(room(), largest_shared_block_); block > size; block /= 2) {
    if (Range* range = grow(shared_, round_down(block, kAlignment), size)) return range;
  }
  return grow(shared_, size, size);
}

Range* MemoryPool::grow(Arena& arena, std::int64_t block_size, std::int64_t size) {
  if (block_size > room()) return nullptr;
  std::list<Buffer> fresh;
  try {
    const bool mapped = device_.capabilities().map_tensors;
    fresh.push_back(make_buffer(device_, block_size, mapped ? MemoryUse::MappedTensors : MemoryUse::Tensors));
  } catch (const Error& error) {
    if (error.code() != ErrorCode::OutOfMemory) throw;
    log(LogLevel::Debug, error.what());
    return nullptr;
  }
  Buffer& block = fresh.front();
  if (block.footprint > budget_ - held()) return nullptr;
  block.dedicated = &arena == &huge_;
  arena.ranges.add_block(block);
  arena.footprint += block.footprint;
  arena.blocks.splice(arena.blocks.end(), fresh);
  return arena.ranges.take(size);
}

void MemoryPool::trim(Arena& arena, Serial finished, std::int64_t largest_block) {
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
