#include "backends/vulkan/stopwatch.hpp"

#include <utility>

namespace vkfuse::detail::vulkan {
namespace {

// A timestamp at this stage waits for all earlier commands, so the kernels that a GPU would overlap are timed
// apart.
constexpr VkPipelineStageFlagBits kAfterAll = VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT;

std::uint32_t valid_bits(const LogicalDevice& device) {
  return device.physical.families[device.physical.queue_family].timestampValidBits;
}

}  // namespace

bool Stopwatch::begin(VkCommandBuffer commands) {
  collect();
  timeline_ = device_.timeline.get();
  if (timeline_ == nullptr || valid_bits(device_) == 0) return false;
  if (pool_.get() == VK_NULL_HANDLE) {
    auto info = structure<VkQueryPoolCreateInfo>(VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO);
    info.queryType = VK_QUERY_TYPE_TIMESTAMP;
    info.queryCount = capacity_;
    pool_ = device_.create(device_.vk.vkCreateQueryPool, device_.vk.vkDestroyQueryPool, info,
                           "vkCreateQueryPool");
  }
  device_.vk.vkCmdResetQueryPool(commands, pool_.get(), 0, capacity_);
  begun_ = Timeline::now();
  return true;
}

void Stopwatch::start(VkCommandBuffer commands, const Command& command) {
  device_.vk.vkCmdWriteTimestamp(commands, kAfterAll, pool_.get(),
                                 static_cast<std::uint32_t>(2 * events_.size()));
  if (command.kind == Command::Kind::Dispatch) {
    events_.push_back({.label = command.pipeline->label, .bytes_moved = command.bytes_moved});
  } else {
    events_.push_back(
        {.label = command.kind == Command::Kind::Copy ? "copy" : "fill", .bytes_moved = command.work});
  }
}

void Stopwatch::stop(VkCommandBuffer commands) {
  device_.vk.vkCmdWriteTimestamp(commands, kAfterAll, pool_.get(),
                                 static_cast<std::uint32_t>(2 * events_.size()) - 1);
}

void Stopwatch::collect() {
  if (!submitted_) {
    events_.clear();
    return;
  }
  std::vector<std::uint64_t> ticks(2 * events_.size());
  device_.check(device_.vk.vkGetQueryPoolResults(
                    device_.handle, pool_.get(), 0, static_cast<std::uint32_t>(ticks.size()),
                    ticks.size() * sizeof(ticks[0]), ticks.data(), sizeof(ticks[0]),
                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                "vkGetQueryPoolResults");
  // Only now, so that a call that fails can be repeated.
  submitted_ = false;
  std::vector<ProfileEvent> events = std::exchange(events_, {});
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - valid_bits(device_));
  const double period = device_.physical.seconds_per_tick;
  for (std::size_t k = 0; k < events.size(); ++k) {
    events[k].start = period * static_cast<double>(ticks[2 * k]);
    events[k].duration = period * static_cast<double>((ticks[(2 * k) + 1] - ticks[2 * k]) & mask);
    timeline_->add_device(std::move(events[k]), begun_);
  }
  timeline_ = nullptr;
}

}  // namespace vkfuse::detail::vulkan
