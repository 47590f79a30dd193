// A histogram in GLSL between fused operations, recorded once and replayed with new samples and gains.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <exception>
#include <iostream>
#include <span>
#include <vector>
#include <vkfuse/vkfuse.hpp>

namespace vf = vkfuse;

namespace {

constexpr std::int64_t kSamples = 100'000;
constexpr int kBins = 16;

constexpr const char* kHistogram = R"(#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const int bins = 1;
layout(push_constant) uniform Range { float low; float high; };
layout(binding = 0) buffer Samples { float samples[]; };
layout(binding = 1) buffer Counts { uint counts[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= samples.length()) return;
  int bin = int(floor((samples[i] - low) / (high - low) * bins));
  atomicAdd(counts[clamp(bin, 0, bins - 1)], 1u);
}
)";

bool run() {
  const vf::CustomFunction soft_clip({"x"}, "x / (1.0 + abs(x))");
  const vf::CustomKernel histogram = vf::CustomKernel::from_glsl(
      kHistogram, {.name = "histogram", .specialization_constants = {{0, kBins}}});

  const auto distribution = [&](std::span<const vf::Tensor> arguments) {
    const vf::Tensor signal = soft_clip(arguments[0] * arguments[1]);
    const vf::Tensor counts = histogram({signal}, {{{kBins}, vf::uint32}},
                                        {.push_constants = {-1.0, 1.0}, .invocations = {kSamples}})[0];
    return std::vector{vf::astype(counts, vf::float32) / kSamples};
  };
  const vf::Sequence sequence =
      vf::Sequence::record(distribution, {vf::Parameter::tensor(vf::float32, {kSamples}), 1.0});

  const std::uint64_t compiles = vf::default_device().stats().compiles;
  bool right = true;
  for (const double gain : {0.5, 2.0, 8.0}) {
    std::vector<float> wave(kSamples);
    std::vector<double> expected(kBins);
    for (std::size_t i = 0; i < wave.size(); ++i) {
      wave[i] = static_cast<float>(std::sin(static_cast<double>(i) * gain));
      const double x = wave[i] * gain;
      expected[static_cast<std::size_t>(((x / (1 + std::abs(x))) + 1) / 2 * kBins)] += 1.0 / kSamples;
    }
    const std::vector<float> shares = sequence.replay({vf::asarray(wave), gain})[0].to_vector<float>();
    right &= std::ranges::equal(shares, expected, [](double a, double b) { return std::abs(a - b) < 1e-4; });
    std::cout << "gain " << gain << ':';
    for (const float share : shares) std::cout << ' ' << std::lround(100 * share) << '%';
    std::cout << '\n';
  }
  return right && vf::default_device().stats().compiles == compiles;
}

}  // namespace

int main() {
  try {
    return run() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "custom_kernel: " << error.what() << '\n';
    return 1;
  }
}
