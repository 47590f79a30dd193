#include "absl/strings/str_replace.h"
#include "codegen/spirv.hpp"
#include "tests/support/checks.hpp"
#include "vkfuse/testing.hpp"

namespace vkfuse::test {
namespace {

using Tensors = std::vector<Tensor>;

constexpr const char* kAffine = R"(#version 450
layout(local_size_x = 32) in;
layout(push_constant) uniform P { float scale; int shift; };
layout(binding = 0) buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < y.length()) y[i] = x[i] * scale + shift;
})";

void affine_on_host(const ReferenceCall& call) {
  std::ranges::transform(call.input<float>(0), call.output<float>(0).begin(), [&](float x) {
    return static_cast<float>((x * call.push_constants[0]) + call.push_constants[1]);
  });
}

Tensor affine(const CustomKernel& kernel, const Tensor& x, double scale = 2, int shift = 1) {
  return kernel({x}, {{x.shape(), float32}}, {.push_constants = {scale, shift}})[0];
}

CustomKernel changed_affine(const char* from, const char* to, const CustomKernelOptions& options = {}) {
  return CustomKernel::from_glsl(absl::StrReplaceAll(kAffine, {{from, to}}), options);
}

TEST_CASE("a custom kernel is lazy, cached, and ordered between fused operations") {
  const CustomKernel kernel =
      CustomKernel::from_glsl(kAffine, {.name = "affine", .reference = affine_on_host});
  check_against_reference(
      [&](Inputs& in) {
        const Tensor y = affine(kernel, matrix_transpose(in.tensor({9, 13}) + 1), in.real(), in.integer());
        return Tensors{sum(affine(kernel, flip(y)), {0}), affine(kernel, slice(in.tensor({40}), {{3, 20}}))};
      },
      {.ulps = 16, .absolute = 1e-5});

  const Tensor x = ramp({100}, test_device());
  CHECK(testing::count([&] { affine(kernel, x); }, test_device()).kernels == 0);
  CHECK(testing::count([&] { return -affine(kernel, exp(x) + 1) * 3; }, test_device()).kernels == 3);
  CHECK_THAT(explain({affine(kernel, x)}), Catch::Matchers::ContainsSubstring("affine"));
}

TEST_CASE("a custom kernel may be SPIR-V, with specialization constants and its workgroup size among them") {
  const detail::Spirv words = detail::compile_glsl(R"(#version 450
    layout(local_size_x_id = 0, local_size_y = 2) in;
    layout(constant_id = 1) const float base = 1;
    layout(constant_id = 2) const bool negate = false;
    layout(binding = 0) writeonly buffer Y { float y[]; };
    shared float lane[gl_WorkGroupSize.x];
    void main() {
      uvec3 at = gl_LocalInvocationID;
      if (at.y == 0) lane[at.x] = base + at.x;
      barrier();
      y[gl_WorkGroupID.y * 6 + gl_LocalInvocationIndex] = (negate ? -1 : 1) * lane[gl_WorkGroupSize.x - 1 - at.x];
    })");
  const auto run = [&](const CustomKernelOptions& options) {
    return CustomKernel::from_spirv(words, options)({}, {{{4, 3}, float32}},
                                                    {.groups = {1, 2}, .device = test_device()})[0];
  };
  CHECK_THAT(run({.workgroup_size = {3, 2}, .specialization_constants = {{1, 10}, {2, true}}}),
             Matches(float32, {4, 3}, {-12, -11, -10, -12, -11, -10, -12, -11, -10, -12, -11, -10}));
  CHECK_FAILS(run({.workgroup_size = {3, 4}}), InvalidArgument, "fixes its workgroup size at [3, 2, 1]");
  CHECK_FAILS(run({.specialization_constants = {{7, 1}}}), InvalidArgument, "constant_id 7");
  CHECK_FAILS(run({.workgroup_size = {1 << 20, 2}}), Unsupported, "invocations");
}

TEST_CASE("push constants fill vectors, matrices and arrays in order") {
  const CustomKernel kernel = CustomKernel::from_glsl(R"(#version 450
    layout(push_constant) uniform P { uint a; vec3 v; layout(row_major) mat2 m; int list[2]; };
    layout(binding = 0) buffer Y { float y[]; };
    void main() { y[0] = a; y[1] = v.z; y[2] = m[0][1]; y[3] = m[1][0]; y[4] = list[1]; })",
                                                      {.workgroup_size = {1}});
  const LaunchOptions options{
      .push_constants = {1, 2, 3, 4, 5, 6, 7, 8, 9, -10}, .groups = {1}, .device = test_device()};
  CHECK_THAT(kernel({}, {{{5}, float32}}, options)[0], Matches(float32, {5}, {1, 4, 6, 7, -10}));
}

TEST_CASE("a kernel that updates starts from zeros or a tensor, which never changes") {
  const CustomKernel count = CustomKernel::from_glsl(R"(#version 450
    layout(binding = 0) buffer C { int counts[]; };
    layout(binding = 1) buffer K { int keys[]; };
    layout(binding = 2) buffer D { int doubled[]; };
    void main() { uint i = gl_GlobalInvocationID.x; atomicAdd(counts[keys[i]], 1); doubled[i] = 2 * keys[i]; })");
  const Tensor keys = asarray({2, 0, 2, 2}, test_device());
  const auto run = [&](KernelOutput counts) {
    return count({keys}, {std::move(counts), {{4}, int32}}, {.invocations = {4}});
  };
  const Tensor once = run({{3}, int32})[0];
  const Tensors twice = run(KernelOutput::starting_as(once));
  CHECK_THAT(twice[0], Matches(int32, {3}, {2, 0, 6}));
  CHECK_THAT(twice[1], Matches(int32, {4}, {4, 0, 4, 4}));
  CHECK_THAT(once, Matches(int32, {3}, {1, 0, 3}));

  Tensor state = once + 0;
  eval({state});
  const Stats cost =
      testing::count([&] { state = run(KernelOutput::starting_as(std::move(state)))[0]; }, test_device());
  CHECK(cost.kernels == 1);
  CHECK_THAT(state, Matches(twice[0]));
}

TEST_CASE("a sequence's numbers serve as push constants") {
  const CustomKernel kernel = CustomKernel::from_glsl(kAffine);
  const Tensor x = ramp({3}, test_device());
  const auto function = [&](std::span<const Tensor> a) {
    return kernel({a[0] + 1}, {{{3}, float32}}, {.push_constants = {a[1], a[2]}});
  };
  const Sequence sequence = Sequence::record(function, {x, 1.0, 1});
  CHECK_THAT(sequence.replay({x, 10, -1})[0], Matches(float32, {3}, {9, 19, 29}));
  CHECK_FAILS(Sequence::record(function, {x, 1.0, 1.0}), InvalidType, "push constant 1 is int32");
  CHECK_FAILS(function(Tensors{x, sum(x), sum(x)}), InvalidArgument, "bind it as a buffer");
}

TEST_CASE("thousands of custom calls with no read stay right", "[host]") {
  const CustomKernel kernel = CustomKernel::from_glsl(kAffine, {.reference = affine_on_host});
  const CustomFunction less({"a", "b"}, "a - b",
                            {.reference = [](std::span<const double> x) { return x[0] - x[1]; }});
  Tensor x = ramp({2}, reference_device());
  for (int step = 0; step < 1000; ++step) x = less(affine(kernel, x, 1, 3), 1);
  CHECK_THAT(x, Matches(float32, {2}, {2000, 2001}));
}

TEST_CASE("a faulty kernel or call is refused before it reaches a driver", "[host]") {
  const Tensor x = ramp({4}, null_device());
  const auto call = [&](const char* from, const char* to) {
    return affine(changed_affine(from, to, {.name = "mine"}), x);
  };
  CHECK_FAILS(call("* scale", "* scal"), InvalidArgument, "mine does not compile: line 8: 'scal'");
  CHECK_FAILS(call("* scale", "* scal"), InvalidArgument, "y[i] = x[i] * scal + shift;");
  CHECK_FAILS(call("void main", "void other"), InvalidArgument, "entry point");
  CHECK_FAILS(call("binding = 1", "binding = 2"), InvalidArgument, "no gap");
  CHECK_FAILS(call("binding = 1", "set = 1, binding = 1"), InvalidArgument, "set 0");
  CHECK_FAILS(call("layout(push_constant)", "layout(binding = 2)"), InvalidArgument, "uniform block");
  CHECK_FAILS(call("float x[]", "int x[]"), InvalidType, "binding 0 holds int32, but its tensor is float32");
  CHECK_FAILS(call("float x[]", "float x[5]"), InvalidArgument, "at least 20 bytes");
  CHECK_FAILS(call("y[i] = x[i]", "y[i] = x[i]++"), InvalidArgument,
              "writes 2, but the call has 1 inputs and 1 outputs");
  CHECK_FAILS(call("int shift;", "int shift; vec2 more;"), InvalidArgument,
              "4 components, but the call gives 2");
  CHECK_FAILS(call("void main() {", "shared vec4 s[9999]; void main() { s[shift].x = 1;"), Unsupported,
              "shared memory");
  CHECK_FAILS(affine(changed_affine("* scale", "* float(double(scale))"),
                     ramp({4}, null_device({.emulate = Emulate::Minimal}))),
              Unsupported, "64-bit floats");

  const CustomKernel kernel = CustomKernel::from_glsl(kAffine);
  CHECK_FAILS(affine(kernel, ramp({4}, reference_device())), Unsupported, "the option `reference`");
  CHECK_FAILS(kernel({x}, {{{4}, float32}}, {.push_constants = {1, 0.5}}), InvalidArgument, "0.5");
  CHECK_FAILS(kernel({x}, {{{4}, float32}}, {.push_constants = {1, 1}, .groups = {0}}), InvalidArgument,
              "groups");
  CHECK_FAILS(kernel({x}, {{{4}, float32}}, {.push_constants = {1, 1}, .groups = {1 << 30}}), Unsupported,
              "workgroups along axis 0");
  CHECK(affine(kernel, slice(x, {{0, 0}})).size() == 0);
}

TEST_CASE("damaged SPIR-V is refused or harmless to check", "[host]") {
  const Tensor x = ramp({4}, null_device());
  const detail::Spirv good = detail::compile_glsl(kAffine);
  CHECK_FAILS(affine(CustomKernel::from_spirv({}), x), InvalidArgument, "magic number");
  CHECK_FAILS(affine(CustomKernel::from_spirv(std::span(good).first(good.size() - 3)), x), InvalidArgument,
              "not valid");
  Random random(3);
  int refused = 0;
  for (int attempt = 0; attempt < 400; ++attempt) {
    detail::Spirv words = good;
    words[random.index(words.size())] ^= 1U << random.index(random.chance(0.7) ? 5 : 32);
    const std::optional<Error> error = error_of([&] { eval({affine(CustomKernel::from_spirv(words), x)}); });
    REQUIRE((!error || error->code() != ErrorCode::Internal));
    refused += static_cast<int>(error.has_value());
  }
  CHECK(refused > 200);
}

TEST_CASE("a custom function broadcasts, and fuses with its neighbours") {
  const CustomFunction lerp({"a", "b", "t"}, "a + (b - a) *\n clamp(t, 0.0, 1.0)",
                            {.reference = [](std::span<const double> x) {
                              return x[0] + ((x[1] - x[0]) * std::clamp(x[2], 0.0, 1.0));
                            }});
  check_against_reference(
      [&](Inputs& in) {
        const Tensor x = in.tensor({6, 11});
        return Tensors{lerp(x, tanh(in.tensor({11})), in.real() / 4), sum(lerp(1, x, x), {1}),
                       lerp(matmul(x, matrix_transpose(x)), 0, 0.5)};
      },
      {.ulps = 16, .absolute = 1e-5});
  const Tensor x = ramp({6, 11}, test_device());
  CHECK(testing::count([&] { return sum(exp(lerp(x * 2, x, 0.25)), {1}); }, test_device()).kernels == 1);
}

TEST_CASE("a custom function works in every type") {
  const CustomFunction greater({"a", "b"}, "a > b", {.result_dtype = bool_});
  const CustomFunction twice({"x"}, "x + x");
  for (const DType dtype : types_of()) {
    if (dtype == bool_) continue;
    const Tensor x = random_tensor({37}, dtype, test_device());
    CHECK_THAT(twice(x), Matches(x + x));
    CHECK_THAT(greater(x, flip(x)), Matches(x > flip(x)));
  }
  const Tensor mask = asarray({true, false}, test_device());
  CHECK_THAT(CustomFunction({"p", "q"}, "p && !q")(mask, false), Matches(mask));
  CHECK_THAT(CustomFunction({"x"}, "x / 2", {.argument_dtype = float32})(asarray({3}, test_device())),
             Matches(float32, {1}, {1.5}));
}

TEST_CASE("a custom function's text stays one expression", "[host]") {
  const Tensor x = ramp({4}, null_device());
  for (const char* text : {"x); } void evil() { (x", "x) + (x", "x // hidden", "x /* */", "\n#define a b",
                           "gl_LocalInvocationID.x", "(barrier(), x)", " "}) {
    CHECK_FAILS(CustomFunction({"x"}, text), InvalidArgument, "one GLSL expression");
  }
  for (const char* name : {"", "a b", "1a", "x) {", "gl_x"})
    CHECK_FAILS(CustomFunction({name}, "1"), InvalidArgument, "cannot name a parameter");
  CHECK_FAILS(CustomFunction({"x"}, "x +\n sine(x)")(x), InvalidArgument, "line 2: 'sine'");
  CHECK_FAILS(CustomFunction({"x"}, "x")(x, x), InvalidArgument, "takes 1 arguments, not 2");
  CHECK_FAILS(CustomFunction({"x"}, "x")(1), InvalidArgument, "scalars");
  const std::string glsl =
      explain({CustomFunction({"x"}, "-x", {.name = "a\n#error name"})(x)}, {.glsl = true, .spirv = true});
  CHECK_THAT(glsl, !Catch::Matchers::ContainsSubstring("\n#error"));
}

}  // namespace
}  // namespace vkfuse::test
