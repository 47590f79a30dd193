#include <algorithm>
#include <atomic>
#include <barrier>
#include <mutex>
#include <thread>

#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::test {
namespace {

// Catch2's assertions are for the main thread only.
void on_threads(int count, const std::function<void(int)>& work) {
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int number = 0; number < count; ++number) threads.emplace_back(work, number);
}

TEST_CASE("a pending tensor outlives its thread, and is not overwritten by another", "[runtime]") {
  Tensor x = asarray({1.0F, 2.0F}, test_device());
  Tensor doubled;
  on_threads(1, [&](int) { doubled = 2 * x; });
  x += 10;
  CHECK_THAT(x, Matches(float32, {2}, {11, 12}));
  CHECK_THAT(doubled, Matches(float32, {2}, {2, 4}));
}

TEST_CASE("each thread records into its own stream, and all share the plans", "[host][runtime]") {
  const Device device = null_device();
  const Tensor x = ramp({8}, device);
  const Tensor mine = exp(x);
  Tensor theirs;
  on_threads(1, [&](int) { theirs = exp(x); });
  eval({mine});
  CHECK(device.stats().kernels == 1);

  const Tensor both = mine + theirs;  // needs the other stream's result
  CHECK(device.stats().kernels == 2);
  CHECK(device.stats().plan_hits == 1);

  on_threads(1, [&](int) { theirs = log(x); });
  device.synchronize();
  CHECK(device.stats().kernels == 4);
}

TEST_CASE("threads that come and go reuse streams", "[host][runtime]") {
  const Device device = null_device();
  for (int round = 0; round < 50; ++round) on_threads(2, [&](int) { eval({exp(ramp({8}, device))}); });
  int streams = 0;
  detail::Access::runtime(device).streams().for_each([&](detail::Stream&) { ++streams; });
  CHECK(streams <= 2);
}

TEST_CASE("threads that need each other's results do not deadlock", "[runtime]") {
  const Tensor start = asarray({1, 1}, test_device());
  std::array<std::array<Tensor, 2>, 2> turns = {{{start, start}, {}}};
  std::barrier meeting(2);
  on_threads(2, [&](int me) {
    for (int turn = 0; turn < 200; ++turn) {
      turns.at(1 - (turn % 2)).at(me) = turns.at(turn % 2).at(1 - me) + 1;
      meeting.arrive_and_wait();
    }
  });
  CHECK_THAT(turns[0][0] + turns[0][1], Matches(int32, {2}, {402, 402}));
}

TEST_CASE("a handle can be replaced while others read its old value", "[runtime]") {
  const Device device = test_device();
  std::mutex mutex;
  Tensor shared = asarray(std::vector<std::int32_t>(16, 0), device);
  std::atomic<int> readers = 8;
  std::atomic<int> torn = 0;
  on_threads(9, [&](int number) {
    while (number == 8 && readers > 0) {
      const std::scoped_lock lock(mutex);
      shared += 1;
      eval({shared});
    }
    for (int round = 0; number < 8 && round < 40; ++round) {
      std::unique_lock lock(mutex);
      const Tensor copy = shared;  // NOLINT(performance-unnecessary-copy-initialization): it changes
      lock.unlock();
      const std::vector<std::int32_t> before = copy.to_vector<std::int32_t>();
      if (std::ranges::count((copy + 1).to_vector<std::int32_t>(), before[0] + 1) != 16) ++torn;
    }
    if (number < 8) --readers;
  });
  CHECK(torn == 0);
}

TEST_CASE("tensors may be made and dropped while a thread ends", "[host][runtime]") {
  struct Farewell {
    Tensor x;
    Tensor* result = nullptr;
    ~Farewell() { *result = x + 1; }
  };
  Tensor result;
  on_threads(1, [&](int) {
    static thread_local Farewell farewell;
    farewell.result = &result;
    farewell.x = asarray({1, 2}, Device::open({.name = "reference"})) * 2;
  });
  CHECK_THAT(result, Matches(int32, {2}, {3, 5}));
}

}  // namespace
}  // namespace vkfuse::test
