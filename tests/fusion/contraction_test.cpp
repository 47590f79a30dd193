// What fuses into a matrix product, on the null backend.

#include <set>
#include <sstream>
#include <string>

#include "codegen/shader.hpp"
#include "ops/apply.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::test {
namespace {

using detail::CutReason;
using detail::Skeleton;
using Skeletons = std::vector<Skeleton>;

Device both_schedules() { return null_device({.emulate = GENERATE(Emulate::None, Emulate::Gpu)}); }

Skeletons skeletons(const Tensor& pending) {
  Skeletons result;
  for (const detail::Kernel& kernel : plan_of(pending).kernels) result.push_back(kernel.skeleton);
  return result;
}

// One post-norm transformer layer.
struct Layer {
  static constexpr std::int64_t kHeads = 4;
  static constexpr std::int64_t kWidth = 128;

  explicit Layer(const Device& device)
      : qkv(ramp({kWidth, 3 * kWidth}, device)),
        out(ramp({kWidth, kWidth}, device)),
        up(ramp({kWidth, 4 * kWidth}, device)),
        down(ramp({4 * kWidth, kWidth}, device)),
        qkv_bias(ramp({3 * kWidth}, device)),
        up_bias(ramp({4 * kWidth}, device)),
        bias(ramp({kWidth}, device)) {}

  Tensor operator()(const Tensor& x) const {
    const std::int64_t length = x.shape()[0];
    const std::vector<Tensor> parts =
        unstack(permute_dims(reshape(matmul(x, qkv) + qkv_bias, {length, 3, kHeads, -1}), {1, 2, 0, 3}));
    const Tensor weights = nn::softmax(matmul(parts[0] * 0.177, matrix_transpose(parts[1])));
    const Tensor mixed = reshape(permute_dims(matmul(weights, parts[2]), {1, 0, 2}), x.shape());
    const Tensor y = nn::layer_norm(x + matmul(mixed, out) + bias, {.weight = bias});
    return nn::layer_norm(y + matmul(nn::gelu(matmul(y, up) + up_bias), down) + bias, {.bias = bias});
  }

  Tensor qkv, out, up, down, qkv_bias, up_bias, bias;
};

TEST_CASE("bias, activation, residual and cast are a product's epilogue", "[host][fusion][matmul]") {
  const Device device = both_schedules();
  const Tensor x = ramp({70, 50}, device);
  const Tensor w = ramp({50, 50}, device);
  const Tensor b = ramp({50}, device);
  const Tensor y = astype(nn::gelu(matmul(x, w) + b) + x, float16);
  CHECK(skeletons(y) == Skeletons{Skeleton::Contract});
  CHECK(plan_of(y).allocations == std::vector<std::int64_t>{7008});
}

TEST_CASE("views, casts and scaling are a product's prologues", "[host][fusion][matmul]") {
  const Device device = both_schedules();
  const Tensor x = ramp({3, 1, 40, 30}, device, float16);
  const Tensor w = ramp({5, 20, 80}, device, int8);
  const Tensor y = matmul(matrix_transpose(x) * 0.5, matrix_transpose(slice(w, {{}, {}, {.step = -2}})));
  CHECK(y.shape() == Shape{3, 5, 30, 20});
  CHECK(skeletons(y) == Skeletons{Skeleton::Contract});
}

// The inner loop has some hundred copies of a prologue. With a branch in each, SwiftShader takes over 24 GB
// to compile it.
TEST_CASE("no cast or scaling brings a branch into a product", "[host][fusion][matmul]") {
  const Device device = both_schedules();
  std::set<std::string> used;
  std::set<std::string> branching;
  for (const DType dtype : {float16, bfloat16, float32, float64, int8, uint32, int64, uint64}) {
    const Tensor x = ramp({4, 4}, device, dtype);
    std::vector<Tensor> products = {matmul((2 - x) * 3, x)};
    if (detail::info(dtype).kind == detail::kFloat) products.push_back(matmul(x / 3, x));
    products.push_back(
        matmul(astype(detail::bitcast("test", ramp({4, 4}, device, float16) * 3, uint16), dtype), x));
    for (const DType from : {float16, float32, float64, uint32, int64})
      products.push_back(matmul(astype(ramp({4, 4}, device, from), dtype), x));
    CHECK(skeletons(products[0]) == Skeletons(products.size(), Skeleton::Contract));
    std::istringstream spirv(explain(products, {.spirv = true}));
    std::string function;
    for (std::string line; std::getline(spirv, line);) {
      if (line.find("= OpFunction ") != std::string::npos) std::istringstream(line) >> function;
      if (!function.starts_with("%vf_")) continue;
      used.insert(function);
      if (line.find("OpBranch") != std::string::npos) branching.insert(function);
    }
  }
  CHECK(used.size() > 20);
  CAPTURE(branching);
  CHECK(branching.empty());
}

TEST_CASE("a costly operand of a product is stored, and not recomputed for each tile",
          "[host][fusion][matmul]") {
  const Tensor x = ramp({64, 64}, both_schedules());
  const Tensor y = matmul(tanh(x), x);
  CHECK(skeletons(y) == Skeletons{Skeleton::Map, Skeleton::Contract});
  CHECK(plan_of(y).cuts.at(0).reason == CutReason::CostlyPrologue);
}

TEST_CASE("a held view of an epilogue is free", "[host][fusion][matmul]") {
  const Tensor x = ramp({64, 64}, both_schedules());
  const Tensor y = matrix_transpose(matmul(x, x) + 1);
  CHECK(skeletons(y) == Skeletons{Skeleton::Contract});
}

TEST_CASE("a product with a vector is one reduction, even with fusion off", "[host][fusion][matmul]") {
  const Device device = null_device({.fusion = GENERATE(true, false)});
  const Tensor m = ramp({300, 300}, device);
  const Tensor v = ramp({300}, device);
  const Tensor y = GENERATE(true, false) ? matmul(m, v) : matmul(v, m);
  CHECK(skeletons(y) == Skeletons{Skeleton::Row});
  CHECK(plan_of(y).allocations == std::vector<std::int64_t>{1200});
}

TEST_CASE("a long product with few results is split, and its epilogue joins the sum",
          "[host][fusion][matmul]") {
  const Tensor x = ramp({8, 40000}, both_schedules());
  const Tensor y = tanh(matmul(x, matrix_transpose(x)));
  CHECK(skeletons(y) == Skeletons{Skeleton::Contract, Skeleton::Row});
  CHECK(plan_of(y).cuts.at(0).reason == CutReason::SplitReduction);
}

TEST_CASE("a long product whose parts would not fit a buffer is added up in halves",
          "[host][fusion][matmul]") {
  const Device device = null_device({.emulate = Emulate::Minimal});
  const Tensor x = broadcast_to(ramp({20000}, device), {5000, 20000});
  const Tensor y = matmul(x, matrix_transpose(x));
  CHECK(skeletons(y) == Skeletons{Skeleton::Contract, Skeleton::Contract});
}

TEST_CASE("many tiny matrices are multiplied without tiles", "[host][fusion][matmul]") {
  const Tensor x = ramp({1000, 4, 4}, both_schedules());
  const Tensor y = matmul(x, x);
  CHECK(skeletons(y) == Skeletons{Skeleton::Map});
}

TEST_CASE("a product's work includes the empty parts of its tiles", "[host][fusion][matmul]") {
  const Tensor x = ramp({100, 2, 64}, null_device({.emulate = Emulate::Gpu}));
  const Tensor y = matmul(x, matrix_transpose(x));
  CHECK(plan_of(y).kernels.at(0).work >= 100 * 64 * 64 * 64);
}

TEST_CASE("both factors of a tiny product count as bindings", "[host][fusion][matmul]") {
  const Device device = null_device({.emulate = Emulate::Minimal});
  const std::array in = {ramp({100, 3}, device), ramp({3}, device), ramp({100}, device), ramp({100}, device)};
  const Tensor y = matmul(in[0], in[1]) + in[2] + in[3];
  CHECK(plan_of(y).kernels.size() == 2);
}

TEST_CASE("a transformer layer is nine kernels", "[host][fusion][matmul]") {
  const Device device = null_device({.emulate = Emulate::None});
  const Tensor y = Layer(device)(ramp({128, Layer::kWidth}, device));
  CHECK(plan_of(y).kernels.size() == 9);
}

TEST_CASE("a model at every length from 1 to 512 needs at most four times the kernels of one",
          "[host][fusion][matmul]") {
  const Device device = both_schedules();
  const Layer layer(device);
  std::set<std::string> all;
  std::size_t fewest = SIZE_MAX;
  for (std::int64_t length = 1; length <= 512; ++length) {
    const Tensor y = layer(ramp({length, Layer::kWidth}, device));
    std::set<std::string> own;
    for (const detail::Kernel& kernel : plan_of(y).kernels) {
      own.insert(generate_shader(kernel, detail::Access::runtime(device).limits()).glsl);
    }
    if (length > 4) fewest = std::min(fewest, own.size());  // below that, whole operations vanish
    all.merge(own);
  }
  CHECK(all.size() <= 4 * fewest);
}

}  // namespace
}  // namespace vkfuse::test
