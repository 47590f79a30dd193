// Laziness is invisible: memory, queues, plans and kernels stay bounded, and failures stay local.

#include <barrier>
#include <thread>

#include "runtime/window.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::test {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;

TEST_CASE("a loop that never reads settles on one plan", "[host][runtime]") {
  const int body = GENERATE(1, 7, 37, 301);
  CAPTURE(body);
  const Device device = null_device();
  const Tensor weights = ramp({8, 16}, device);
  Tensor x = ramp({8, 16}, device);
  const auto run = [&](int operations) {
    for (const std::uint64_t end = device.stats().ops + operations; device.stats().ops < end;) {
      for (int k = 0; k < body; ++k) x = k % 5 == 2 ? tanh(x) : x * weights;
      x = x / sum(x, {1}, {.keepdims = true});
    }
  };
  run(10000);
  const Stats settled = device.stats();
  run(50000);
  CHECK(device.stats().plan_misses == settled.plan_misses);
  CHECK(device.stats().plan_hits >= settled.plan_hits + (50000 / detail::Window::kCapacity));
  CHECK(device.stats().peak_bytes == settled.peak_bytes);
}

TEST_CASE("pending operations do not pin dead inputs past the budget", "[runtime]") {
  const Device device = Device::open({.memory_budget = 128 * kMiB});
  const std::vector<float> ones(1 << 22, 1);
  Tensor total = zeros({1 << 22}, {.device = device});
  for (int step = 0; step < 64; ++step) total += asarray(ones, device);
  CHECK(std::ranges::count(total.to_vector<float>(), 64) == 1 << 22);
  CHECK(device.stats().peak_bytes <= 128 * kMiB);
}

TEST_CASE("nor without a budget", "[host][runtime]") {
  const Device device = null_device();
  const std::vector<float> ones(1 << 22, 1);
  Tensor total = zeros({1 << 22}, {.device = device});
  for (int step = 0; step < 500; ++step) total += asarray(ones, device);
  CHECK(device.stats().peak_bytes <= 400 * kMiB);
}

TEST_CASE("dropping a tensor frees it, and what only it needed, with no drain", "[runtime]") {
  const Device device = Device::open({});
  const Tensor pending = ramp({4}, device) + 1;
  const std::vector<float> data(1 << 20, 1);
  const std::uint64_t before = device.stats().live_bytes;
  for (int step = 0; step < 300; ++step) static_cast<void>(exp(asarray(data, device)) * pending.size());
  CHECK(device.stats().kernels == 0);
  CHECK(device.stats().live_bytes == before);
  CHECK(device.stats().peak_bytes == before + (4 * kMiB));
  CHECK_THAT(pending, Matches(float32, {4}, {1, 2, 3, 4}));
}

TEST_CASE("a deep graph does not overflow the stack", "[runtime]") {
  Tensor x = asarray({1.0F, 2.0F}, test_device());
  const bool swapping = GENERATE(false, true);
  for (int step = 0; step < 100000; ++step) {
    const Tensor first = slice(x, {{0, 1}});
    const Tensor second = slice(x, {{1, 2}});
    x = swapping ? concat({second, first}) : concat({first, second});
  }
  CHECK_THAT(x, Matches(float32, {2}, {1, 2}));
}

TEST_CASE("nor does a long chain of views", "[runtime]") {
  const auto shuffle = [](Tensor x) {
    for (int step = 0; step < 500; ++step) x = reshape(matrix_transpose(flip(x, {0})), {5, 7});
    return x + 1;
  };
  CHECK_THAT(shuffle(ramp({5, 7}, test_device())), Matches(shuffle(ramp({5, 7}, reference_device()))));
}

TEST_CASE("compiles stop after the first few rounds of a loop", "[runtime]") {
  const Device device = Device::open({.cache_dir = ""});
  const Tensor a = asarray({1.0F, 2.0F}, device);
  Tensor b = asarray({0.0F, 0.0F}, device);
  for (int step = 1; step <= 1000; ++step) {
    b = b + 0.5;
    REQUIRE((b + a).to_vector<float>()[1] == 2 + (0.5F * static_cast<float>(step)));
  }
  CHECK(device.stats().compiles <= 2);
  CHECK(device.stats().plan_misses <= 2);
}

TEST_CASE("a drain that runs out of memory loses nothing and can be tried again", "[runtime]") {
  const Device device = Device::open({.memory_budget = 48 * kMiB});
  const std::vector<float> data(4 << 20, 1);
  Tensor ballast = asarray(data, device);
  const Tensor x = asarray(data, device);
  const Tensor large = concat({x, slice(x, {{0, 1 << 20}})}) * 3;
  CHECK_FAILS(eval({large}), OutOfMemory, "raise memory_budget");
  CHECK_FAILS(device.synchronize(), OutOfMemory, "out of memory");
  CHECK_FAILS(asarray(std::vector<float>(5 << 20), device), OutOfMemory, "20.0 MiB more do not fit");

  CHECK_THAT(asarray({1.0F, 2.0F}, device) + 1, Matches(float32, {2}, {2, 3}));
  ballast = Tensor();
  CHECK(std::ranges::count(large.to_vector<float>(), 3) == 5 << 20);
}

TEST_CASE("a result that does not fit never blocks the operations after it", "[runtime]") {
  const Device device = Device::open({.memory_budget = 24 * kMiB});
  Tensor ballast = asarray(std::vector<float>(3 << 20), device);
  const Tensor large = exp(broadcast_to(asarray({0.0F, 0.0F}, device) * 5, {1 << 21, 2})) + 2;
  const int read_every = GENERATE(1, 5000);
  Tensor count = asarray({0}, device);
  for (int step = 1; step <= 5000; ++step) {
    count += 1;
    if (step % read_every == 0) REQUIRE(count.item<std::int32_t>() == step);
  }
  CHECK(device.stats().plan_misses < 500);
  CHECK_FAILS(eval({large}), OutOfMemory, "out of memory");
  ballast = Tensor();
  CHECK(std::ranges::count(large.to_vector<float>(), 3) == 1 << 22);
}

TEST_CASE("what fits one operation at a time fits with fusion on", "[runtime]") {
  const Device device = Device::open({.memory_budget = 32 * kMiB});
  const Tensor x = asarray(std::vector<float>(1 << 20, 1), device);
  Tensor total = x;
  for (int step = 0; step < 20; ++step) {
    const Tensor costly = pow(x, step);
    total = total + costly + flip(costly);
  }
  CHECK(std::ranges::count(total.to_vector<float>(), 41) == 1 << 20);
}

TEST_CASE("two streams do not pin a dead input between them", "[host][runtime]") {
  const Device device = null_device();
  const std::vector<float> data(1 << 22);
  Tensor batch;
  std::barrier turn(2);
  const auto consume = [&](bool loads) {
    Tensor total = zeros({1 << 22}, {.device = device});
    for (int step = 0; step < 200; ++step) {
      if (loads) batch = asarray(data, device);
      turn.arrive_and_wait();
      total += batch;
      turn.arrive_and_wait();
    }
  };
  {
    const std::jthread other(consume, false);
    consume(true);
  }
  CHECK(device.stats().peak_bytes <= 800 * kMiB);
}

TEST_CASE("strided slices of nested pads do not overflow their indices", "[runtime]") {
  Tensor x = asarray({1, 2, 3, 4}, test_device());
  for (int step = 0; step < 9; ++step) x = slice(pad(x, {{0, 3996}}), {{.step = 1000}});
  CHECK_THAT(x, Matches(int32, {4}, {1, 0, 0, 0}));
}

TEST_CASE("tensors keep their device open", "[runtime]") {
  std::weak_ptr<detail::Runtime> runtime;
  Tensor y;
  {
    const Device device = Device::open({});
    runtime = detail::Access::runtime(device).weak_from_this();
    y = asarray({1, 2}, device) * 3;
  }
  CHECK_THAT(y, Matches(int32, {2}, {3, 6}));
  y += 1;
  y = Tensor();
  CHECK(runtime.expired());
}

TEST_CASE("misusing a handle is an error that says what to do", "[host][runtime]") {
  const Tensor x = asarray({1, 2}, reference_device());
  std::array<std::byte, 3> bytes{};
  CHECK_FAILS(Tensor().shape(), InvalidArgument, "default-constructed or moved from");
  CHECK_FAILS(eval({Tensor()}), InvalidArgument, "eval: the tensor has no value");
  CHECK_FAILS(x.to_vector<float>(), InvalidType, "holds int32, not float32");
  CHECK_FAILS(x.item<std::int32_t>(), InvalidArgument, "has 2 elements");
  CHECK_FAILS(x.copy_to(bytes), InvalidArgument, "takes 8 bytes, not 3");
  CHECK_FAILS(x + asarray({1, 2}, null_device()), InvalidArgument,
              "add: the tensors are on different devices");
  CHECK_FAILS(asarray(1, null_device()).item<std::int32_t>(), Unsupported, "computes no values");
}

}  // namespace
}  // namespace vkfuse::test
