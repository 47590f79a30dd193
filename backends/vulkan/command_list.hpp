#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "backends/vulkan/backend.hpp"
#include "backends/vulkan/hazard_tracker.hpp"
#include "backends/vulkan/pipeline_cache.hpp"
#include "backends/vulkan/range_allocator.hpp"

namespace vkfuse::detail::vulkan {

/// A step whose source has given way to its pipeline.
struct CompiledStep : Step {
  std::shared_ptr<const Pipeline> pipeline;
};

/// A value of a timeline semaphore.
struct Milestone {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  std::uint64_t value = 0;

  friend bool operator==(const Milestone&, const Milestone&) = default;
};

/// One piece of work for a queue. Its arguments follow those of the command before it.
struct Command {
  enum class Kind : std::uint8_t {
    Dispatch,
    Copy,
    Fill,
    Wait,    ///< For another of our queues, which gets there by itself. Starts a submission.
    Gate,    ///< A `Wait` that only the application can end.
    Signal,  ///< Ends a submission.
  };

  Kind kind = Kind::Dispatch;
  std::shared_ptr<const Pipeline> pipeline{};
  std::size_t regions = 0;  ///< Its descriptors, the source and target of a copy, or the target of a fill.
  std::size_t words = 0;    ///< Its parameters, or what it fills with.
  std::uint32_t groups = 0;
  std::array<std::uint32_t, 2> groups_yz = {1, 1};
  std::int64_t work = 0;
  std::int64_t bytes_moved = 0;
  Milestone milestone{};
  bool barrier_before = false;

  [[nodiscard]] bool waits() const { return kind == Kind::Wait || kind == Kind::Gate; }
};

/// Consecutive commands with their arguments.
struct CommandSpan {
  std::span<const Command> commands;
  std::span<const VkDescriptorBufferInfo> regions;
  std::span<const std::uint32_t> words;
};

/// The most that one submission takes, although it always takes one command.
struct BatchLimits {
  std::size_t commands = 0;
  std::int64_t work = 0;
  std::int64_t parameter_bytes = 0;  ///< Of those that go in a buffer.
};

/// The commands that are queued but not yet submitted, as plain data. They stay here until the driver has
/// accepted them, so a failure anywhere in encoding or submitting neither loses a command nor repeats one.
/// Makes no Vulkan call and takes no lock. Its vectors keep their capacity, so a loop allocates nothing.
class CommandList {
 public:
  /// `queue` is its entry in the ranges' marks.
  CommandList(std::size_t queue, std::int64_t binding_alignment)
      : queue_(queue), binding_alignment_(binding_alignment) {}

  /// Appends all the steps or, if it throws, none.
  void dispatch(std::span<const CompiledStep> steps, std::span<Storage* const> buffers,
                std::span<const ScalarBits> scalars);
  /// A kernel that reads all the `regions` and writes the last.
  void dispatch(std::shared_ptr<const Pipeline> pipeline, std::span<const Region> regions,
                std::span<const std::uint32_t> words, std::uint32_t groups);
  void copy(const Region& source, const Region& target);
  void fill(const Region& target, std::uint32_t word);
  /// A wait or a signal. One that is still here from a call that failed later on is not repeated.
  void synchronize(Command::Kind kind, const Milestone& milestone);

  /// The oldest commands, up to command `through`, that fit in one submission.
  [[nodiscard]] CommandSpan front(const BatchLimits& limits, Serial through) const;
  /// Removes what `front` gave.
  void pop(const CommandSpan& submitted) noexcept;

  /// Says that commands up to `serial` have finished. If that is all of them, the next needs no barrier.
  void note_finished(Serial serial) noexcept;

  [[nodiscard]] bool fills(const BatchLimits& limits) const {
    return commands_.size() >= limits.commands || work_ >= limits.work;
  }
  /// The newest command.
  [[nodiscard]] Serial last() const { return last_; }
  [[nodiscard]] std::uint64_t dispatches() const { return dispatches_; }
  [[nodiscard]] std::uint64_t barriers() const { return barriers_; }

 private:
  void append(const CompiledStep& step, std::int64_t dispatch, std::span<Storage* const> buffers,
              std::span<const ScalarBits> scalars);
  void append(Command command, std::span<const Access> accesses);
  [[nodiscard]] Region widen(const Region& region) const;
  Access touch(const Region& region, bool written);

  std::size_t queue_;
  std::int64_t binding_alignment_;
  std::vector<Command> commands_;
  std::vector<VkDescriptorBufferInfo> regions_;
  std::vector<std::uint32_t> words_;
  std::int64_t work_ = 0;

  HazardTracker hazards_;
  std::vector<Access> accesses_;  // scratch
  Serial last_ = 0;
  std::uint64_t dispatches_ = 0;
  std::uint64_t barriers_ = 0;
};

/// What `words` parameters take up in a uniform buffer.
constexpr std::int64_t parameter_footprint(std::size_t words) {
  return round_up(static_cast<std::int64_t>(words * sizeof(std::uint32_t)), kAlignment);
}

}  // namespace vkfuse::detail::vulkan
