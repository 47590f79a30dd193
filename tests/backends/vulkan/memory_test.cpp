#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <vector>

#include "backends/vulkan/range_allocator.hpp"
#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/catch.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

using Catch::Matchers::ContainsSubstring;

Buffer block_of(std::int64_t size, std::uint64_t number = 0) {
  return {.size = size, .origin = number << 32U};
}

TEST_CASE("ranges take the smallest hole and freed neighbours join", "[host][vulkan]") {
  const Buffer block = block_of(1000);
  RangeAllocator ranges;
  ranges.add_block(block);
  Range* a = ranges.take(300);
  Range* b = ranges.take(100);
  Range* c = ranges.take(200);
  Range* d = ranges.take(400);
  CHECK(d->offset == 600);
  CHECK(ranges.take(1) == nullptr);

  a->last_use.set(1, 7);
  ranges.give_back(*a);
  ranges.give_back(*c);
  CHECK(ranges.take(301) == nullptr);
  CHECK(ranges.take(150, 199) == nullptr);
  c = ranges.take(150);
  CHECK(c->offset == 400);
  CHECK(c->last_use.get() == Serials{});

  ranges.give_back(*c);
  ranges.give_back(*b);
  a = ranges.take(600);
  REQUIRE(a != nullptr);
  CHECK(a->offset == 0);
  CHECK(a->last_use.get() == Serials{0, 7});

  ranges.give_back(*a);
  CHECK_FALSE(ranges.remove_block(block, {0, 7}));
  ranges.give_back(*d);
  CHECK_FALSE(ranges.remove_block(block, {7, 6}));
  CHECK(ranges.remove_block(block, {0, 7}));
  CHECK(ranges.take(1) == nullptr);
}

TEST_CASE("random ranges never overlap nor forget their last use", "[host][vulkan]") {
  constexpr std::int64_t kSize = 256;
  const std::array blocks = {block_of(kSize, 0), block_of(kSize, 1)};
  RangeAllocator ranges;
  for (const Buffer& block : blocks) ranges.add_block(block);
  struct Byte {
    bool taken = false;
    Serial last_use = 0;
  };
  std::vector<Byte> model(2 * kSize);
  const auto bytes_of = [&](const Range& range) {
    return std::span(model).subspan(((range.block - blocks.data()) * kSize) + range.offset, range.size);
  };

  std::mt19937 random(1);
  std::vector<Range*> live;
  for (Serial now = 1; now < 4000; ++now) {
    if (Range* range = random() % 2 == 0 ? ranges.take(1 + static_cast<int>(random() % 40)) : nullptr) {
      REQUIRE(range->offset + range->size <= kSize);
      REQUIRE(std::ranges::all_of(
          bytes_of(*range), [&](Byte b) { return !b.taken && b.last_use <= range->last_use.get()[0]; }));
      range->last_use.set(0, now);
      std::ranges::fill(bytes_of(*range), Byte{true, now});
      live.push_back(range);
    } else if (!live.empty()) {
      std::swap(live[random() % live.size()], live.back());
      for (Byte& byte : bytes_of(*live.back())) byte.taken = false;
      ranges.give_back(*live.back());
      live.pop_back();
    }
  }
  for (Range* range : live) ranges.give_back(*range);
  for (const Buffer& block : blocks) CHECK(ranges.remove_block(block, {4000}));
}

TEST_CASE("each use gets the right memory type on each kind of GPU", "[host][vulkan]") {
  constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  constexpr VkMemoryPropertyFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  constexpr VkMemoryPropertyFlags kHost = kVisible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  constexpr VkMemoryPropertyFlags kCached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  // The types for tensors, mapped tensors, uploads and readbacks; -1 for none.
  const auto choices = [](std::initializer_list<VkMemoryPropertyFlags> types, std::uint32_t allowed = ~0U) {
    VkPhysicalDeviceMemoryProperties memory{};
    for (const VkMemoryPropertyFlags flags : types)
      memory.memoryTypes[memory.memoryTypeCount++].propertyFlags = flags;
    std::vector<int> chosen;
    using enum MemoryUse;
    for (const MemoryUse use : {Tensors, MappedTensors, Upload, Readback}) {
      chosen.push_back(static_cast<int>(choose_memory_type(memory, allowed, use).value_or(~0U)));
    }
    return chosen;
  };
  // Discrete, with a window on its own memory.
  CHECK(choices({0, kLocal, kLocal | kHost, kHost, kHost | kCached}) == std::vector{1, -1, 3, 4});
  // One memory for everything.
  CHECK(choices({kLocal, kLocal | kHost | kCached}) == std::vector{0, 1, 1, 1});
  // Coherent or cached, but not both.
  CHECK(choices({kLocal | kHost, kLocal | kVisible | kCached}) == std::vector{0, 1, 0, 1});
  // Types that need a feature, or that the buffer cannot have.
  CHECK(choices({kLocal | VK_MEMORY_PROPERTY_PROTECTED_BIT, kLocal, kLocal, kHost}, 0b1101) ==
        std::vector{2, -1, 3, 3});
}

TEST_CASE("a loop takes no new memory and keeps to the same ranges", "[vulkan]") {
  const Rig rig({.emulate = EVERY_EMULATION});
  const Held x = rig.upload(ramp(1000));
  std::set<std::int64_t> offsets;
  const std::uint64_t allocations = rig.stats().device_allocations;
  for (std::uint32_t i = 0; i < 300; ++i) {
    const Held y = rig.allocate(4000);
    const Held z = rig.allocate(4000);
    rig.add(x, y, i);
    rig.add(y, z, 1);
    offsets.insert(static_cast<Range&>(*z).offset);
    if (i % 100 == 99) CHECK(rig.read(z) == ramp(1000, i + 1));
  }
  CHECK(offsets.size() == 1);
  CHECK(rig.stats().device_allocations == allocations);
}

TEST_CASE("many small buffers share a few blocks", "[vulkan]") {
  const Rig rig;
  const std::uint64_t before = rig.stats().device_allocations;
  std::vector<Held> buffers(10000);
  for (Held& buffer : buffers) buffer = rig.allocate(3000);
  CHECK(rig.stats().device_allocations - before == 4);  // 4, 4, 8 and 16 MiB
  CHECK(
      std::ranges::all_of(buffers, [](const Held& b) { return static_cast<Range&>(*b).offset % 256 == 0; }));
}

TEST_CASE("a loop over huge buffers of several sizes settles", "[vulkan]") {
  const Rig rig({.memory_budget = 256 * kMiB});
  const auto pass = [&] {
    for (const std::int64_t size : {20, 30, 45, 60}) static_cast<void>(rig.allocate(size * kMiB));
    return rig.stats().device_allocations;
  };
  const std::uint64_t warm = pass();
  CHECK(pass() == warm);
}

TEST_CASE("uploading and dropping keeps memory flat", "[vulkan]") {
  const Rig rig({.memory_budget = 16 * kMiB, .emulate = EVERY_EMULATION});
  const Words words = ramp(kMiB / 4);
  static_cast<void>(rig.upload(words));
  const std::uint64_t allocations = rig.stats().device_allocations;
  for (int i = 0; i < 100; ++i) static_cast<void>(rig.upload(words));
  CHECK(rig.stats().device_allocations == allocations);
  CHECK((rig.read(rig.upload(words)) == words));
}

TEST_CASE("a full budget gives one error and leaves the device usable", "[vulkan]") {
  const Rig rig({.memory_budget = 8 * kMiB, .emulate = EVERY_EMULATION});
  const Held kept = rig.upload(ramp(64));
  std::vector<Held> filler;
  CHECK(failure_of([&] {
          while (filler.size() < 128) filler.push_back(rig.allocate(64 * kKiB));
        }) == ErrorCode::OutOfMemory);
  CHECK(filler.size() >= 112);
  CHECK_THROWS_WITH(rig.allocate(kMiB),
                    ContainsSubstring("budget of 8.0 MiB") && ContainsSubstring("VKFUSE_MEMORY_BUDGET"));
  CHECK(rig.read(kept) == ramp(64));

  // The emptied blocks make way for a larger one, although queued work still uses them.
  rig.run(*rig.prepare({add_step(64)}), kept, filler.back(), 1);
  filler.clear();
  const Held large = rig.allocate(6 * kMiB);
  rig.add(kept, kept, 1);
  CHECK(rig.read(kept) == ramp(64, 1));
}

TEST_CASE("a small buffer does not pin the block of a huge one", "[vulkan]") {
  const Rig rig({.memory_budget = 32 * kMiB});
  static_cast<void>(rig.allocate(20 * kMiB));
  const Held tiny = rig.allocate(16);
  const Held medium = rig.allocate(3 * kMiB);
  CHECK(rig.allocate(22 * kMiB)->bytes == 22 * kMiB);
}

TEST_CASE("when the driver is short of memory the pool asks for less", "[vulkan]") {
  const Rig rig;
  const Intercept<&DeviceFunctions::vkAllocateMemory> scarce(
      rig, [](auto real, VkDevice device, const VkMemoryAllocateInfo* info, auto... rest) {
        return info->allocationSize > kMiB ? VK_ERROR_OUT_OF_DEVICE_MEMORY : real(device, info, rest...);
      });
  CHECK_THROWS_WITH(rig.allocate(2 * kMiB), ContainsSubstring("out of memory: cannot allocate 2.0 MiB"));
  CHECK(rig.read(rig.upload(ramp(64))) == ramp(64));
}

TEST_CASE("the last buffer of a block is followed by readable slack", "[vulkan]") {
  const Rig rig;
  VkDeviceSize created = 0;
  const Intercept<&DeviceFunctions::vkCreateBuffer> watch(
      rig, [&](auto real, VkDevice device, const VkBufferCreateInfo* info, auto... rest) {
        created = info->size;
        return real(device, info, rest...);
      });
  const Held whole_block = rig.allocate(4 * kMiB);
  CHECK(created == static_cast<VkDeviceSize>(4 * kMiB + rig.backend->limits().readable_slack));
  CHECK(rig.backend->limits().readable_slack == (rig.backend->limits().device_addresses ? 256 : 0));
}

TEST_CASE("the driver is not asked for more than its largest allocation", "[vulkan]") {
  const Rig rig;
  auto v11 =
      structure<VkPhysicalDeviceVulkan11Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
  auto properties = structure<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  chain(properties, v11);
  shared_instance().vk.vkGetPhysicalDeviceProperties2(rig.device->physical.handle, &properties);
  const Intercept<&DeviceFunctions::vkAllocateMemory> watch(
      rig, [&](auto, VkDevice, const VkMemoryAllocateInfo* info, auto...) {
        CHECK(info->allocationSize <= v11.maxMemoryAllocationSize);
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
      });
  CHECK(failure_of([&] { rig.backend->allocate(rig.backend->limits().max_tensor_bytes); }) ==
        ErrorCode::OutOfMemory);
}

TEST_CASE("impossible budgets and sizes are refused", "[vulkan]") {
  CHECK_THROWS_WITH(Rig({.memory_budget = 1000}), ContainsSubstring("give at least 256.0 KiB"));
  const Rig rig({.memory_budget = 256 * kKiB, .emulate = Emulate::Gpu});
  CHECK(rig.read(rig.upload(ramp(16 * kKiB))) == ramp(16 * kKiB));
  CHECK(failure_of([&] { rig.backend->allocate(rig.backend->limits().max_tensor_bytes + 16); }) ==
        ErrorCode::Unsupported);
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
