#include <string>
#include <vector>

#include "backends/vulkan/physical_device.hpp"
#include "ir/text.hpp"
#include "tests/backends/vulkan/rig.hpp"
#include "tests/support/catch.hpp"

namespace vkfuse::detail::vulkan::test {
namespace {

using Catch::Matchers::ContainsSubstring;

DeviceList imaginary_machine() {
  const auto device = [](const char* name, DeviceType type, std::uint32_t api, std::uint32_t driver) {
    return PhysicalDevice{
        .info = {name, cat("v", driver), type}, .api_version = api, .driver_version = driver};
  };
  DeviceList devices;
  devices.usable = {
      device("llvmpipe (old)", DeviceType::Cpu, 3, 1), device("llvmpipe (new)", DeviceType::Cpu, 3, 26),
      device("Iris", DeviceType::IntegratedGpu, 4, 9), device("Radeon", DeviceType::DiscreteGpu, 2, 5)};
  devices.unusable = {"Fermi has only Vulkan 1.0"};
  sort_best_first(devices.usable);
  return devices;
}

TEST_CASE("devices are chosen by kind and age or by index or name", "[host][vulkan]") {
  const DeviceList devices = imaginary_machine();
  CHECK(choose_device(devices, "").info.name == "Radeon");
  CHECK(choose_device(devices, "#1").info.name == "Iris");
  CHECK(choose_device(devices, "LLVM").info.name == "llvmpipe (new)");
  CHECK(choose_device(devices, "old").info.name == "llvmpipe (old)");
}

TEST_CASE("an unknown device gets a list of those there are", "[host][vulkan]") {
  DeviceList devices = imaginary_machine();
  for (const std::string name : {"GeForce", "#4", "#-1", "#", "#1x", "#99999999999999999999"}) {
    CHECK(failure_of([&] { choose_device(devices, name); }) == ErrorCode::NoDevice);
    CHECK_THROWS_WITH(choose_device(devices, name), ContainsSubstring(cat("\"", name, "\"")) &&
                                                        ContainsSubstring("#2 llvmpipe (new), driver v26") &&
                                                        ContainsSubstring("Fermi has only Vulkan 1.0"));
  }
  devices.usable.clear();
  CHECK_THROWS_WITH(choose_device(devices, ""), ContainsSubstring("install") && ContainsSubstring("Fermi"));
}

TEST_CASE("with no driver the list is empty and opening says what to install", "[host][vulkan]") {
  if (!child_role()) {
    const TemporaryFolder empty;
    const std::string none = empty.path / "none.json";
    check_in_child("driverless", {"VK_DRIVER_FILES=" + none, "VK_ICD_FILENAMES=" + none,
                                  "VKFUSE_TEST_REQUIRE_GPU=0", "VK_ADD_DRIVER_FILES=" + none});
    return;
  }
  CHECK(list_devices().empty());
  CHECK(failure_of([] { open({}); }) == ErrorCode::NoDevice);
  CHECK_THROWS_WITH(open({}), ContainsSubstring("apt install libvulkan1 mesa-vulkan-drivers"));
}

TEST_CASE("every listed device opens by its index", "[vulkan]") {
  const std::vector<DeviceInfo> devices = list_devices();
  REQUIRE_FALSE(devices.empty());
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const std::unique_ptr<Backend> backend = open({.name = cat("#", i)});
    CHECK(backend->info().name == devices[i].name);
    CHECK(backend->info().driver == devices[i].driver);
    const DeviceLimits& limits = backend->limits();
    CHECK(limits.cpu == (devices[i].type == DeviceType::Cpu));
    CHECK(limits.max_binding_bytes >= 128 * kMiB);
    CHECK(limits.max_binding_bytes <= limits.max_tensor_bytes);
    CHECK(limits.max_tensor_bytes < 4096 * kMiB);
    CHECK(limits.max_bindings >= 4);
  }
  CHECK_THROWS_WITH(open({.name = "no such device"}), ContainsSubstring(devices[0].name));
}

TEST_CASE("emulation lowers the limits", "[vulkan]") {
  const DeviceLimits real = open({})->limits();
  const DeviceLimits gpu = open({.emulate = Emulate::Gpu})->limits();
  CHECK_FALSE(gpu.cpu);
  CHECK(gpu.max_tensor_bytes == real.max_tensor_bytes);
  CHECK(gpu.subgroup_size == real.subgroup_size);

  const DeviceLimits minimal = open({.emulate = Emulate::Minimal})->limits();
  CHECK_FALSE(minimal.cpu);
  CHECK_FALSE(minimal.int64);
  CHECK(minimal.max_tensor_bytes == 128 * kMiB);
  CHECK(minimal.max_bindings == 4);
  CHECK(minimal.subgroup_size == 1);
}

}  // namespace
}  // namespace vkfuse::detail::vulkan::test
