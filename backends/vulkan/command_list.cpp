#include "backends/vulkan/command_list.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

template <class Item>
void reserve_more(std::vector<Item>& items, std::size_t count) {
  const std::size_t needed = items.size() + count;
  if (needed > items.capacity()) items.reserve(2 * needed);
}

template <class Item>
void erase_front(std::vector<Item>& items, std::size_t count) noexcept {
  items.erase(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(count));
}

VkDescriptorBufferInfo descriptor(const Region& region) {
  return {region.buffer->handle.get(), static_cast<VkDeviceSize>(region.offset),
          static_cast<VkDeviceSize>(region.size)};
}

// Two of the application's buffers may share memory without our knowing, so all of them count as one byte.
constexpr std::uint64_t kBorrowedByte = ~std::uint64_t{0} - 1;

constexpr std::size_t at(int index) { return static_cast<std::size_t>(index); }

void check_arguments(const Step& step, std::span<Storage* const> buffers,
                     std::span<const ScalarBits> scalars) {
  for (const Binding& binding : step.bindings) {
    ensure(at(binding.buffer) < buffers.size() && buffers[at(binding.buffer)] != nullptr,
           "every binding has a buffer");
    ensure(buffers[at(binding.buffer)]->bytes >= binding.bytes, "a buffer is as large as its kernel assumes");
  }
  for (const Shader::Patch& patch : step.shader.scalars) {
    ensure(at(patch.source) < scalars.size(), "every scalar has a value");
  }
}

}  // namespace

void CommandList::dispatch(std::span<const CompiledStep> steps, std::span<Storage* const> buffers,
                           std::span<const ScalarBits> scalars) {
  std::size_t dispatches = 0;
  std::size_t regions = 0;
  std::size_t words = 0;
  for (const CompiledStep& step : steps) {
    check_arguments(step, buffers, scalars);
    const auto count = static_cast<std::size_t>(step.shader.dispatches);
    dispatches += count;
    regions += count * step.shader.descriptors.size();
    words += count * step.shader.parameters.size();
    accesses_.reserve(step.bindings.size());
  }
  reserve_more(commands_, dispatches);
  reserve_more(regions_, regions);
  reserve_more(words_, words);

  // Nothing below can fail.
  for (const CompiledStep& step : steps) {
    for (std::int64_t dispatch = 0; dispatch < step.shader.dispatches; ++dispatch)
      append(step, dispatch, buffers, scalars);
  }
  dispatches_ += dispatches;
}

void CommandList::dispatch(std::shared_ptr<const Pipeline> pipeline, std::span<const Region> regions,
                           std::span<const std::uint32_t> words, std::uint32_t groups) {
  reserve_more(commands_, 1);
  reserve_more(regions_, regions.size());
  reserve_more(words_, words.size());
  accesses_.reserve(regions.size());
  accesses_.clear();
  for (const Region& region : regions) {
    regions_.push_back(descriptor(widen(region)));
    accesses_.push_back(touch(widen(region), &region == &regions.back()));
  }
  words_.insert(words_.end(), words.begin(), words.end());
  append({.pipeline = std::move(pipeline),
          .regions = regions.size(),
          .words = words.size(),
          .groups = groups,
          .work = regions.back().size},
         accesses_);
}

void CommandList::copy(const Region& source, const Region& target) {
  reserve_more(commands_, 1);
  reserve_more(regions_, 2);
  regions_.push_back(descriptor(source));
  regions_.push_back(descriptor(target));
  // A byte over the bus takes about as long as an addition.
  append({.kind = Command::Kind::Copy, .regions = 2, .work = source.size},
         std::array{touch(source, false), touch(target, true)});
}

void CommandList::fill(const Region& target, std::uint32_t word) {
  reserve_more(commands_, 1);
  reserve_more(regions_, 1);
  words_.push_back(word);
  regions_.push_back(descriptor(target));
  append({.kind = Command::Kind::Fill, .regions = 1, .words = 1, .work = target.size},
         std::array{touch(target, true)});
}

void CommandList::synchronize(Command::Kind kind, const Milestone& milestone) {
  const auto same = [&](const Command& command) {
    return command.kind == kind && command.milestone == milestone;
  };
  if (std::ranges::any_of(commands_, same)) return;
  reserve_more(commands_, 1);
  append({.kind = kind, .milestone = milestone}, {});
}

// To what a descriptor can cover.
Region CommandList::widen(const Region& region) const {
  const std::int64_t begin = round_down(region.offset, binding_alignment_);
  return {region.buffer, begin, round_up(region.offset + region.size, kWordBytes) - begin, region.range};
}

// Notes that the next command uses `region`.
Access CommandList::touch(const Region& region, bool written) {
  if (region.range != nullptr) {
    region.range->last_use.set(queue_, last_ + 1);
    if (written) region.range->last_write.set(queue_, last_ + 1);
  }
  if (region.buffer->borrowed) return {.begin = kBorrowedByte, .end = kBorrowedByte + 1, .written = written};
  const std::uint64_t begin = region.buffer->origin + static_cast<std::uint64_t>(region.offset);
  return {.begin = begin, .end = begin + static_cast<std::uint64_t>(region.size), .written = written};
}

void CommandList::append(const CompiledStep& step, std::int64_t dispatch, std::span<Storage* const> buffers,
                         std::span<const ScalarBits> scalars) {
  const Shader& shader = step.shader;
  const auto range_of = [&](const Binding& binding) -> Range& {
    return static_cast<Range&>(*buffers[at(binding.buffer)]);
  };
  for (const int number : shader.descriptors) {
    // A replay may bring more memory than the plan asked for, and more than a descriptor can cover.
    const Binding& binding = step.bindings[at(number)];
    Range& range = range_of(binding);
    regions_.push_back(descriptor(widen(range.part(0, std::min(binding.bytes, range.size)))));
  }
  for (std::size_t k = 0; k < shader.ranges.size(); ++k) {
    VkDeviceSize& range = regions_[regions_.size() - shader.ranges.size() + k].range;
    range = std::min(range, static_cast<VkDeviceSize>(shader.ranges[k]));
  }

  words_.insert(words_.end(), shader.parameters.begin(), shader.parameters.end());
  const std::span words = std::span(words_).last(shader.parameters.size());
  for (const Shader::Patch& patch : shader.scalars) {
    words[at(patch.word)] = static_cast<std::uint32_t>(scalars[at(patch.source)] >> (patch.high ? 32U : 0U));
  }
  for (const Shader::Patch& patch : shader.addresses) {
    const Range& range = range_of(step.bindings[at(patch.source)]);
    const VkDeviceAddress address = range.block->address + static_cast<VkDeviceAddress>(range.offset);
    words[at(patch.word)] = static_cast<std::uint32_t>(address);
    words[at(patch.word) + 1] = static_cast<std::uint32_t>(address >> 32U);
  }
  for (const Shader::Patch& patch : shader.bounds) {
    const Range& range = range_of(step.bindings[at(patch.source)]);
    const bool described = std::ranges::count(shader.descriptors, patch.source) > 0;
    const std::int64_t lead = described ? range.offset % binding_alignment_ : 0;
    words[at(patch.word)] = static_cast<std::uint32_t>(lead / kWordBytes);
    words[at(patch.word) + 1] = static_cast<std::uint32_t>((range.size / kWordBytes) - 1);
  }

  const std::int64_t first = shader.groups * dispatch / shader.dispatches;
  const std::int64_t groups = (shader.groups * (dispatch + 1) / shader.dispatches) - first;
  if (dispatch != 0) words[at(shader.first_group)] = static_cast<std::uint32_t>(first);

  accesses_.clear();
  for (const Binding& binding : step.bindings) {
    accesses_.push_back(touch(range_of(binding).whole->region(), binding.written));
  }
  append({.pipeline = step.pipeline,
          .regions = shader.descriptors.size(),
          .words = words.size(),
          .groups = static_cast<std::uint32_t>(groups),
          .groups_yz = shader.groups_yz,
          .work = step.work / shader.dispatches,
          .bytes_moved = step.bytes_moved / shader.dispatches},
         accesses_);
}

void CommandList::append(Command command, std::span<const Access> accesses) {
  command.barrier_before = hazards_.needs_barrier(accesses);
  if (command.barrier_before) ++barriers_;
  work_ += command.work;
  ++last_;
  commands_.push_back(std::move(command));
}

CommandSpan CommandList::front(const BatchLimits& limits, Serial through) const {
  const std::size_t most = std::min<std::size_t>(limits.commands, commands_.size() - (last_ - through));
  std::size_t count = 0;
  std::size_t regions = 0;
  std::size_t words = 0;
  std::int64_t work = 0;
  std::int64_t parameter_bytes = 0;
  for (; count < most; ++count) {
    const Command& command = commands_[count];
    work += command.work;
    if (command.pipeline && command.pipeline->parameters_in_buffer) {
      parameter_bytes += parameter_footprint(command.words);
    }
    const bool full = work > limits.work || parameter_bytes > limits.parameter_bytes;
    if (count > 0 && (full || command.waits() || commands_[count - 1].kind == Command::Kind::Signal)) break;
    regions += command.regions;
    words += command.words;
  }
  return {std::span(commands_).first(count), std::span(regions_).first(regions),
          std::span(words_).first(words)};
}

void CommandList::pop(const CommandSpan& submitted) noexcept {
  for (const Command& command : submitted.commands) work_ -= command.work;
  erase_front(commands_, submitted.commands.size());
  erase_front(regions_, submitted.regions.size());
  erase_front(words_, submitted.words.size());
}

void CommandList::note_finished(Serial serial) noexcept {
  if (serial == last_) hazards_.forget();
}

}  // namespace vkfuse::detail::vulkan
