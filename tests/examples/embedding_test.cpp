// vkfuse on an application's device. The application is the renderer of the tone_map example.

#include <atomic>
#include <numeric>

#include "examples/tone_map/renderer.hpp"
#include "tests/support/checks.hpp"
#include "vkfuse/testing.hpp"
#include "vkfuse/vulkan.hpp"

namespace vkfuse::test {
namespace {

using namespace std::chrono_literals;
using tone_map::HostBuffer;

struct Application {
  explicit Application(bool optional_features = true) {
    vulkan::Features wanted =
        vulkan::wanted_features(renderer.get_instance_proc_addr, renderer.instance, renderer.physical_device);
    if (!optional_features) {
      wanted.core = {};
      wanted.vulkan12 = {.sType = wanted.vulkan12.sType, .timelineSemaphore = VK_TRUE};
    }
    renderer.create_device(wanted.core, wanted.vulkan12, wanted.extensions);
    context = {.get_instance_proc_addr = renderer.get_instance_proc_addr,
               .instance = renderer.instance,
               .physical_device = renderer.physical_device,
               .device = renderer.device,
               .create_info = &renderer.create_info,
               .queue_family = renderer.queue_family,
               .queues = {renderer.queue},
               .lock_queue = [this](VkQueue) { ++locks; },
               .unlock_queue = [this](VkQueue) { ++unlocks; }};
  }

  /// Holds 0, 1, 2...
  std::pair<HostBuffer, std::span<float>> counting_buffer(std::size_t length) {
    const HostBuffer buffer = renderer.make_buffer(length * sizeof(float));
    const std::span values(static_cast<float*>(buffer.data), length);
    std::iota(values.begin(), values.end(), 0.0F);
    return {buffer, values};
  }

  tone_map::Renderer renderer;
  vulkan::Context context;
  std::atomic<std::uint64_t> locks = 0;
  std::atomic<std::uint64_t> unlocks = 0;
};

TEST_CASE("an adopted device uses only what was enabled, and locks the queue for each submission") {
  Application application(false);
  const auto owner = std::make_shared<int>();
  {
    vulkan::Context context = application.context;
    context.owner = owner;
    const Device device = vulkan::adopt(context);
    CHECK_FALSE(device.supports(int64));
    CHECK_FALSE(device.supports(float64));
    CHECK_THAT(sum(ramp({100}, device) * 2), Matches(float32, {}, {9900}));
    CHECK(application.locks == device.stats().submits);
    CHECK(application.unlocks == application.locks);
    CHECK(application.locks > 0);
  }
  CHECK(owner.use_count() == 1);
  CHECK(application.renderer.make_buffer(16).data != nullptr);  // the device is still there
}

TEST_CASE("wrapped ranges at any word are read and written in place, and nothing around them is") {
  Application application;
  const Device device = vulkan::adopt(application.context);
  const auto [buffer, values] = application.counting_buffer(1024);
  const auto [first, length] =
      GENERATE(std::pair{0, 256}, std::pair{64, 64}, std::pair{1, 7}, std::pair{67, 130});
  const auto range = [&, handle = buffer.handle, length = length](int start) {
    return vulkan::wrap(device, {handle, start * sizeof(float), length * sizeof(float)});
  };
  const Buffer from = range(first);
  const Buffer to = range(512 + first);
  const Stats cost =
      testing::count([&, length = length] { eval_into(-from.view(float32, {length}), to).wait(); }, device);
  CHECK(cost.kernels == 1);
  CHECK(cost.copied_bytes + cost.uploaded_bytes + cost.downloaded_bytes + cost.allocated_bytes == 0);
  CHECK(sum(to.view(float32, {length})).item<float>() ==
        static_cast<float>(-length * ((2 * first) + length - 1)) / 2);

  std::vector<float> expected(1024);
  std::iota(expected.begin(), expected.end(), 0.0F);
  for (int k = first; k < first + length; ++k) expected[512 + k] = -expected[k];
  CHECK(std::vector(values.begin(), values.end()) == expected);
}

TEST_CASE("overlapping wrapped ranges behave as if the whole result were computed first") {
  Application application;
  const Device device = vulkan::adopt(application.context);
  const auto [buffer, values] = application.counting_buffer(4001);
  const Buffer low = vulkan::wrap(device, {buffer.handle, 0, 16000});
  const Buffer high = vulkan::wrap(device, {buffer.handle, 4, 16000});
  const Tensor before = high.view(float32, {4000}) + 0;
  eval_into(low.view(float32, {4000}) * 2, high).wait();
  CHECK_THAT(before, Matches(ramp({4000}, device) + 1));
  CHECK_THAT(high.view(float32, {4000}), Matches(ramp({4000}, device) * 2));
}

TEST_CASE("a custom kernel works on wrapped ranges that no descriptor can start at") {
  Application application;
  const Device device = vulkan::adopt(application.context);
  const auto [buffer, values] = application.counting_buffer(8);
  const CustomKernel twice = CustomKernel::from_glsl(R"(#version 450
    layout(binding = 0) buffer X { float x[]; };
    layout(binding = 1) buffer Y { float y[]; };
    void main() { y[gl_GlobalInvocationID.x] = 2 * x[gl_GlobalInvocationID.x]; })");
  std::vector<Tensor> y =
      twice({vulkan::wrap(device, {buffer.handle, 4, 12}).view(float32, {3})}, {{{3}, float32}});
  eval_into(std::move(y[0]), vulkan::wrap(device, {buffer.handle, 20, 12})).wait();
  CHECK(std::vector(values.begin(), values.end()) == std::vector<float>{0, 1, 2, 3, 4, 2, 4, 6});
}

TEST_CASE("timeline semaphores order work in both directions without blocking the host") {
  Application application;
  tone_map::Renderer& renderer = application.renderer;
  const Device device = vulkan::adopt(application.context);
  const auto [input, values] = application.counting_buffer(64);
  const auto [output, results] = application.counting_buffer(64);
  VkSemaphore ready = renderer.make_timeline();
  VkSemaphore computed = renderer.make_timeline();
  VkSemaphore copied = renderer.make_timeline();

  vulkan::wait(device, ready, 1);
  const vulkan::ExportedTensor exported =
      vulkan::export_memory(vulkan::wrap(device, {input.handle, 0, input.size}).view(float32, {64}) + 1);
  vulkan::signal(device, computed, 1);
  const Event finished = synchronize_async(device);
  renderer.copy({computed, 1}, exported.range.buffer, output.handle,
                {exported.range.offset, 0, exported.range.size}, {copied, 1});
  CHECK_FALSE(finished.ready());
  CHECK_FALSE(finished.wait_for(5ms));

  std::ranges::fill(values, 6.0F);
  renderer.signal({ready, 1});
  renderer.wait({copied, 1});
  CHECK(finished.wait_for(60s));
  CHECK(std::ranges::count(results, 7.0F) == 64);
  CHECK(device.stats().copied_bytes == 0);
}

TEST_CASE("asking an event that checks indices does not wait for later work") {
  Application application;
  const Device device = vulkan::adopt(application.context, {.emulate = Emulate::Gpu});
  VkSemaphore ready = application.renderer.make_timeline();
  const Tensor x = ramp({3}, device);
  const Event good = eval_async({take(x, asarray({2}, device))});
  const Event bad = eval_async({take(x, asarray({7}, device))});
  device.synchronize();
  vulkan::wait(device, ready, 1);

  // A call that blocks is cancelled after two seconds.
  static int calls = 0;
  calls = 0;
  const WaitCallback before = set_wait_callback([]() noexcept { return ++calls < 100; });
  CHECK(good.ready());
  CHECK_NOTHROW(good.wait());
  set_wait_callback(before);
  application.renderer.signal({ready, 1});
  CHECK_FAILS(bad.wait_for(60s), OutOfRange, "index 7");
}

TEST_CASE("a wait callback can cancel a wait, and the work stays queued") {
  Application application;
  const Device device = vulkan::adopt(application.context);
  VkSemaphore ready = application.renderer.make_timeline();
  const Tensor x = ramp({4}, device);
  vulkan::wait(device, ready, 1);
  const Tensor y = x + 1;
  static int calls = 0;
  calls = 0;
  const WaitCallback before = set_wait_callback([]() noexcept { return ++calls < 4; });
  CHECK_FAILS(y.to_vector<float>(), Cancelled, "stays queued");
  set_wait_callback(before);
  application.renderer.signal({ready, 1});
  CHECK_THAT(y, Matches(float32, {4}, {1, 2, 3, 4}));
}

TEST_CASE("mistakes in embedding are refused by name") {
  Application application;
  const auto adopt_with = [&](auto change) {
    vulkan::Context context = application.context;
    change(context);
    return vulkan::adopt(context);
  };
  CHECK_FAILS(adopt_with([](auto& c) { c.device = nullptr; }), InvalidArgument, "device is null");
  CHECK_FAILS(adopt_with([](auto& c) { c.queues.clear(); }), InvalidArgument, "queues is empty");
  CHECK_FAILS(adopt_with([](auto& c) { c.queue_family = 99; }), InvalidArgument, "family 99");
  CHECK_FAILS(adopt_with([](auto& c) { c.unlock_queue = nullptr; }), InvalidArgument, "or neither");
  const VkDeviceCreateInfo bare{};
  CHECK_FAILS(adopt_with([&](auto& c) { c.create_info = &bare; }), Unsupported, "timelineSemaphore");

  const Device device = vulkan::adopt(application.context);
  VkBuffer buffer = application.renderer.make_buffer(64).handle;
  CHECK_FAILS(vulkan::wrap(device, {buffer, 2, 8}), InvalidArgument, "multiples of 4");
  CHECK_FAILS(vulkan::wrap(device, {buffer, 0, VK_WHOLE_SIZE}), InvalidArgument, "VK_WHOLE_SIZE");
  CHECK_FAILS(vulkan::wrap(test_device(), {buffer, 0, 8}), InvalidArgument, "vulkan::adopt");
  CHECK_FAILS(vulkan::wrap(device, vulkan::export_memory(Buffer::allocate(16, {.device = device}))),
              InvalidArgument, "vkfuse's own");
  CHECK_FAILS(vulkan::signal(device, application.renderer.make_timeline(), 0), InvalidArgument,
              "only goes up");
}

}  // namespace
}  // namespace vkfuse::test
