#pragma once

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

/// A dispatch or a copy. Its arguments follow those of the command before it.
struct Command {
  std::shared_ptr<const Pipeline> pipeline{};  ///< Null for a copy.
  std::size_t regions = 0;                     ///< Its descriptors, or the source and target of a copy.
  std::size_t words = 0;                       ///< Its parameters.
  std::uint32_t groups = 0;
  std::int64_t work = 0;
  bool barrier_before = false;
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
  /// Appends all the steps or, if it throws, none.
  void dispatch(std::span<const CompiledStep> steps, std::span<Storage* const> buffers,
                std::span<const ScalarBits> scalars);
  void copy(const Region& source, const Region& target);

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
