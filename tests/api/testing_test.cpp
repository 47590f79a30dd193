#include "vkfuse/testing.hpp"

#include "tests/support/checks.hpp"
#include "tests/support/temporary_folder.hpp"

namespace vkfuse::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Tensors = std::vector<Tensor>;

TEST_CASE("count gives the cost of one piece of code", "[host]") {
  const Device device = null_device();
  const Tensor x = ramp({1000}, device) + 1;  // pending, and not counted
  const Stats cost = testing::count([&] { return exp(x) * 2; }, device);
  CHECK(cost.ops == 2);
  CHECK(cost.dispatches == 1);
  CHECK(cost.bytes_moved == 8000);
}

TEST_CASE("compare reports the worst element", "[host]") {
  const Device device = reference_device();
  const auto of = [&](std::initializer_list<double> values) { return asarray(values, {2, 2}, device); };
  const testing::Comparison found =
      testing::compare(of({1.5, 100, 7, kNan}), of({1, 101, 2, kNan}), {.rtol = 0.1});
  CHECK_FALSE(found.passed);
  CHECK(found.mismatches == 2);
  CHECK(found.index == std::vector<std::int64_t>{1, 0});
  CHECK_THAT(found.message,
             ContainsSubstring("2 of 4") && ContainsSubstring("at [1, 0], is 7, where 2 is expected"));

  const auto passes = [&](auto a, auto b, const testing::Tolerance& tolerance = {}) {
    return testing::compare(asarray({a}, device), asarray({b}, device), tolerance).passed;
  };
  CHECK(passes(1.00001F, 1.0F));
  CHECK(passes(std::nextafter(1.0F, 2.0F), 1.0F, {.ulps = 1}));
  CHECK_FALSE(passes(std::nextafter(1.0F, 2.0F), 1.0F, {.ulps = 0}));
  CHECK_FALSE(passes(-0.0, 0.0, {.rtol = 1}));
  CHECK_FALSE(passes(kNan, 1.0, {.atol = 1e300}));
  CHECK_FALSE(passes(1.0, kInf));
  CHECK_FALSE(passes(INT64_MAX, INT64_MAX - 1));
  CHECK_FALSE(passes(1.0F, 1.0));
  CHECK_FAILS(passes(1.0, 1.0, {.atol = -1}), InvalidArgument, "tolerance");
}

TEST_CASE("compare_with_reference runs a function on both devices") {
  const Tensor x = random_tensor({4, 9}, float32, test_device());
  CHECK(testing::compare_with_reference([](std::span<const Tensor> a) { return nn::softmax(a[0]); }, {x}));

  const CustomFunction wrong({"x"}, "x > 1.9 ? 0.0 : x",
                             {.reference = [](std::span<const double> a) { return a[0]; }});
  const testing::Comparison found =
      testing::compare_with_reference([&](std::span<const Tensor> a) { return Tensors{a[0], wrong(a[0])}; },
                                      {asarray({1.0F, 2.0F}, test_device())});
  CHECK_FALSE(found);
  CHECK(found.result == 1);
  CHECK(found.expected == 2);
  CHECK_FAILS(testing::compare_with_reference([&](std::span<const Tensor>) { return x + 1; }, {x}),
              InvalidArgument, "compared with itself");
}

TEST_CASE("a snapshot that differs gives a unified diff", "[host]") {
  const TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "new" / "plan.txt";
  const std::string before = "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n";
  CHECK_THAT(testing::match_snapshot(before, file, {.update = false}).message,
             ContainsSubstring("no snapshot"));
  CHECK(testing::match_snapshot(before, file, {.update = true}));
  CHECK(testing::match_snapshot(before, file, {.update = false}));
  const testing::Verdict changed =
      testing::match_snapshot("a\nB\nc\nd\ne\nf\ng\nh\ni\nj\nk\nnew\nl\n", file, {.update = false});
  CHECK_FALSE(changed);
  CHECK_THAT(
      changed.message,
      ContainsSubstring("@@ -1,5 +1,5 @@\n a\n-b\n+B\n c\n d\n e\n@@ -9,4 +9,5 @@\n i\n j\n k\n+new\n l\n"));
}

TEST_CASE("verify passes right programs, however ill-conditioned") {
  const Device device = Device::open({.verify = true});
  const CustomFunction unknown({"x"}, "fract(x * 1000.0)");
  const auto program = [&](const Device& on) {
    Tensor x = random_tensor({12, 33}, float32, on);
    x = floor(exp(x * 8)) - exp(x * 8);
    const Tensor scores = nn::softmax(matmul(x, matrix_transpose(x)));
    const Tensor image = nn::conv2d(reshape(x, {1, 3, 4, 33}), random_tensor({2, 3, 2, 2}, float32, on));
    Tensor updated = x + 1;
    assign_slice(updated, {{0, 2}}, 5);
    return Tensors{unknown(scores), argmax(x, {1}), cumulative_sum(x - mean(x), 1), sort(astype(x, float16)),
                   image,           updated,        take(x, argmin(x, {0}), 0),     nn::attention(x, x, x)};
  };
  const Tensors verified = program(device);
  const Tensors plain = program(test_device());
  for (std::size_t k = 0; k < plain.size(); ++k) CHECK_THAT(verified[k], Matches(plain[k]));
}

TEST_CASE("verify names the first kernel that differs, and loses nothing") {
  const Device device = Device::open({.fusion = true, .verify = true});
  const CustomKernel faulty =
      CustomKernel::from_glsl(R"(#version 450
    layout(binding = 0) buffer X { float x[]; };
    void main() { uint i = gl_GlobalInvocationID.x; x[i] += i == 2 ? 5 : 1; })",
                              {.name = "increment", .reference = [](const ReferenceCall& call) {
                                 for (float& x : call.output<float>(0)) ++x;
                               }});
  const Tensor doubled = ramp({4}, device) * 2;
  Tensor result = sum(faulty({}, {KernelOutput::starting_as(doubled + 1)})[0]);
  CHECK_FAILS(eval({result}), Internal, "kernel 1 (custom_kernel, 'increment') is the first of 3");
  CHECK_FAILS(eval({result}), Internal, "element 2 of float32[4] is 10, not 6");
  result = {};
  CHECK_THAT(doubled, Matches(float32, {4}, {0, 2, 4, 6}));
}

}  // namespace
}  // namespace vkfuse::test
