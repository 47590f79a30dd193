#include "backends/vulkan/queues.hpp"

#include <algorithm>

namespace vkfuse::detail::vulkan {
namespace {

bool is_borrowed(const Storage* storage) {
  return storage != nullptr && static_cast<const Range*>(storage)->block->borrowed;
}

// The commands that the steps conflict with. Missing buffers are for `CommandList` to report.
Serials conflicts(std::span<const CompiledStep> steps, std::span<Storage* const> buffers) {
  Serials earlier{};
  for (const CompiledStep& step : steps) {
    for (const Binding& binding : step.bindings) {
      const auto buffer = static_cast<std::size_t>(binding.buffer);
      if (buffer >= buffers.size() || buffers[buffer] == nullptr) continue;
      const Range& range = *static_cast<const Range*>(buffers[buffer])->whole;
      earlier = later_of(earlier, (binding.written ? range.last_use : range.last_write).get());
    }
  }
  return earlier;
}

}  // namespace

Queues::Queues(LogicalDevice& device) : device_(device) { open(0); }

void Queues::open(std::size_t index) {
  const std::scoped_lock lock(opening_);
  if (is_open(index)) return;
  owned_[index] = std::make_unique<Queue>(device_, index);
  open_[index] = owned_[index].get();
}

template <class Action>
void Queues::for_each(Action action) const {
  for (std::size_t index = 0; index < kMaxQueues; ++index) {
    if (Queue* const queue = open_[index]) action(*queue, index);
  }
}

void Queues::raise(std::atomic<Serial>& mark, Serial serial) {
  Serial known = mark;
  while (known < serial && !mark.compare_exchange_weak(known, serial)) {
  }
}

void Queues::follow(std::size_t index, const Serials& earlier) {
  for_each([&](Queue& other, std::size_t at) {
    if (at != index) owned_[index]->follow(other, earlier[at]);
  });
}

void Queues::dispatch(std::size_t index, std::span<const CompiledStep> steps,
                      std::span<Storage* const> buffers, std::span<const ScalarBits> scalars) {
  const bool moved = index != 0 && (!is_open(index) || std::ranges::any_of(buffers, is_borrowed));
  if (moved) index = 0;
  const bool alone =
      std::none_of(open_.begin() + 1, open_.end(), [](const auto& queue) { return queue.load() != nullptr; });
  if (!alone) follow(index, later_of(conflicts(steps, buffers), gate()));
  const Serial last = owned_[index]->add([&](CommandList& list) { list.dispatch(steps, buffers, scalars); });
  if (moved) raise(last_shared_, last);
}

void Queues::add_signal(const Milestone& milestone) {
  follow(0, last());
  first().add([&](CommandList& list) { list.synchronize(Command::Kind::Signal, milestone); });
}

Serials Queues::last() const {
  Serials point{};
  for_each([&](const Queue& queue, std::size_t index) { point[index] = queue.last(); });
  return point;
}

Serials Queues::last_for(std::size_t index) const {
  Serials point = {last_shared_};
  if (is_open(index)) point[index] = owned_[index]->last();
  return point;
}

Serials Queues::submitted() const {
  Serials point{};
  for_each([&](const Queue& queue, std::size_t index) { point[index] = queue.submitted(); });
  return point;
}

Serials Queues::finished() {
  Serials point{};
  for_each([&](Queue& queue, std::size_t index) { point[index] = queue.finished(); });
  return point;
}

bool Queues::has_finished(const Serials& point) {
  bool all = true;
  for_each([&](Queue& queue, std::size_t index) { all = all && queue.has_finished(point[index]); });
  return all;
}

void Queues::submit(const Serials& through) {
  for_each([&](Queue& queue, std::size_t index) { queue.submit(through[index]); });
}

bool Queues::wait(const Serials& through, Clock::time_point deadline) {
  submit(through);
  bool all = true;
  for_each([&](Queue& queue, std::size_t index) { all = all && queue.wait(through[index], deadline); });
  return all;
}

Serials Queues::wait_all() {
  const Serials through = last();
  wait(through);
  return through;
}

void Queues::settle() noexcept {
  for_each([](Queue& queue, std::size_t /*index*/) { queue.settle(); });
}

std::int64_t Queues::footprint() const {
  std::int64_t bytes = 0;
  for_each([&](const Queue& queue, std::size_t /*index*/) { bytes += queue.footprint(); });
  return bytes;
}

void Queues::collect_times() {
  for_each([](Queue& queue, std::size_t /*index*/) { queue.collect_times(); });
}

void Queues::report(Stats& stats) const {
  stats.dispatches = stats.barriers = stats.submits = 0;
  for_each([&](const Queue& queue, std::size_t /*index*/) { queue.report(stats); });
}

}  // namespace vkfuse::detail::vulkan
