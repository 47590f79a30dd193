#include <algorithm>
#include <array>
#include <atomic>
#include <random>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/strict/layer.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

TEST_CASE("bytes survive a round trip at any size and offset", "[vulkan]") {
  // This budget makes a chunk 85 KiB, so the larger sizes lap the staging ring.
  const Rig rig({.memory_budget = 8 * kMiB, .emulate = EVERY_EMULATION});
  for (const std::size_t size : {0, 1, 255, 257, 87296, 87297, 174592, 1000003}) {
    CAPTURE(size);
    std::vector<std::byte> bytes(size);
    for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::byte>((i + size) % 251);
    const Held buffer = rig.allocate(std::ssize(bytes));
    rig.backend->upload(*buffer, bytes);
    for (const std::size_t offset : {std::size_t{0}, size / 3, size}) {
      std::vector<std::byte> read(size - offset);
      rig.backend->download(*buffer, static_cast<std::int64_t>(offset), read);
      CHECK(std::ranges::equal(read, std::span(bytes).subspan(offset)));
    }
  }
}

TEST_CASE("mapped memory is transferred without the queue and other memory through it", "[vulkan]") {
  const Emulate emulate = EVERY_EMULATION;
  const Rig rig({.emulate = emulate});
  const Held buffer = rig.upload(ramp(64));
  CHECK(rig.read(buffer) == ramp(64));
  if (emulate != Emulate::None) CHECK_FALSE(is_mapped(buffer));
  if (rig.backend->limits().cpu) CHECK(is_mapped(buffer));
  CHECK(rig.stats().submits == (is_mapped(buffer) ? 0 : 1));
  CHECK(rig.stats().barriers == (is_mapped(buffer) ? 0 : 1));
}

TEST_CASE("memory that is not coherent is flushed and invalidated", "[vulkan]") {
  const Rig rig({.emulate = Emulate::Minimal});
  std::vector<VkDeviceSize> flushed;
  std::vector<VkDeviceSize> invalidated;
  const auto noting = [](std::vector<VkDeviceSize>& sizes) {
    return [&sizes](auto real, VkDevice device, std::uint32_t count, const VkMappedMemoryRange* ranges) {
      sizes.push_back(ranges->size);
      return real(device, count, ranges);
    };
  };
  const Intercept<&DeviceFunctions::vkFlushMappedMemoryRanges> flushes(rig, noting(flushed));
  const Intercept<&DeviceFunctions::vkInvalidateMappedMemoryRanges> invalidations(rig, noting(invalidated));
  const Held buffer = rig.upload(ramp(100));
  rig.run(*rig.prepare({add_step(100, true)}), buffer, buffer, 1);
  CHECK(rig.read(buffer) == ramp(100, 1));
  CHECK(flushed == std::vector<VkDeviceSize>{512, 256});  // the data, then the parameters
  CHECK(invalidated == std::vector<VkDeviceSize>{512});
}

TEST_CASE("an upload into recycled memory does not overtake queued work", "[vulkan]") {
  const Rig rig({.memory_budget = 8 * kMiB, .emulate = EVERY_EMULATION});
  for (const std::int64_t count : {64 * kKiB / 4, 2 * kMiB / 4}) {  // within the staging ring, and over it
    Held x = rig.upload(ramp(count));
    const Held y = rig.allocate(4 * count);
    rig.add(x, y, 1);
    x.reset();
    x = rig.upload(ramp(count, 500));
    CHECK((rig.read(y) == ramp(count, 1)));  // the queued read saw the old bytes

    rig.add(y, x, 7);
    x.reset();
    x = rig.upload(ramp(count, 900));
    rig.backend->wait();
    CHECK((rig.read(x) == ramp(count, 900)));  // the queued write did not land on the new ones
  }
}

TEST_CASE("reading mapped memory runs nothing that was queued after its writer", "[vulkan]") {
  const Rig rig;
  const Held a = rig.upload(ramp(64));
  const Held b = rig.allocate(256);
  const Held c = rig.allocate(256);
  if (!is_mapped(a)) SKIP("this device stages its transfers");
  int encoded = 0;
  const Intercept<&DeviceFunctions::vkCmdDispatch> counter(rig, [&](auto real, auto... arguments) {
    ++encoded;
    real(arguments...);
  });
  rig.add(a, b, 1);
  rig.add(b, c, 1);
  CHECK(rig.read(a) == ramp(64));
  CHECK(encoded == 0);
  CHECK(rig.read(b) == ramp(64, 1));
  CHECK(encoded == 1);
  CHECK(rig.read(c) == ramp(64, 2));
}

TEST_CASE("other threads upload and record and submit while one waits for a download", "[vulkan]") {
  const Rig rig({.emulate = EVERY_EMULATION});
  const Held a = rig.upload(ramp(64));
  rig.add(a, a, 1);
  Held b;
  {
    std::atomic<bool> interrupted = false;
    const Intercept<&DeviceFunctions::vkWaitSemaphores> waits(rig, [&](auto real, auto... arguments) {
      if (!interrupted.exchange(true)) {
        std::thread([&] {
          b = rig.upload(ramp(64, 10));
          rig.add(b, b, 1);
          rig.backend->submit();
        }).join();
      }
      return real(arguments...);
    });
    CHECK(rig.read(a) == ramp(64, 1));
  }
  REQUIRE(b != nullptr);
  CHECK(rig.read(b) == ramp(64, 11));
}

// CPU drivers have one queue, so it serves as several. The hazard checker takes them to be independent.
void share_queue(const Rig& rig, std::size_t count) {
  rig.device->queues = std::vector(count, rig.device->queues[0]);
}

void add_on(int queue, const Rig& rig, const Executable& add, const Held& source, const Held& target) {
  rig.backend->run_on(queue, add, std::array{source.get(), target.get()}, std::array{ScalarBits{1}});
}

TEST_CASE("work on several queues takes effect in the order of the calls", "[vulkan]") {
  const vkfuse::test::ScopedChecks checks(vkfuse::test::Checks::Hazards);
  for (const Emulate emulate : {Emulate::None, Emulate::Minimal}) {
    const Rig rig({.emulate = emulate});
    share_queue(rig, 4);
    const auto add = rig.prepare({add_step(64)});
    std::array<Held, 3> buffers;
    std::array<std::uint32_t, 3> firsts{};
    for (Held& buffer : buffers) buffer = rig.upload(ramp(64));
    std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same program each time
    for (std::uint32_t step = 0; step < 300; ++step) {
      const std::size_t from = random() % buffers.size();
      const std::size_t to = random() % buffers.size();
      const std::size_t kind = random() % 8;
      CAPTURE(emulate, step);
      if (kind < 4) {
        add_on(static_cast<int>(kind), rig, *add, buffers[from], buffers[to]);
        firsts[to] = firsts[from] + 1;
      } else if (kind == 4) {
        buffers[to].reset();
        buffers[to] = rig.upload(ramp(64, firsts[to] = 1000 * step));
      } else if (kind == 5) {
        const Words words = ramp(64, firsts[to] = 1000 * step);
        rig.backend->write(*buffers[to], 0, std::as_bytes(std::span(words)));
      } else if (kind == 6 && from != to) {
        rig.backend->copy({buffers[from].get(), 0, 256}, *buffers[to], 0);
        firsts[to] = firsts[from];
      } else {
        REQUIRE(rig.read(buffers[from]) == ramp(64, firsts[from]));
      }
    }
  }
}

TEST_CASE("the copy of a download that failed does not land on that of the next", "[vulkan]") {
  const vkfuse::test::ScopedChecks checks(vkfuse::test::Checks::Hazards);
  const Rig rig({.emulate = Emulate::Gpu});
  share_queue(rig, 2);
  const Held a = rig.upload(ramp(64));
  const Held b = rig.upload(ramp(64, 500));
  add_on(1, rig, *rig.prepare({add_step(64)}), a, a);
  {
    const Intercept<&DeviceFunctions::vkQueueSubmit> refusal(
        rig, [](auto...) { return VK_ERROR_OUT_OF_HOST_MEMORY; });
    CHECK(failure_of([&] { static_cast<void>(rig.read(a)); }) == ErrorCode::OutOfMemory);
  }
  {
    // Another thread starts the second queue while the host waits for the first.
    bool started = false;
    const Intercept<&DeviceFunctions::vkWaitSemaphores> waits(rig, [&](auto real, auto... arguments) {
      if (!std::exchange(started, true)) rig.backend->wait();
      return real(arguments...);
    });
    CHECK(rig.read(b) == ramp(64, 500));
  }
  CHECK(rig.read(a) == ramp(64, 1));
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
