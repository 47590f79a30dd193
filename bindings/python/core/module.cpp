// The extension module, with its types and devices. Its functions take plain positional arguments; the
// package around it gives them their keywords and their documentation.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/tuple.h>

#include "bindings/python/core/casters.hpp"
#include "vkfuse/testing.hpp"

namespace vkfuse::python {
namespace {

using namespace nb::literals;

void bind_types(nb::module_& module) {
  nb::enum_<DType> dtypes(module, "DType", "The type of a tensor's elements.");
  for (int number = 0; number <= static_cast<int>(float64); ++number) {
    const auto dtype = static_cast<DType>(number);
    dtypes.value(std::string(to_string(dtype)).c_str(), dtype);
  }
  module.def("can_cast", [](DType from, DType to) { return can_cast(from, to); });
  module.def("isdtype", [](DType dtype, int kind) { return isdtype(dtype, static_cast<DTypeKind>(kind)); });
  module.def("result_type", [](const std::vector<DType>& types, const std::vector<Number>& numbers) {
    static const auto* const host = new Device(Device::open({.name = "reference"}));
    DType dtype = result_type(types);
    for (const Number& number : numbers) dtype = result_type(zeros({0}, {dtype, *host}), number.value);
    return dtype;
  });
  module.def("finfo", [](DType dtype) {
    const FloatInfo info = finfo(dtype);
    return std::tuple(info.bits, info.eps, info.max, info.min, info.smallest_normal, dtype);
  });
  module.def("iinfo", [](DType dtype) {
    const IntegerInfo info = iinfo(dtype);
    return std::tuple(info.bits, info.max, info.min, dtype);
  });
}

void bind_stats(nb::module_& module) {
  constexpr std::array<std::pair<const char*, std::uint64_t Stats::*>, 18> kCounters = {{
#define COUNTER(name) {#name, &Stats::name}
      COUNTER(ops), COUNTER(plan_hits), COUNTER(plan_misses), COUNTER(compiles), COUNTER(kernels),
      COUNTER(dispatches), COUNTER(submits), COUNTER(device_allocations), COUNTER(bytes_moved),
      COUNTER(live_bytes), COUNTER(peak_bytes), COUNTER(buffer_allocations), COUNTER(barriers),
      COUNTER(allocated_bytes), COUNTER(uploaded_bytes), COUNTER(downloaded_bytes), COUNTER(copied_bytes),
      COUNTER(reserved_bytes)
#undef COUNTER
  }};
  nb::class_<Stats> stats(module, "Stats", "What a device has done: dispatches, compiles, bytes and more.");
  for (const auto& [name, counter] : kCounters) stats.def_ro(name, counter);
  stats.def("__repr__", [kCounters](const Stats& counts) {
    std::string text;
    for (const auto& [name, counter] : kCounters)
      text += (text.empty() ? "Stats(" : ", ") + std::string(name) + "=" + std::to_string(counts.*counter);
    return text + ")";
  });
  nb::class_<testing::Counter>(module, "Counter", "Counts what a device does from now on.")
      .def(
          "__init__",
          [](testing::Counter* self, OptionalDevice device) {
            interruptibly([&] { new (self) testing::Counter(device_or_default(device)); });
          },
          "device"_a = nb::none())
      .def(
          "stats",
          [](const testing::Counter& counter) { return interruptibly([&] { return counter.stats(); }); },
          "Runs what is pending, and returns by how much each counter has grown.");
}

Emulate emulate_named(const std::string& name) {
  if (name == "gpu") return Emulate::Gpu;
  if (name == "minimal") return Emulate::Minimal;
  if (name == "none") return Emulate::None;
  throw nb::value_error("emulate must be 'gpu', 'minimal' or 'none'");
}

}  // namespace

DeviceOptions device_options(std::optional<std::string> name, std::optional<bool> fusion,
                             std::optional<std::uint64_t> budget, std::optional<std::filesystem::path> cache,
                             const std::optional<std::string>& emulate, std::optional<bool> verify,
                             std::optional<bool> autotune) {
  DeviceOptions options{.name = std::move(name),
                        .fusion = fusion,
                        .memory_budget = budget,
                        .cache_dir = std::move(cache),
                        .verify = verify,
                        .autotune = autotune};
  if (emulate) options.emulate = emulate_named(*emulate);
  return options;
}

void bind_devices(nb::module_& module) {
  bind_types(module);
  const auto open = [](Device* self, const std::optional<std::string>& name, std::optional<bool> fusion,
                       std::optional<std::uint64_t> budget, const std::optional<std::filesystem::path>& cache,
                       const std::optional<std::string>& emulate, std::optional<bool> verify,
                       std::optional<bool> autotune) {
    const bool own = name || fusion || budget || cache || emulate || verify || autotune;
    new (self)
        Device(own ? Device::open(device_options(name, fusion, budget, cache, emulate, verify, autotune))
                   : default_device());
  };
  nb::class_<Device>(module, "Device",
                     "Without arguments, the default device. With any, one of its own: see docs/devices.md.")
      .def("__init__", open, "name"_a = nb::none(), nb::kw_only(), "fusion"_a = nb::none(),
           "memory_budget"_a = nb::none(), "cache_dir"_a = nb::none(), "emulate"_a = nb::none(),
           "verify"_a = nb::none(), "autotune"_a = nb::none())
      .def_prop_ro("name", [](const Device& device) { return device.info().name; })
      .def_prop_ro("driver", [](const Device& device) { return device.info().driver; })
      .def("supports", &Device::supports, "dtype"_a,
           "Whether it has a type. Only the 64-bit ones may be missing.")
      .def(
          "synchronize", [](const Device& device) { interruptibly([&] { device.synchronize(); }); },
          "Runs all that is pending, and waits.")
      .def(
          "trim", [](const Device& device) { interruptibly([&] { device.trim(); }); },
          "Gives the driver back the memory that no tensor uses.")
      .def("stats", &Device::stats, "Its counters. Runs nothing.")
      .def(
          "__eq__", [](const Device& a, const Device& b) { return a == b; }, nb::is_operator())
      .def("__hash__", [](const Device& device) { return std::hash<const void*>()(&device.info()) >> 4U; })
      .def("__repr__",
           [](const Device& device) { return nb::str("Device({!r})").format(device.info().name); });
  bind_stats(module);
  module.def("devices", [] {
    std::vector<std::tuple<std::string, std::string>> found;
    for (const DeviceInfo& info : devices()) found.emplace_back(info.name, info.driver);
    return found;
  });
}

}  // namespace vkfuse::python

NB_MODULE(_core, module) {
  using namespace vkfuse::python;
  nb::set_leak_warnings(false);  // tensors may outlive the interpreter
  Call::install();
  bind_devices(module);
  bind_tensor(module);
  bind_exchange(module);
  bind_operations(module);
  bind_programs(module);
  bind_chunked(module);
  bind_training(module);
}
