#include "backends/vulkan/fences.hpp"

#include <chrono>
#include <utility>

#include "ir/diagnostics.hpp"

namespace vkfuse::detail::vulkan {
namespace {

// Tries again if the driver is short of memory. No trim comes between, since that would wait for later work.
template <class Action>
auto call_driver(Action action) {
  const DriverPass pass;
  try {
    return action();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::OutOfMemory) throw;
    log(LogLevel::Debug, error.what());
  }
  return action();
}

class Work : public Fence {
 public:
  Work(Queues& queues, const Serials& point) : queues_(queues), point_(point) { queues.submit(point); }

  bool wait(std::chrono::nanoseconds timeout) final {
    const Clock::time_point now = Clock::now();
    const Clock::time_point deadline = timeout < kNoDeadline - now ? now + timeout : kNoDeadline;
    return call_driver([&] { return queues_.wait(point_, deadline); });
  }

 private:
  Queues& queues_;
  Serials point_;
};

class Download final : public Work {
 public:
  Download(Queues& queues, const Serials& point, Transfers& transfers, Range& source, std::int64_t offset,
           std::span<std::byte> bytes, PooledRange copy = {})
      : Work(queues, point),
        transfers_(transfers),
        source_(source),
        offset_(offset),
        bytes_(bytes),
        copy_(std::move(copy)) {}

  void deliver() override {
    call_driver([&] { transfers_.download(source_, offset_, bytes_); });
  }

 private:
  Transfers& transfers_;
  Range& source_;
  std::int64_t offset_;
  std::span<std::byte> bytes_;
  PooledRange copy_;  // what `source_` is, unless that is the user's own
};

}  // namespace

std::unique_ptr<Fence> start_work(Queues& queues, const Serials& point) {
  return std::make_unique<Work>(queues, point);
}

// Memory that the host cannot reach is copied to some that it can. Without room for that, the delivery goes
// through the staging buffers.
std::unique_ptr<Fence> start_download(Queues& queues, Transfers& transfers, MemoryPool& pool, Range& source,
                                      std::int64_t offset, std::span<std::byte> bytes) {
  const std::int64_t size = std::ssize(bytes);
  PooledRange copy(nullptr, {&pool});
  if (source.block->mapped == nullptr) copy.reset(pool.allocate_mapped(round_up(size, kStorageGranule)));
  if (copy == nullptr) {
    return std::make_unique<Download>(queues, transfers.readable(source), transfers, source, offset, bytes);
  }
  Range& target = *copy;
  const Serials copied = transfers.copy_out(source.part(offset, size), target.part(0, size));
  return std::make_unique<Download>(queues, copied, transfers, target, 0, bytes, std::move(copy));
}

}  // namespace vkfuse::detail::vulkan
