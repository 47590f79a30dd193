#include <thread>

#include "tests/support/checks.hpp"
#include "vkfuse/testing.hpp"

namespace vkfuse::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("an asynchronous read delivers the values of its moment") {
  const Device device = GENERATE(test_device(), reference_device());
  std::vector<float> values(3);
  const Event read = read_async(flip(ramp({3}, device) + 1), std::as_writable_bytes(std::span(values)));
  while (!read.ready()) std::this_thread::yield();
  CHECK(values == std::vector<float>{3, 2, 1});

  const Buffer buffer = Buffer::allocate(12, {.device = device});
  buffer.fill(5.0F);
  const Event earlier = buffer.read_async(std::as_writable_bytes(std::span(values)));
  buffer.clear();
  CHECK(earlier.wait_for(60s));
  CHECK(values == std::vector<float>{5, 5, 5});
  CHECK_FAILS(read_async(ramp({4}, device), std::as_writable_bytes(std::span(values))), InvalidArgument,
              "16 bytes, not 12");
}

TEST_CASE("an event raises what reading its tensors would") {
  const Tensor x = ramp({3}, test_device());
  const Event good = eval_async({x + 1});
  const Event bad = eval_async({take(x, asarray({5}, test_device()))});
  good.wait();
  CHECK(good.ready());
  CHECK(Event().ready());
  CHECK_FAILS(bad.wait(), OutOfRange, "index 5");
  CHECK_FAILS(bad.ready(), OutOfRange, "index 5");
}

TEST_CASE("the operations of an explicit stream fuse although its task moves between threads") {
  const Stream stream(test_device());
  Tensor x = ramp({4}, test_device());
  const testing::Counter counter(test_device());
  for (int step = 0; step < 3; ++step) {
    std::thread([&] {
      const StreamScope scope(stream);
      x = x * 2;
    }).join();
  }
  stream.synchronize();
  CHECK(counter.stats().kernels == 1);
  CHECK_THAT(x, Matches(float32, {4}, {0, 8, 16, 24}));
}

TEST_CASE("tensors pass among explicit streams in order") {
  const std::vector<Stream> streams = {Stream(test_device()), Stream(test_device()), Stream(test_device())};
  Tensor x = ramp({1000}, test_device());
  for (std::size_t step = 0; step < 30; ++step) {
    const StreamScope scope(streams[step % streams.size()]);
    x = flip(x) + 1;
  }
  CHECK_THAT(x, Matches(ramp({1000}, test_device()) + 30));
}

TEST_CASE("a warm-up compiles everything and runs nothing") {
  const Device device = Device::open({.cache_dir = ""});
  const Sequence::Function function = [](std::span<const Tensor> x) {
    return std::vector{nn::softmax(matmul(x[0], x[0])), sum(x[0], {0})};
  };
  const Tensor x = ramp({8, 8}, device);
  std::vector<Tensor> results;
  if (GENERATE(true, false)) {
    warm_up(function, {x});
    CHECK(device.stats().live_bytes == 256);
    results = function({&x, 1});
  } else {
    results = function({&x, 1});
    warm_up(results);
  }
  const Stats warm = device.stats();
  CHECK(warm.compiles > 1);
  CHECK(warm.kernels == 0);
  eval(results);
  CHECK(device.stats().compiles == warm.compiles);
  CHECK(device.stats().plan_misses == warm.plan_misses);
  CHECK(device.stats().kernels > 1);
}

}  // namespace
}  // namespace vkfuse::test
