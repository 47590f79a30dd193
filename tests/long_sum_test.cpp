// The error of a float32 sum must not grow with its length.

#include <algorithm>
#include <cmath>

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

constexpr std::int64_t kCount = 100'000'000;
constexpr double kBound = 1e-6;

double relative_error(const Tensor& total, double exact) {
  return std::abs(total.item<float>() - exact) / exact;
}

/// Multiples of 2^-24 from 0 up to 1, and their exact sum.
std::pair<std::vector<float>, double> uniform_values(std::int64_t count) {
  std::vector<float> values(static_cast<std::size_t>(count));
  Random random(1);
  std::uint64_t units = 0;
  for (float& value : values) {
    const std::uint64_t drawn = random.bits() >> 40U;
    units += drawn;
    value = static_cast<float>(drawn) * 0x1p-24F;
  }
  return {std::move(values), static_cast<double>(units) * 0x1p-24};
}

// The order of a sum does not depend on where its values come from, so these two need not be stored.

TEST_CASE("a float32 sum of 10^8 tenths is right to a millionth", "[sums]") {
  const Tensor tenths = broadcast_to(asarray({0.1F}), {kCount});
  CHECK(relative_error(sum(tenths), kCount * double{0.1F}) <= kBound);
}

TEST_CASE("a float32 sum of 10^8 uniform values is right to a millionth", "[sums]") {
  constexpr std::int64_t kRepeats = 100;
  const auto [values, exact] = uniform_values(kCount / kRepeats);
  const Tensor repeated = broadcast_to(asarray(values), {kRepeats, kCount / kRepeats});  // fits any device
  CHECK(relative_error(sum(repeated), kRepeats * exact) <= kBound);
}

// Hidden, as it takes 400 MB on the host and on the device.
TEST_CASE("float32 sums of 10^8 stored values are right to a millionth", "[.][long_sums]") {
  auto [values, exact] = uniform_values(kCount);
  const double of_uniform = relative_error(sum(asarray(values)), exact);
  std::ranges::fill(values, 0.1F);
  const double of_tenths = relative_error(sum(asarray(values)), kCount * double{0.1F});
  WARN("relative errors: " << of_uniform << " on uniform values, " << of_tenths << " on tenths");
  CHECK(of_uniform <= kBound);
  CHECK(of_tenths <= kBound);
}

}  // namespace
}  // namespace vkfuse::test
