#include "backends/vulkan/queue.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <limits>
#include <thread>

#include "ir/diagnostics.hpp"
#include "runtime/waiting.hpp"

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

Queue::Queue(LogicalDevice& device, std::size_t index)
    : device_(device),
      index_(index),
      limits_{.commands = kCommandsInBatch,
              .work = device.capabilities().limits.max_work,
              .parameter_bytes = kMaxParameterBytes},
      parameters_(make_buffer(device, kParameterBufferBytes, MemoryUse::Upload)),
      timeline_(make_timeline(device)),
      pending_(index, device.capabilities().binding_alignment) {
  for (std::int64_t offset = 0; offset < parameters_.size; offset += kMaxParameterBytes) {
    batches_.emplace_back(device, kCommandsInBatch, Region{&parameters_, offset, kMaxParameterBytes});
  }
}

Serial Queue::add_gate(const Milestone& milestone) {
  return add([&](CommandList& list) {
    list.synchronize(Command::Kind::Gate, milestone);
    last_gate_ = list.last();
  });
}

void Queue::follow(Queue& other, Serial through) {
  if (other.has_finished(through)) return;
  // Two of our queues may be one in the driver, where a wait must not get ahead of its signal.
  other.submit(through);
  Lock lock(other.mutex_);
  const Milestone milestone = {other.timeline_.get(), other.signalled_with(through)};
  lock.unlock();
  add([&](CommandList& list) {
    if (followed_[other.index_] >= through) return;
    const bool gated = other.is_gated();
    list.synchronize(gated ? Command::Kind::Gate : Command::Kind::Wait, milestone);
    if (gated) last_gate_ = list.last();
    followed_[other.index_] = milestone.value;
  });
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
    Batch& batch = batches_.front();
    if (const Serial busy_until = batch.last; has_finished(busy_until)) {
      submit_batch(batch, through);
      batches_.splice(batches_.end(), batches_, batches_.begin());
    } else if (batch.gated) {  // this very thread may be the one to open the gate
      batches_.emplace_front(device_, kCommandsInBatch, Region{.size = kMaxParameterBytes});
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
  const Command& first = span.commands.front();
  const Command& final = span.commands.back();
  const std::array signalled = {timeline_.get(), final.milestone.semaphore};
  const std::array signalled_values = {last, final.milestone.value};
  const VkPipelineStageFlags waiting_stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

  auto values = structure<VkTimelineSemaphoreSubmitInfo>(VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  auto info = structure<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  chain(info, values);
  // A wait also holds back all later submissions, and a signal comes after all earlier ones.
  info.waitSemaphoreCount = values.waitSemaphoreValueCount = first.waits() ? 1 : 0;
  info.pWaitSemaphores = &first.milestone.semaphore;
  info.pWaitDstStageMask = &waiting_stages;
  values.pWaitSemaphoreValues = &first.milestone.value;
  info.commandBufferCount = 1;
  info.pCommandBuffers = &commands;
  info.signalSemaphoreCount = values.signalSemaphoreValueCount = final.kind == Command::Kind::Signal ? 2 : 1;
  info.pSignalSemaphores = signalled.data();
  values.pSignalSemaphoreValues = signalled_values.data();

  // Only a lack of memory guarantees that nothing ran. After any other failure a retry might run work twice.
  const VkResult result = device_.submit(device_.queues[index_], info);
  const bool known = result == VK_SUCCESS || result == VK_ERROR_OUT_OF_HOST_MEMORY ||
                     result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
  device_.check(known ? result : VK_ERROR_DEVICE_LOST, "vkQueueSubmit");

  batch.stopwatch.note_submitted();
  batch.gated = first.kind == Command::Kind::Gate;
  batch.last = last;
  pending_.pop(span);
  submitted_ = last;
  ++submits_;
  ExitGuard::keep_ahead();
}

bool Queue::wait(Serial through, Clock::time_point deadline) {
  submit(through);
  Lock lock(mutex_);
  if (through > finished_) {
    const Serial signalled = signalled_with(through);
    lock.unlock();
    if (!await(signalled, deadline)) return false;
    lock.lock();
  }
  pending_.note_finished(through);
  return true;
}

// The very value that a submitted command's batch signals: older validation layers hang on any other.
Serial Queue::signalled_with(Serial through) const {
  Serial signalled = submitted_;
  for (const Batch& batch : batches_) {
    if (batch.last >= through) signalled = std::min(signalled, batch.last);
  }
  return signalled;
}

bool Queue::await(Serial serial, Clock::time_point deadline) {
  VkResult result = VK_TIMEOUT;
  do {
    const std::optional<std::chrono::nanoseconds> slice = next_wait();
    result = wait_on_timeline(serial, slice ? std::min(deadline, Clock::now() + *slice) : deadline);
  } while (result == VK_TIMEOUT && Clock::now() < deadline);
  if (result == VK_TIMEOUT) return false;
  device_.check(result, "vkWaitSemaphores");
  // A wait on a lost device may report success, so ask a second way before anyone trusts the results.
  if (finished() < serial) device_.check(VK_ERROR_DEVICE_LOST, "vkWaitSemaphores");
  device_.check_not_lost();
  return true;
}

VkResult Queue::wait_on_timeline(Serial serial, Clock::time_point deadline) const noexcept {
  VkSemaphore timeline = timeline_.get();
  auto info = structure<VkSemaphoreWaitInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO);
  info.semaphoreCount = 1;
  info.pSemaphores = &timeline;
  info.pValues = &serial;
  while (true) {
    std::uint64_t timeout = kForever;
    if (deadline != kNoDeadline) {
      timeout = std::max<std::int64_t>(std::chrono::nanoseconds(deadline - Clock::now()).count(), 0);
    }
    const VkResult result = device_.vk.vkWaitSemaphores(device_.handle, &info, timeout);
    if (result != VK_TIMEOUT || Clock::now() >= deadline) return result;
  }
}

void Queue::settle() noexcept {
  if (const DriverPass pass(std::nothrow); pass.granted()) wait_for_submitted(kNoDeadline);
}

// An application that exits may never open its gate.
void Queue::settle_at_exit() const noexcept {
  wait_for_submitted(is_gated() ? Clock::now() + kLongestWork : kNoDeadline);
}

// A wait may itself run out of memory. If it goes on doing so, the work has had time to finish anyway.
void Queue::wait_for_submitted(Clock::time_point deadline) const noexcept {
  if (finished_ >= submitted_) return;
  const auto last_try = Clock::now() + kLongestWork;
  while (is_out_of_memory(wait_on_timeline(submitted_, deadline)) && Clock::now() < last_try) {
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

void Queue::collect_times() {
  const std::scoped_lock lock(mutex_);
  for (Batch& batch : batches_) {
    if (has_finished(batch.last)) batch.stopwatch.collect();
  }
}

void Queue::report(Stats& stats) const {
  const std::scoped_lock lock(mutex_);
  stats.dispatches += pending_.dispatches();
  stats.barriers += pending_.barriers();
  stats.submits += submits_;
}

}  // namespace vkfuse::detail::vulkan
