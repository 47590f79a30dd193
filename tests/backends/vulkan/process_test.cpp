// Forks and exits. Each case runs in a process of its own.

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <latch>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/checks.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

using vkfuse::test::error_of;

// With no cached code, the driver's thread is still compiling when the process exits.
constexpr const char* kColdDriver = "MESA_SHADER_CACHE_DISABLE=true";
// The memory of threads that a fork or an exit cut off is unreachable.
constexpr const char* kNoLeakCheck = "LSAN_OPTIONS=detect_leaks=0";

bool computes_on(const Device& device) { return sum(asarray({1, 2}, device) * 2).item<std::int32_t>() == 6; }

bool is_refused(const char* reason, const std::function<void()>& action) {
  const std::optional<Error> error = error_of(action);
  return error && error->code() == ErrorCode::Unsupported &&
         std::string_view(error->what()).find(reason) != std::string_view::npos;
}

TEST_CASE("every use after a fork is refused and the parent goes on", "[vulkan][faults]") {
  if (!child_role()) {
    check_in_child("parent");
    return;
  }
  const Device device = default_device();
  const Tensor stored = asarray({1, 2}, device);
  const Tensor pending = stored + 1;
  const Tensor on_host = asarray({1, 2}, vkfuse::test::reference_device());
  const std::vector<std::function<void()>> uses = {
      [&] { static_cast<void>(stored * 2); },
      [&] { static_cast<void>(stored.to_vector<std::int32_t>()); },
      [&] { static_cast<void>(pending.to_vector<std::int32_t>()); },
      [&] { static_cast<void>(on_host.to_vector<std::int32_t>()); },
      [&] { eval({stored}); },
      [&] { explain({pending}); },
      [&] { asarray({1, 2}, device); },
      [&] { zeros({4}, {.device = device}); },
      [&] { device.synchronize(); },
      [&] { static_cast<void>(device.stats()); },
      [] { default_device(); },
      [] { Device::open({}); },
      [] { devices(); }};
  for (std::size_t use = 0; use < uses.size(); ++use) {
    CAPTURE(use);
    CHECK(Fork([&] { return is_refused("after fork", uses[use]); }).succeeded());
  }
  CHECK(pending.to_vector<std::int32_t>() == std::vector{2, 3});
}

TEST_CASE("a forked child may drop everything while other threads hold locks", "[vulkan][faults]") {
  if (!child_role()) {
    check_in_child("parent", {kNoLeakCheck});
    return;
  }
  std::optional<Device> bare = Device::open({});  // no tensor keeps this one open
  REQUIRE(computes_on(*bare));
  std::optional<Device> device = Device::open({});
  Tensor theirs;
  std::latch started(1);
  const std::jthread busy([&, own = *device](const std::stop_token& stop) {
    theirs = asarray(std::vector<float>(1 << 16), own);
    Tensor x = theirs + 1;
    eval({x});
    started.count_down();
    while (!stop.stop_requested()) eval({x = x + 1});
  });
  started.wait();
  Tensor ours = theirs * 2;
  for (int round = 0; round < 10; ++round) {
    // It ends with `_Exit`, as the docs ask: others' exit handlers can wait for the threads that it has lost.
    CHECK(Fork([&] {
            theirs = ours = {};
            bare.reset();
            device.reset();
            return true;
          }).succeeded());
  }
  CHECK(max(ours).item<float>() == 0);
}

TEST_CASE("a child that was forked before the first use opens a device", "[vulkan][faults]") {
  if (!child_role()) {
    check_in_child("parent");
    return;
  }
  CHECK(Fork([] { return computes_on(default_device()); }).succeeded());
  REQUIRE_FALSE(devices().empty());  // which starts the driver
  CHECK(Fork([] { return is_refused("after fork", [] { default_device(); }); }).succeeded());
}

// Made before the driver is loaded, and so destroyed after the driver's own statics.
struct Survivor {
  ~Survivor() {
    if (last_act && !last_act()) std::_Exit(EXIT_FAILURE);
  }

  std::vector<Tensor> tensors;
  std::function<bool()> last_act;
} survivor;

void leave_work_in_flight() {
  const Tensor x = asarray(std::vector<float>(1 << 20), Device::open({}));
  survivor.tensors = {x, tanh(x)};
  eval(survivor.tensors);
  survivor.tensors.push_back(x + 1);
  // Stands for a destructor that the driver registers while it compiles, which must not run before our wait.
  static_cast<void>(std::atexit([] {
    if (!is_refused("exiting", [] { devices(); })) std::_Exit(EXIT_FAILURE);
  }));
}

void exit_on_a_thread(const std::function<void()>& first) {
  std::thread([&] {
    first();
    std::exit(EXIT_SUCCESS);
  }).join();
}

TEST_CASE("a process exits cleanly with tensors in a static and work in flight", "[vulkan][faults]") {
  const std::optional<std::string> role = child_role();
  if (!role) {
    for (const char* ending : {"return", "exit", "exit on a thread"}) check_in_child(ending, {kColdDriver});
    return;
  }
  if (role == "exit on a thread") exit_on_a_thread(leave_work_in_flight);
  leave_work_in_flight();
  if (role == "exit") std::exit(EXIT_SUCCESS);
}

TEST_CASE("a process exits cleanly while threads compile and compute and open devices", "[vulkan][faults]") {
  const std::optional<std::string> role = child_role();
  if (!role) {
    for (const char* ending : {"return", "exit on a thread"}) {
      check_in_child(ending, {kColdDriver, kNoLeakCheck, "VKFUSE_CACHE_DIR=off"});
    }
    return;
  }
  static std::latch started(3);
  const auto keep_doing = [](std::function<void(int)> turn) {
    std::thread([turn = std::move(turn)] {
      turn(0);
      started.count_down();
      for (int count = 1;; ++count) turn(count);
    }).detach();
  };
  const Tensor x = asarray(std::vector<float>(1 << 16), default_device());
  survivor.tensors = {x};
  keep_doing([x](int /*count*/) { static_cast<void>((x + 1).to_vector<float>()); });
  keep_doing([x](int count) {
    Tensor longer = x;
    for (int i = 0; i <= count; ++i) longer = longer * longer;
    eval({longer});
  });
  keep_doing([](int /*count*/) { asarray({1, 2}, Device::open({})); });
  started.wait();
  survivor.last_act = [] {  // a slow exit, in which the threads would meet what is left of the driver
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    return true;
  };
  if (role == "exit on a thread") exit_on_a_thread([] { devices(); });
}

TEST_CASE("a static's destructor and a thread that it joins are told of the exit", "[vulkan][faults]") {
  if (!child_role()) {
    check_in_child("main");
    return;
  }
  const Tensor x = asarray({1, 2}, default_device());
  const auto read = [x] { static_cast<void>(x.to_vector<std::int32_t>()); };
  static std::atomic<bool> told = false;
  const auto worker = std::make_shared<std::thread>([read] {
    told = is_refused("exiting", [&] {
      while (true) read();
    });
  });
  survivor.last_act = [worker, read] {
    worker->join();
    return told && is_refused("exiting", read);
  };
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
