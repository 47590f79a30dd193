#include "tests/support/checks.hpp"
#include "tests/support/lowered.hpp"
#include "tests/support/temporary_folder.hpp"

namespace vkfuse::test {
namespace {

TEST_CASE("every candidate schedule is right") {
  const int candidate = GENERATE(1, 2, 3);
  static_assert(detail::DeviceLimits::Tuning::kCandidates == 4);
  const Device device =
      lowered_device([&](auto& capabilities) { capabilities.limits.tuning = {candidate, candidate}; });
  check_against_reference(
      [](Inputs& in) {
        return std::vector{nn::softmax(in.tensor({7, 100})), var(in.tensor({5, 777}), {1}),
                           argmax(in.tensor({3, 2500}), {1}),
                           matmul(in.tensor({2, 133, 37}), matrix_transpose(in.tensor({70, 37}))) + 1};
      },
      {.ulps = 16, .absolute = 1e-4}, device);
}

TEST_CASE("the autotuner times the candidates once, and remembers", "[.][autotune]") {
  const TemporaryFolder folder;
  int timings = 0;
  const LogCallback before = set_log_callback(
      [&](LogLevel, std::string_view text) { timings += static_cast<int>(text.starts_with("autotune")); });
  const Device first = Device::open({.cache_dir = folder.path(), .autotune = true});
  const Device second = Device::open({.cache_dir = folder.path(), .autotune = true});
  set_log_callback(before);
  CHECK(timings == 1);
  CHECK(limits_of(first).tuning.row == limits_of(second).tuning.row);
  CHECK(limits_of(first).tuning.contract == limits_of(second).tuning.contract);
  CHECK(second.stats().ops == 0);
}

TEST_CASE("float16 products use cooperative matrices where there are any, and float32 ones never") {
  const Device device = test_device();
  const bool has_them = limits_of(device).cooperative.share() != 0;
  if (device.info().driver.starts_with("llvmpipe Mesa 26") && limits_of(device).subgroup_size >= 8)
    CHECK(has_them == (!limits_of(device).cpu && limits_of(device).subgroup_size == 8));
  const auto uses_them = [&](DType dtype) {
    const Tensor x = ramp({64, 64}, device, dtype);
    return explain({matmul(x, x)}).find("cooperative") != std::string::npos;
  };
  CHECK(uses_them(float16) == has_them);
  CHECK_FALSE(uses_them(float32));

  check_against_reference(
      [](Inputs& in) {
        const Tensor a = in.tensor({2, 45, 50}, float16);
        const Tensor b = in.tensor({50, 70}, float16);
        const Tensor tiny = in.tensor({20, 32}, float16) * 0x1p-17;  // denormals
        return std::vector{matmul(a, b), matmul(matrix_transpose(b), matrix_transpose(a)),
                           matmul(in.tensor({9, 1100}, float16), in.tensor({1100, 8}, float16)),
                           matmul(tiny, in.tensor({32, 20}, float16) * 1024)};
      },
      {.ulps = 1, .absolute = 1e-4});
}

}  // namespace
}  // namespace vkfuse::test
