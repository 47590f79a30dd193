#include "examples/grade_photo/grade.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <vector>

#include "ir/device_limits.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"

namespace vkfuse {
namespace {

using Pixels = std::vector<std::uint8_t>;

Pixels noise(const Shape& shape) {
  std::minstd_rand random(7);
  Pixels pixels(shape[0] * shape[1] * shape[2]);
  for (std::uint8_t& value : pixels) value = static_cast<std::uint8_t>(random() % 200);
  return pixels;
}

Pixels graded(const Pixels& pixels, const Shape& shape, const Device& device) {
  const Tensor result = example::grade(asarray(pixels, shape, device));
  return result.to_vector<std::uint8_t>();
}

/// `device` is new.
Stats stats_of_grading(const Shape& shape, const Device& device) {
  const Tensor photo = asarray(Pixels(shape[0] * shape[1] * shape[2]), shape, device);
  const Tensor result = example::grade(photo);
  device.synchronize();
  return device.stats();
}

TEST_CASE("the grade is planned as at most four kernels at any size", "[example][host]") {
  const Shape shape =
      GENERATE(Shape{1, 1, 3}, Shape{1, 5000, 3}, Shape{5000, 1, 3}, Shape{2, 2, 3}, Shape{427, 641, 3},
               Shape{1280, 1920, 3}, Shape{4000, 6000, 3}, Shape{4001, 6001, 3}, Shape{8736, 11648, 3});
  CAPTURE(shape);
  const Stats stats = stats_of_grading(shape, Device::open({.name = "null", .fusion = true}));
  CHECK(stats.kernels >= 1);
  CHECK(stats.kernels <= 4);
  if (shape[0] * shape[1] < 25'000'000) CHECK(stats.dispatches <= 4);  // past that, one is split for its time
}

TEST_CASE("the grade of 24 megapixels runs as at most four dispatches", "[example]") {
  if (!test::limits_of(default_device()).fits(float32, 4000 * 6000 * 3))
    SKIP("the device's largest buffer is smaller");
  const std::uint64_t dispatches =
      stats_of_grading({4000, 6000, 3}, Device::open({.fusion = true})).dispatches;
  CHECK(dispatches >= 1);
  CHECK(dispatches <= 4);
}

TEST_CASE("the grade is within one level of the reference", "[example]") {
  const Shape shape = GENERATE(Shape{1, 1, 3}, Shape{1, 9, 3}, Shape{131, 257, 3});
  CAPTURE(shape);
  const Pixels pixels = noise(shape);
  const Pixels expected = graded(pixels, shape, Device::open({.name = "reference"}));
  const Pixels actual = graded(pixels, shape, default_device());
  REQUIRE(actual.size() == expected.size());
  int worst = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) worst = std::max(worst, std::abs(actual[i] - expected[i]));
  CHECK(worst <= 1);
}

TEST_CASE("the grade lifts a dim photo, darkens its corners and puts no halo on its edges",
          "[example][host]") {
  constexpr std::int64_t kSide = 21;
  const auto flat = [&](std::uint8_t level) {
    return graded(Pixels(kSide * kSide * 3, level), {kSide, kSide, 3}, Device::open({.name = "reference"}));
  };
  const auto at = [](const Pixels& pixels, std::int64_t y, std::int64_t x) {
    return int{pixels[(y * kSide + x) * 3]};
  };
  const Pixels dim = flat(60);
  CHECK(at(dim, 10, 10) > 70);
  CHECK(at(dim, 0, 0) < at(dim, 10, 10));
  CHECK(at(dim, 0, 0) == at(dim, 20, 20));
  CHECK(at(dim, 0, 10) <= at(dim, 1, 10));
  CHECK(at(flat(0), 10, 10) == 0);
  CHECK(at(flat(255), 10, 10) == 255);
}

}  // namespace
}  // namespace vkfuse
