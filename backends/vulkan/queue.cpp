#include "backends/vulkan/queue.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <limits>
#include <thread>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

constexpr std::uint64_t kForever = std::numeric_limits<std::uint64_t>::max();
// Ten times the estimate for all the submissions in flight.
constexpr std::chrono::seconds kLongestWork{8};

Owned<VkSemaphore> make_timeline(LogicalDevice& device) {
  auto type = structure<VkSemaphoreTypeCreateInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  type.semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE;
  auto info = structure<VkSemaphoreCreateInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO);
  chain(info, type);
  return device.create(device.vk.vkCreateSemaphore, device.vk.vkDestroySemaphore, info, "vkCreateSemaphore");
}

}  // namespace

Queue::Queue(LogicalDevice& device)
    : device_(device),
      limits_{.commands = kCommandsInBatch,
              .work = device.capabilities().limits.max_work,
              .parameter_bytes = kMaxParameterBytes},
      parameters_(
          make_buffer(device, kMaxParameterBytes * std::int64_t{kBatchesInFlight}, MemoryUse::Upload)),
      timeline_(make_timeline(device)) {
  batches_.reserve(kBatchesInFlight);
  for (std::int64_t offset = 0; offset < parameters_.size; offset += kMaxParameterBytes) {
    batches_.emplace_back(device, kCommandsInBatch, Region{&parameters_, offset, kMaxParameterBytes});
  }
}

void Queue::dispatch(std::span<const CompiledStep> steps, std::span<Storage* const> buffers,
                     std::span<const ScalarBits> scalars) {
  Lock lock = lock_with_room();
  pending_.dispatch(steps, buffers, scalars);
  submit_if_full(lock);
}

Serial Queue::copy_in(const Region& source, Range& range, std::int64_t offset) {
  Lock lock = lock_with_room();
  pending_.copy(source, {range.block, range.offset + offset, source.size});
  const Serial serial = range.last_use = range.last_write = pending_.last();
  submit_if_full(lock);
  return serial;
}

Serial Queue::copy_out(Range& range, std::int64_t offset, const Region& target) {
  const Lock lock = lock_with_room();
  pending_.copy({range.block, range.offset + offset, target.size}, target);
  return range.last_use = pending_.last();
}

// A full list is left only by a failed submission, or by a thread that is waiting for a free batch.
Queue::Lock Queue::lock_with_room() {
  device_.check_not_lost();
  Lock lock(mutex_);
  if (pending_.fills(limits_)) submit(lock, pending_.last());
  return lock;
}

// The caller's commands are queued, so it must not throw: they would be queued again. They stay in the list,
// and the next call tries again and reports the failure.
void Queue::submit_if_full(Lock& lock) {
  if (!pending_.fills(limits_)) return;
  try {
    submit(lock, pending_.last());
  } catch (const std::exception& error) {
    log(LogLevel::Debug, error.what());
  }
}

void Queue::submit(Serial through) {
  device_.check_not_lost();
  if (through <= submitted_) return;
  Lock lock(mutex_);
  submit(lock, through);
}

void Queue::submit(Lock& lock, Serial through) {
  while (submitted_ < through) {
    device_.check_not_lost();
    Batch& batch = batches_[submits_ % kBatchesInFlight];
    if (const Serial busy_until = batch.last; has_finished(busy_until)) {
      submit_batch(batch, through);
    } else {
      lock.unlock();
      await(busy_until);
      lock.lock();
    }
  }
}

void Queue::submit_batch(Batch& batch, Serial through) {
  const CommandSpan span = pending_.front(limits_, through);
  VkCommandBuffer commands = batch.encode(span);
  const Serial last = submitted_ + span.commands.size();
  VkSemaphore timeline = timeline_.get();

  auto signal = structure<VkTimelineSemaphoreSubmitInfo>(VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  signal.signalSemaphoreValueCount = 1;
  signal.pSignalSemaphoreValues = &last;
  auto info = structure<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  chain(info, signal);
  info.commandBufferCount = 1;
  info.pCommandBuffers = &commands;
  info.signalSemaphoreCount = 1;
  info.pSignalSemaphores = &timeline;

  // Only a lack of memory guarantees that nothing ran. After any other failure a retry might run work twice.
  const VkResult result = device_.vk.vkQueueSubmit(device_.queue, 1, &info, VK_NULL_HANDLE);
  const bool known = result == VK_SUCCESS || result == VK_ERROR_OUT_OF_HOST_MEMORY ||
                     result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  device_.check(known ? result : VK_ERROR_DEVICE_LOST, "vkQueueSubmit");

  pending_.pop(span);
  batch.last = last;
  submitted_ = last;
  ++submits_;
  ExitGuard::keep_ahead();
}

void Queue::wait(Serial through) {
  submit(through);
  Lock lock(mutex_);
  if (through > finished_) {
    // Wait for the very value that its batch signals: older validation layers hang on any other.
    Serial signalled = submitted_;
    for (const Batch& batch : batches_) {
      if (batch.last >= through) signalled = std::min(signalled, batch.last);
    }
    lock.unlock();
    await(signalled);
    lock.lock();
  }
  pending_.note_finished(through);
}

Serial Queue::wait_all() {
  const Serial through = last();
  wait(through);
  return through;
}

void Queue::await(Serial serial) {
  device_.check(wait_on_timeline(serial), "vkWaitSemaphores");
  // A wait on a lost device may report success, so ask a second way before anyone trusts the results.
  if (finished() < serial) device_.check(VK_ERROR_DEVICE_LOST, "vkWaitSemaphores");
  device_.check_not_lost();
}

VkResult Queue::wait_on_timeline(Serial serial) const noexcept {
  VkSemaphore timeline = timeline_.get();
  auto info = structure<VkSemaphoreWaitInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO);
  info.semaphoreCount = 1;
  info.pSemaphores = &timeline;
  info.pValues = &serial;
  VkResult result = VK_TIMEOUT;
  while (result == VK_TIMEOUT) result = device_.vk.vkWaitSemaphores(device_.handle, &info, kForever);
  return result;
}

void Queue::settle() noexcept {
  if (const DriverPass pass(std::nothrow); pass.granted()) wait_for_submitted();
}

// A wait may itself run out of memory. If it goes on doing so, the work has had time to finish anyway.
void Queue::wait_for_submitted() const noexcept {
  if (finished_ >= submitted_) return;
  const auto deadline = std::chrono::steady_clock::now() + kLongestWork;
  while (is_out_of_memory(wait_on_timeline(submitted_)) && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

Serial Queue::finished() {
  Serial value = 0;
  device_.check(device_.vk.vkGetSemaphoreCounterValue(device_.handle, timeline_.get(), &value),
                "vkGetSemaphoreCounterValue");
  // How some drivers release the waiters of a lost device.
  if (value == kForever) device_.check(VK_ERROR_DEVICE_LOST, "vkGetSemaphoreCounterValue");
  Serial known = finished_;
  while (known < value && !finished_.compare_exchange_weak(known, value)) {
  }
  return value;
}

Serial Queue::last() const {
  const std::scoped_lock lock(mutex_);
  return pending_.last();
}

Serial Queue::last_write(const Range& range) const {
  const std::scoped_lock lock(mutex_);
  return range.last_write;
}

void Queue::report(Stats& stats) const {
  const std::scoped_lock lock(mutex_);
  stats.dispatches = pending_.dispatches();
  stats.barriers = pending_.barriers();
  stats.submits = submits_;
}

}  // namespace vkfuse::detail::vulkan
