#include "bench/serve.hpp"

#include <fstream>
#include <iostream>
#include <optional>

#include "absl/strings/str_join.h"
#include "bench/program.hpp"

namespace vkfuse::bench {
namespace {

void write_arrays(const std::string& prefix, const HostArrays& arrays) {
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    std::ofstream file(prefix + std::to_string(k), std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.write(reinterpret_cast<const char*>(arrays[k].data()),
               std::ssize(std::as_bytes(std::span(arrays[k]))));
  }
}

}  // namespace

void serve(const SpeedOptions& options) {
  const Device device = options.open(true);
  std::optional<Program> program;
  std::string command;
  std::string name;
  std::string variant;
  while (std::cin >> command >> name >> variant) {
    if (command == "describe") {
      std::cout << device.info().name << "; " << device.info().driver;
    } else if (command == "list") {
      for (const Workload& workload : workloads()) std::cout << workload.name << ' ';
    } else if (command == "inputs") {
      const Workload workload = scaled(find_workload(name), options.scale);
      write_arrays("input", draw_inputs(workload));
      std::ofstream shapes("shapes");
      for (const Input& input : workload.inputs) shapes << absl::StrJoin(input.shape, " ") << '\n';
    } else if (command == "first") {
      const Workload workload = scaled(find_workload(name), options.scale);
      std::cout << program.emplace(workload, draw_inputs(workload), device).run();
      write_arrays("result", program->read());
    } else if (command == "run" && program) {
      std::cout << program->run();
    }
    std::cout << '\n' << std::flush;
  }
}

}  // namespace vkfuse::bench
