#include <functional>
#include <thread>

#include "tests/backends/vulkan/faulty_driver.hpp"
#include "tests/support/checks.hpp"
#include "vkfuse/testing.hpp"

namespace vkfuse::test {
namespace {

Buffer buffer_of(const std::vector<float>& values, const Device& device = test_device()) {
  const Buffer buffer = Buffer::allocate(std::ssize(values) * 4, {.device = device});
  buffer.write(std::as_bytes(std::span(values)));
  return buffer;
}

std::vector<std::uint8_t> bytes_in(const Buffer& buffer) {
  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(buffer.size()));
  buffer.read(std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

TEST_CASE("fills, copies, writes, mappings and evaluations of a buffer follow a model of its bytes") {
  const Device device = GENERATE(test_device(), reference_device());
  const bool host_visible = GENERATE(false, true);
  constexpr std::int64_t kSize = 203;
  const Buffer buffer = Buffer::allocate(kSize, {.device = device, .host_visible = host_visible});
  buffer.clear();
  std::vector<std::uint8_t> model(kSize);
  Random random(7);
  for (int step = 0; step < 150; ++step) {
    const std::int64_t size = random.integer(0, 60);
    const std::int64_t to = random.integer(0, kSize - size);
    const std::int64_t from = random.integer(0, kSize - size);
    std::vector<std::uint8_t> fresh(static_cast<std::size_t>(size));
    for (std::uint8_t& byte : fresh) byte = static_cast<std::uint8_t>(random.bits());
    const std::vector<std::uint8_t> source(model.begin() + from, model.begin() + from + size);
    const int kind = step % 5;
    CAPTURE(kind, size, to, from);
    if (kind == 0) {
      buffer.write(std::as_bytes(std::span(fresh)), to);
    } else if (kind == 1 && size != 0) {
      std::size_t period = random.index(8) + 1;
      while (fresh.size() % period != 0) --period;
      for (std::size_t k = 0; k < fresh.size(); ++k) fresh[k] = fresh[k % period];
      buffer.fill(std::as_bytes(std::span(fresh).first(period)), {to, size});
    } else if (kind == 2) {
      buffer.copy_from(buffer, {from, size}, to);
      fresh = source;
    } else if (kind == 3) {
      std::ranges::copy(std::as_bytes(std::span(fresh)),
                        buffer.map(MapMode::ReadWrite, {to, size}).bytes().begin());
    } else {
      eval_into(~flip(buffer.view(uint8, {size}, {.offset = from})), buffer, to);
      std::ranges::transform(source.rbegin(), source.rend(), fresh.begin(), std::bit_not());
    }
    std::ranges::copy(fresh, model.begin() + to);
    if (step % 7 == 0) REQUIRE(bytes_in(buffer) == model);
  }
  CHECK(bytes_in(buffer) == model);
}

TEST_CASE("a view follows its buffer, and nothing that is computed from it does") {
  const Buffer buffer = buffer_of({1, 2, 3, 4});
  const Tensor x = buffer.view(float32, {4});
  const Tensor none = zeros({0}, {.dtype = int32, .device = test_device()});
  const std::vector<Tensor> same = {x * 1,
                                    positive(x),
                                    astype(x, float32),
                                    reshape(x, {4}),
                                    broadcast_to(x, {4}),
                                    permute_dims(x, {0}),
                                    flip(flip(x)),
                                    roll(x, 4),
                                    tile(x, {1}),
                                    concat({x}),
                                    slice(x, {Slice{}}),
                                    pad(x, {{0, 0}}),
                                    real(x),
                                    max(x, Axes(std::vector<std::int64_t>{})),
                                    to_device(x, test_device()),
                                    scatter(x, none, 0.0, 0),
                                    broadcast_arrays({x})[0],
                                    repeat(x, 1),
                                    meshgrid({x})[0]};
  const Tensor tail = slice(x, {{3, 1, -1}});
  if (GENERATE(false, true)) eval(same);
  buffer.fill(9.0F);
  CHECK_THAT(x, Matches(float32, {4}, {9, 9, 9, 9}));
  CHECK_THAT(tail, Matches(float32, {2}, {4, 3}));
  for (const Tensor& result : same) {
    CAPTURE(&result - same.data());
    CHECK_THAT(result, Matches(float32, {4}, {1, 2, 3, 4}));
  }
}

TEST_CASE("views take offsets and strides, and outlive their buffer's handle") {
  Buffer buffer = buffer_of({0, 1, 2, 3, 4, 5});
  const Tensor columns = buffer.view(float32, {2, 2}, {.offset = 20, .strides = {{-1, -3}}});
  buffer = {};
  CHECK_THAT(columns, Matches(float32, {2, 2}, {5, 2, 4, 1}));
  CHECK_THAT(columns + 1, Matches(float32, {2, 2}, {6, 3, 5, 2}));
}

TEST_CASE("a result goes straight into a buffer, in place too") {
  const Device device = test_device();
  const Buffer buffer = buffer_of(std::vector<float>(1000, 3));
  const Tensor x = ramp({1000}, device);
  for (const auto& code : std::vector<std::function<void()>>{
           [&] { eval_into(x * 2, buffer); }, [&] { eval_into(buffer.view(float32, {1000}) + x, buffer); },
           [&] { eval_into(buffer.view(float32, {10}, {.offset = 3960}) + 1, buffer, 4); }}) {
    const Stats cost = testing::count(code, device);
    CHECK(cost.kernels == 1);
    CHECK(cost.copied_bytes + cost.allocated_bytes == 0);
  }
  CHECK_THAT(buffer.view(float32, {3}), Matches(float32, {3}, {0, 2971, 2974}));
  CHECK_THAT(buffer.view(float32, {2}, {.offset = 40}), Matches(float32, {2}, {2998, 33}));

  const Tensor held = x + 5;
  eval_into(held, buffer);
  buffer.clear({4});
  CHECK_THAT(buffer.view(float32, {2}), Matches(float32, {2}, {5, 0}));
  CHECK_THAT(held, Matches(x + 5));
}

TEST_CASE("an evaluation into a buffer that runs out of memory can be tried again") {
  detail::vulkan::test::FaultyDriver driver;
  const Device device = driver.open();
  const Buffer buffer = buffer_of({1, 2}, device);
  const auto step = [&] { return eval_into(buffer.view(float32, {2}) * 2, buffer); };
  step().wait();

  driver.forge = [](std::string_view call) {
    return call == "vkQueueSubmit" ? std::optional(VK_ERROR_OUT_OF_DEVICE_MEMORY) : std::nullopt;
  };
  Event done;
  const bool failed = error_of([&] { done = step(); }).has_value();
  if (!failed) CHECK_FAILS(done.wait(), OutOfMemory, "vkQueueSubmit");
  driver.forge = nullptr;
  if (failed) done = step();
  CHECK(done.wait_for(std::chrono::minutes(1)));
  CHECK_THAT(buffer.view(float32, {2}), Matches(float32, {2}, {4, 8}));
}

TEST_CASE("a write waits its turn behind another stream's pending reads") {
  const Buffer buffer = buffer_of({1, 2});
  Tensor doubled;
  std::thread([&] { doubled = buffer.view(float32, {2}) * 2; }).join();
  buffer.clear();
  CHECK_THAT(doubled, Matches(float32, {2}, {2, 4}));
}

TEST_CASE("a bad index sticks to a buffer until all of it is written again") {
  const Buffer buffer = buffer_of({0, 0});
  const Event done = eval_into(take(ramp({3}, test_device()), asarray({0, 7}, test_device())), buffer);
  CHECK_FAILS(done.wait(), OutOfRange, "index 7");
  CHECK_FAILS(bytes_in(buffer), OutOfRange, "index 7");
  CHECK_FAILS((buffer.view(float32, {2}) + 1).to_vector<float>(), OutOfRange, "index 7");
  buffer.clear();
  CHECK(bytes_in(buffer) == std::vector<std::uint8_t>(8));
}

TEST_CASE("mistakes with buffers are refused by name", "[host]") {
  const Device device = reference_device();
  const Buffer buffer = buffer_of({1, 2}, device);
  CHECK_FAILS(Buffer().size(), InvalidArgument, "default-constructed");
  CHECK_FAILS(Buffer::allocate(-1, {.device = device}), InvalidArgument, "negative");
  CHECK_FAILS(buffer.view(float32, {3}), OutOfRange, "not inside a buffer of 8 bytes");
  CHECK_FAILS(buffer.view(float32, {1}, {.offset = 2}), InvalidArgument, "multiple");
  CHECK_FAILS(buffer.view(float32, {2}, {.strides = {{INT64_MIN}}}), OutOfRange, "not inside");
  CHECK_FAILS(buffer.clear({4, INT64_MAX}), OutOfRange, "not inside");
  CHECK_FAILS(buffer.fill(1.0F, {0, 6}), InvalidArgument, "whole number of patterns");
  CHECK_FAILS(eval_into(ramp({3}, device), buffer), OutOfRange, "not inside");
  CHECK_FAILS(eval_into(ramp({2}, null_device()), buffer), InvalidArgument, "different devices");

  Mapping mapping = buffer.map();
  CHECK_FAILS(buffer.clear(), InvalidArgument, "unmap it first");
  CHECK_FAILS(buffer.view(float32, {2}) + 1, InvalidArgument, "unmap it first");
  mapping.unmap();
  CHECK_THAT(buffer.view(float32, {2}), Matches(float32, {2}, {1, 2}));
  CHECK(Buffer::allocate(0, {.device = device}).view(int8, {0}).size() == 0);
}

TEST_CASE("a buffer's memory is counted until its last user goes, and trim returns it") {
  const Device device = Device::open({});
  const std::uint64_t reserved = device.stats().reserved_bytes;
  Tensor view = Buffer::allocate(64 << 20, {.device = device}).view(uint8, {1});
  CHECK(device.stats().live_bytes == 64U << 20U);
  view = {};
  device.trim();
  CHECK(device.stats().live_bytes == 0);
  CHECK(device.stats().reserved_bytes == reserved);
}

}  // namespace
}  // namespace vkfuse::test
