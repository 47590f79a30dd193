#include "bench/baseline.hpp"

#include <map>
#include <string>
#include <string_view>

#include "absl/strings/str_replace.h"
#include "backends/vulkan/backend.hpp"
#include "codegen/math_library.hpp"
#include "ir/text.hpp"
#include "runtime/runtime.hpp"
#include "runtime/value.hpp"

namespace vkfuse::bench {
namespace {

/// One dispatch. The kernel numbers its buffers by their place in `buffers`.
struct Pass {
  std::string kernel;
  std::uint32_t groups = 1;
  std::vector<int> buffers;
};

/// Buffers are numbered from the workload's inputs on.
struct Recipe {
  std::vector<std::size_t> new_buffers;  ///< Their sizes, in floats.
  std::vector<Pass> passes;
  std::vector<int> results;
};

const Recipe& recipe_for(const Workload& workload) {
  constexpr std::size_t kLarge = 1 << 22;
  static const std::map<std::string, Recipe> kRecipes = {
      {"add", {{kLarge}, {{"add", 1024, {0, 1, 2}}}, {2}}},
      {"gelu", {{kLarge}, {{"gelu", 2048, {0, 1}}}, {1}}},
      {"adam", {{}, {{"adam", 4096, {0, 1, 2, 3}}}, {0, 1, 2}}},
      {"black_scholes", {{kLarge, kLarge}, {{"black_scholes", 4096, {0, 1, 2, 3, 4}}}, {3, 4}}},
      {"transpose_add", {{kLarge}, {{"transpose_add", 256, {0, 1, 2}}}, {2}}},
      {"stencil", {{kLarge}, {{"stencil", 2048, {0, 1}}}, {1}}},
      {"sum", {{2048, 1}, {{"sum", 2048, {0, 1}}, {"sum", 1, {1, 2}}}, {2}}},
      {"column_stats", {{1024, 1024}, {{"column_stats", 8, {0, 1, 2}}}, {1, 2}}},
      {"softmax", {{kLarge}, {{"softmax", 4096, {0, 1}}}, {1}}},
      {"layer_norm", {{kLarge}, {{"layer_norm", 4096, {0, 1, 2, 3}}}, {3}}},
      {"matmul", {{512 * 512}, {{"matmul", 512, {0, 1, 2}}}, {2}}},
      {"matvec", {{4096}, {{"matvec", 4096, {0, 1, 2}}}, {2}}},
      {"linear_gelu", {{128 * 3072}, {{"linear_gelu", 768, {0, 1, 2, 3}}}, {3}}},
      {"tiny_chain", {{256}, {{"tiny_chain", 1, {0, 1, 2}}}, {2}}},
  };
  return kRecipes.at(workload.name);
}

constexpr std::string_view kDriverMath = R"(
#define vf_exp_f32 exp
#define vf_log_f32 log
#define vf_tanh_f32 tanh
#define vf_maximum_f32 max
)";

std::string source_of(const Pass& pass, bool driver_math) {
  static const std::map<std::string, std::string> kFiles = {
#include "bench/kernel_files.inc"
  };
  const std::string body =
      absl::StrReplaceAll(kFiles.at(pass.kernel), {{"#include \"product\"", kFiles.at("product")}});
  return detail::cat("#version 450\n#define BUFFERS ", pass.buffers.size(), "\n", kFiles.at("prelude"),
                     driver_math ? std::string(kDriverMath) : detail::link_math_library(body), body);
}

detail::vulkan::Step make_step(const Pass& pass, std::span<detail::Storage* const> buffers,
                               bool driver_math) {
  detail::vulkan::Step step;
  step.shader.glsl = source_of(pass, driver_math);
  step.shader.groups = pass.groups;
  step.shader.parameters.resize(2 * pass.buffers.size());
  for (const int buffer : pass.buffers) {
    const int place = static_cast<int>(step.bindings.size());
    step.shader.addresses.push_back({.word = 2 * place, .source = place});
    step.bindings.push_back(
        {.buffer = buffer, .bytes = buffers[buffer]->bytes, .read = true, .written = true});
  }
  return step;
}

}  // namespace

bool Baseline::suits(const Device& device) {
  const detail::DeviceLimits& limits = detail::Access::runtime(device).limits();
  const bool addresses = limits.max_tensor_bytes > limits.max_binding_bytes;
  const std::string& driver = device.info().driver;
  constexpr std::string_view kLavapipe = "llvmpipe Mesa ";
  const bool recent = driver.starts_with(kLavapipe) && std::stoi(driver.substr(kLavapipe.size())) >= 26;
  return recent && limits.subgroup_size == 8 && limits.int64 && addresses;
}

Baseline::Baseline(const Workload& workload, const HostArrays& inputs, const Device& device, bool driver_math)
    : device_(device), backend_(&detail::Access::runtime(device).backend()) {
  const Recipe& recipe = recipe_for(workload);
  for (const std::vector<float>& input : inputs) {
    backend_->upload(add_buffer(input.size()), std::as_bytes(std::span(input)));
  }
  for (const std::size_t size : recipe.new_buffers) add_buffer(size);
  results_ = recipe.results;

  std::vector<detail::vulkan::Step> steps;
  steps.reserve(recipe.passes.size());
  for (const Pass& pass : recipe.passes) steps.push_back(make_step(pass, buffers_, driver_math));
  executable_ = detail::vulkan::prepare_steps(*backend_, steps);
}

detail::Storage& Baseline::add_buffer(std::size_t size) {
  detail::Memory* const memory = &detail::Access::runtime(device_).memory();
  owners_.emplace_back(memory->allocate(static_cast<std::int64_t>(size * sizeof(float))),
                       [memory](detail::Storage* storage) { memory->release(storage); });
  buffers_.push_back(owners_.back().get());
  sizes_.push_back(size);
  return *buffers_.back();
}

void Baseline::run() {
  backend_->run(*executable_, buffers_, {});
  backend_->wait();
}

HostArrays Baseline::read() const {
  HostArrays arrays;
  for (const int buffer : results_) {
    backend_->download(*buffers_[buffer], 0,
                       std::as_writable_bytes(std::span(arrays.emplace_back(sizes_[buffer]))));
  }
  return arrays;
}

}  // namespace vkfuse::bench
