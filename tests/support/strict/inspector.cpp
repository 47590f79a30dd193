#include "tests/support/strict/inspector.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "ir/text.hpp"

namespace vkfuse::test {
namespace {

using detail::cat;

// Vulkan's minimum, which kernels keep to on every device.
constexpr std::int64_t kSharedBytes = 16384;

Extent make_extent(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
  return {buffer, static_cast<std::int64_t>(offset), static_cast<std::int64_t>(offset + size)};
}

}  // namespace

Inspector::Inspector(const detail::vulkan::LogicalDevice& device, Checks checks)
    : capabilities_(device.capabilities()) {
  if (checks == Checks::All) guards_.emplace(device);
}

void Inspector::borrow(const Extent& extent) {
  Buffer& buffer = buffers_[extent.buffer];
  buffer.borrowed = true;
  buffer.size = std::max(buffer.size, extent.end);
}

void Inspector::remove_buffer(VkBuffer buffer) {
  host_touches({.extent = {buffer, 0, buffers_.at(buffer).size}, .write = true});
  storages_.forget(buffer);
  buffers_.erase(buffer);
  std::erase_if(buffer_of_, [&](const auto& entry) { return entry.second == buffer; });
}

void Inspector::add_module(VkShaderModule module, ShaderFacts facts) {
  if (facts.lost_pointer) report_fault("a shader uses a pointer that cannot be followed to its buffer");
  if (facts.invocations > capabilities_.limits.max_group_size || facts.shared_bytes > kSharedBytes) {
    report_fault(cat("limit: a group has ", facts.invocations, " invocations and shares ", facts.shared_bytes,
                     " bytes"));
  }
  exact_ranges_ |= facts.measures_buffer;
  modules_[module] = std::move(facts);
}

void* Inspector::map(VkDeviceMemory memory, void* mapped) {
  Buffer& buffer = buffers_.at(buffer_of_.at(memory));
  buffer.memory = static_cast<std::byte*>(mapped);
  if (capabilities_.trust_coherence) return mapped;
  buffer.cache.assign(buffer.size / 4, kPoison);
  std::memcpy(mapped, buffer.cache.data(), buffer.size);
  return buffer.cache.data();
}

Extent Inspector::extent_of(const VkMappedMemoryRange& range) const {
  return make_extent(buffer_of_.at(range.memory), range.offset, range.size);
}

void Inspector::flush(const VkMappedMemoryRange& range) {
  const Extent extent = extent_of(range);
  host_touches({.extent = extent, .write = true});
  if (guards_) guards_->excuse(extent);
  const Buffer& buffer = buffers_.at(extent.buffer);
  if (!buffer.cache.empty())
    std::memcpy(buffer.memory + range.offset, &buffer.cache[range.offset / 4], range.size);
}

void Inspector::invalidate(const VkMappedMemoryRange& range) {
  Buffer& buffer = buffers_.at(extent_of(range).buffer);
  if (!buffer.cache.empty())
    std::memcpy(&buffer.cache[range.offset / 4], buffer.memory + range.offset, range.size);
}

void Inspector::host_writes(const Extent& extent, std::byte* mapped) {
  auto* const storage = storages_.find(extent.buffer, extent.begin, StorageHistory::kNever);
  // The first write to a storage brings poison for the rest of its last unit.
  const bool partial = storage != nullptr && storage->first_use != StorageHistory::kNever;
  const Extent units = {extent.buffer, extent.begin,
                        partial ? extent.end : detail::round_up(extent.end, detail::vulkan::kAlignment)};
  host_touches({.extent = units, .write = true});
  if (!guards_) return;
  guards_->excuse(units);
  if (storage != nullptr) {
    storage->first_use = 0;
    for (std::int64_t at = extent.end; at < units.end; ++at) {
      mapped[at] = static_cast<std::byte>(kPoison >> (8 * (at % 4)));
    }
  }
}

void Inspector::host_maps(const Extent& extent) {
  host_touches({.extent = extent});
  if (guards_) guards_->excuse(extent);
  if (auto* storage = storages_.find(extent.buffer, extent.begin, StorageHistory::kNever)) {
    storage->first_use = 0;
    storage->mapped = any_mapped_ = true;
  }
}

void Inspector::begin(VkCommandBuffer commands) {
  recorded_.clear();
  sets_.clear();
  set_ = VK_NULL_HANDLE;
  serial_ = submitted_;
  if (guards_) guards_->begin(commands);
}

VkDescriptorBufferInfo Inspector::describe(const VkWriteDescriptorSet& write) {
  VkDescriptorBufferInfo info = *write.pBufferInfo;
  const Extent extent = make_extent(info.buffer, info.offset, info.range);
  if (write.descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) {
    sets_[write.dstSet].uniform = extent;
    return info;
  }
  sets_[write.dstSet].storage[write.dstBinding] = extent;
  const std::int64_t most = capabilities_.limits.max_binding_bytes;
  const std::int64_t bytes = extent.end - extent.begin;
  if (bytes > most) report_fault(cat("limit: a binding has ", bytes, " bytes"));
  const bool widens = !buffers_.at(info.buffer).borrowed && !exact_ranges_;
  // lavapipe drops what is written past a descriptor's range. A GPU need not.
  if (guards_ && widens)
    info.range = std::min({bytes + kGuardBytes, buffers_.at(info.buffer).size - extent.begin, most});
  return info;
}

void Inspector::push(std::size_t offset, std::span<const std::byte> bytes) {
  if (std::cmp_greater(offset + bytes.size(), capabilities_.limits.max_push_constant_bytes)) {
    report_fault(cat("limit: ", offset + bytes.size(), " bytes of push constants"));
  } else {
    std::ranges::copy(bytes, pushed_.data() + offset);
  }
}

std::optional<Extent> Inspector::locate(const BufferUse& use, const Descriptors& descriptors) {
  if (!use.by_address) {
    const auto bound = descriptors.storage.find(use.place);
    return bound == descriptors.storage.end() ? std::nullopt : std::optional(bound->second);
  }
  const std::optional<Extent>& uniform = descriptors.uniform;
  const std::byte* const parameters =
      uniform ? buffers_.at(uniform->buffer).memory + uniform->begin : pushed_.data();
  VkDeviceAddress address = 0;
  std::memcpy(&address, parameters + use.place, sizeof address);
  for (const auto& [handle, buffer] : buffers_) {
    if (buffer.address == 0 || std::cmp_greater_equal(address - buffer.address, buffer.size)) continue;
    const auto offset = static_cast<std::int64_t>(address - buffer.address);
    if (buffer.borrowed) return Extent{handle, offset, buffer.size};
    const auto* storage = storages_.find(handle, offset, serial_);
    if (storage != nullptr) return storage->extent;
  }
  return std::nullopt;
}

void Inspector::poison_if_new(const Extent& extent) {
  StorageHistory::Storage* const storage = storages_.find(extent.buffer, extent.begin, serial_);
  // Equal, if the command is recorded again after a failure.
  if (!guards_ || storage == nullptr || storage->first_use < serial_) return;
  storage->first_use = serial_;
  guards_->poison(storage->extent);
}

std::vector<Extent> Inspector::beside_outputs(std::span<const Touch> touches) {
  std::vector<Extent> sides;
  for (const auto& [output, agent, write] : touches) {
    if (!write || buffers_.at(output.buffer).borrowed) continue;
    const std::int64_t size = buffers_.at(output.buffer).size;
    Extent before = {output.buffer, std::max<std::int64_t>(output.begin - kGuardBytes, 0), output.begin};
    Extent after = {output.buffer, output.end, std::min(output.end + kGuardBytes, size)};
    for (const Touch& other : touches) {
      if (other.write && other.extent.overlaps(before)) before.begin = other.extent.end;
      if (other.write && other.extent.overlaps(after)) after.end = other.extent.begin;
    }
    for (const Extent& side : {before, after}) {
      if (side.begin >= side.end) continue;
      const auto is_mapped = [&](std::int64_t at) {
        const auto* const storage = storages_.find(side.buffer, at, serial_);
        return storage != nullptr && storage->mapped;
      };
      if (!(any_mapped_ && (is_mapped(side.begin) || is_mapped(side.end - 1)))) sides.push_back(side);
    }
  }
  return sides;
}

void Inspector::dispatch(absl::FunctionRef<void()> encode) {
  ++serial_;
  // A set stays bound when the next pipeline needs none, and must not be taken for that one's.
  const Descriptors& descriptors = sets_[std::exchange(set_, VK_NULL_HANDLE)];
  std::vector<Touch> touches;
  if (descriptors.uniform) touches.push_back({*descriptors.uniform, Agent::Dispatch, false});
  for (const BufferUse& use : pipelines_.at(pipeline_).buffers) {
    const std::optional<Extent> extent = locate(use, descriptors);
    if (!extent) {
      report_fault(cat("dispatch ", serial_, " has no storage for its ",
                       use.by_address ? "address at parameter byte " : "binding ", use.place));
      continue;
    }
    poison_if_new(*extent);
    if (use.read) touches.push_back({*extent, Agent::Dispatch, false});
    if (use.written) touches.push_back({*extent, Agent::Dispatch, true});
  }
  if (guards_) {
    guards_->watch(beside_outputs(touches), serial_, encode);
  } else {
    encode();
  }
  recorded_.emplace_back(std::move(touches));
}

void Inspector::copy(VkBuffer source, VkBuffer target, const VkBufferCopy& region) {
  transfer({{make_extent(source, region.srcOffset, region.size), Agent::Copy, false},
            {make_extent(target, region.dstOffset, region.size), Agent::Copy, true}});
}

void Inspector::fill(VkBuffer target, VkDeviceSize offset, VkDeviceSize size) {
  transfer({{make_extent(target, offset, size), Agent::Copy, true}});
}

void Inspector::transfer(std::vector<Touch> touches) {
  ++serial_;
  for (const Touch& touch : touches) poison_if_new(touch.extent);
  recorded_.emplace_back(std::move(touches));
}

// A wait holds back all that is submitted later, too.
void Inspector::awaited(VkSemaphore timeline, VkSemaphore semaphore, Serial value) {
  const auto other = queues_.find(semaphore);
  if (other == queues_.end()) return;  // the application's
  if (value > other->second.submitted)
    report_fault("a wait for another queue is submitted before its signal");
  Serial& known = queues_[timeline].awaited[semaphore];
  known = std::max(known, value);
}

void Inspector::submitted(VkSemaphore timeline, Serial signal) {
  Queue& queue = queues_[timeline];
  for (const auto& item : recorded_) {
    if (const auto* barrier = std::get_if<MemoryBarrier>(&item)) {
      queue.hazards.barrier(*barrier, signal);
      continue;
    }
    const auto& touches = std::get<std::vector<Touch>>(item);
    queue.hazards.command(++queue.submitted, touches);
    for (const auto& [semaphore, other] : queues_) {
      if (semaphore == timeline) continue;
      for (const Touch& touch : touches)
        other.hazards.other_queue(touch, queue.submitted, queue.awaited[semaphore]);
    }
  }
  if (signal != queue.submitted)
    report_fault(cat("a submission ends with command ", queue.submitted, ", but signals ", signal));
  queue.submitted = signal;
  submitted_ = serial_;
  if (guards_) guards_->submitted();
}

void Inspector::reached(VkSemaphore semaphore, Serial value) {
  const auto queue = queues_.find(semaphore);
  if (queue == queues_.end()) return;
  queue->second.hazards.finished(std::min(value, queue->second.submitted));
  if (guards_) guards_->finished(value);
}

void Inspector::host_touches(const Touch& touch) const {
  for (const auto& [timeline, queue] : queues_) queue.hazards.host(touch);
}

}  // namespace vkfuse::test
