#include "bench/ceilings.hpp"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "bench/program.hpp"
#include "runtime/runtime.hpp"

namespace vkfuse::bench {
namespace {

constexpr int kRounds = 9;

template <class Work>
double best_seconds(const Device& device, Work work) {
  double best = inf;
  for (int round = 0; round < kRounds; ++round) {
    best = std::min(best, milliseconds([&] {
                      work();
                      device.synchronize();
                    }));
  }
  return best / 1e3;
}

double copy_bandwidth(const Device& device, std::int64_t bytes) {
  const Buffer from = Buffer::allocate(bytes, {.device = device});
  const Buffer to = Buffer::allocate(bytes, {.device = device});
  from.clear();
  const double command = best_seconds(device, [&] { to.copy_from(from); });
  const double kernel = best_seconds(device, [&] { eval_into(-from.view(float32, {bytes / 4}), to); });
  return 2e-9 * static_cast<double>(bytes) / std::min(command, kernel);
}

// Twelve independent chains hide the latency of each step.
double arithmetic_rate(const Device& device, std::int64_t invocations) {
  constexpr int kSteps = 64;
  constexpr int kTurns = 32;
  std::string steps;
  for (int step = 0; step < kSteps; ++step)
    steps += "a = fma(a, m, m); b = fma(b, m, m); c = fma(c, m, m);\n";
  const CustomKernel kernel =
      CustomKernel::from_glsl(absl::StrCat(R"(#version 450
      layout(local_size_x = 128) in;
      layout(push_constant) uniform P { float factor; int turns; };
      layout(binding = 0) buffer Y { float y[]; };
      void main() {
        vec4 a = gl_GlobalInvocationID.x * vec4(1, 2, 3, 4), b = a + 5, c = a + 9, m = vec4(factor);
        for (int turn = 0; turn < turns; ++turn) {)",
                                           steps, "} y[gl_GlobalInvocationID.x] = dot(a, b + c); }"));
  const double seconds = best_seconds(device, [&] {
    eval(kernel({}, {{{invocations}, float32}}, {.push_constants = {0.5, kTurns}, .device = device}));
  });
  return 2e-9 * 12 * kSteps * kTurns * static_cast<double>(invocations) / seconds;
}

}  // namespace

Ceilings measure_ceilings(const Device& device) {
  const bool cpu = device.info().type == DeviceType::Cpu;
  return {copy_bandwidth(device, (cpu ? 32 : 128) << 20), arithmetic_rate(device, cpu ? 1 << 14 : 1 << 20)};
}

double product_flops(const Workload& workload) {
  const Device device = Device::open({.name = "null"});
  std::vector<Tensor> inputs = zero_inputs(workload, device);
  double flops = 0;
  [[maybe_unused]] const Results held = workload.run(inputs);
  const detail::Trace trace = detail::Access::runtime(device).streams().current().peek();
  for (const detail::OperationDescription& operation : trace.operations) {
    if (operation.op != detail::Op::MatMul) continue;
    const Shape left = trace.shape(operation.operands[0]);
    flops += 2 * static_cast<double>(detail::element_count(trace.shape(operation)) * left[left.size() - 1]);
  }
  return device.stats().plan_misses == 0 ? flops : 0;
}

}  // namespace vkfuse::bench
