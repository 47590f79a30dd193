#include <cmath>

#include "tests/ops/expectations.hpp"
#include "tests/ops/lines.hpp"

namespace vkfuse::test {
namespace {

template <class Combine>
HostTensor running(HostTensor x, std::size_t axis, Combine combine) {
  for (const Line& line : lines_of(x.shape, axis)) {
    for (std::size_t k = 1; k < line.size(); ++k)
      x.values[line[k]] = combine(x.values[line[k - 1]], x.values[line[k]]);
  }
  return x;
}

void check_sums(const Shape& shape, std::size_t axis, DType dtype, const Device& device = test_device()) {
  CAPTURE(shape, axis, dtype);
  const HostTensor x = whole_numbers(shape, dtype, 0, 9);
  check_equal(cumulative_sum(upload(x, device), static_cast<std::int64_t>(axis)),
              running(x, axis, std::plus()));
}

TEST_CASE("running totals follow the standard's rules", "[ops][cumulative]") {
  const Device device = test_device();
  const Tensor x = asarray({1, 2, 3, 4, 5, 6}, {2, 3}, device);
  Expectations expect;
  expect(cumulative_sum(x, -1), int32, {2, 3}, {1, 3, 6, 4, 9, 15});
  expect(cumulative_sum(x, 0, {.include_initial = true}), int32, {3, 3}, {0, 0, 0, 1, 2, 3, 5, 7, 9});
  expect(cumulative_prod(x, 1, {.dtype = float32, .include_initial = true}), float32, {2, 4},
         {1, 1, 2, 6, 1, 4, 20, 120});
  expect(cumulative_sum(asarray({true, false, true}, device)), int32, {3}, {1, 1, 2});
  expect(cumulative_sum(asarray<std::uint8_t>({200, 100}, device)), uint32, {2}, {200, 300});
  expect(cumulative_sum(asarray({100, 100}, device), 0, {.dtype = int8}), int8, {2}, {100, -56});
  expect(cumulative_sum(asarray({1.5F, 1.5F}, device), 0, {.dtype = int32}), int32, {2}, {1, 2});
  expect(cumulative_sum(asarray(7, device)), int32, {1}, {7});
  expect(cumulative_sum(zeros({2, 0}, {.device = device}), 1), float32, {2, 0}, {});
  expect(cumulative_prod(zeros({2, 0}, {.device = device}), 1, {.include_initial = true}), float32, {2, 1},
         {1, 1});
  expect(cumulative_sum(upload({float32, {4}, {-0.0, kInf, -kInf, 1}}, device)), float32, {4},
         {-0.0, kInf, kNan, kNan});
  expect.check();
}

TEST_CASE("running sums are right at every number of chunks and levels", "[ops][cumulative]") {
  for (const std::int64_t length : {1, 2, 127, 128, 129, 256, 257, 1000, 16384, 16385, 16513, 70001})
    check_sums({length}, 0, float32);
  check_sums({16641}, 0, float32, unfused_device());
}

TEST_CASE("running sums are right along any axis", "[ops][cumulative]") {
  for (const std::size_t axis : {0U, 1U, 2U}) check_sums({3, 131, 5}, axis, int32);
  // Large enough to move packs: across lines, along them, and neither.
  check_sums({3, 301, 76}, 1, int32);
  check_sums({259, 260}, 1, int32);
  check_sums({259, 261}, 1, int32);
}

TEST_CASE("running totals work for every type", "[ops][cumulative]") {
  for (const DType dtype : types_of()) {
    if (dtype == bool_) continue;
    CAPTURE(dtype);
    const HostTensor x = whole_numbers({120}, dtype, 0, 1);
    check_equal(cumulative_sum(upload(x, test_device()), 0, {.dtype = dtype}), running(x, 0, std::plus()));
  }
  for (const DType dtype : {int64, float64}) {
    if (has_type(dtype)) check_sums({66001}, 0, dtype);
  }
}

TEST_CASE("running products carry over from chunk to chunk", "[ops][cumulative]") {
  HostTensor x = whole_numbers({2, 700}, float32, -1, 1);
  for (double& value : x.values) value = value == 0 ? -1 : std::exp2(value);
  check_equal(cumulative_prod(upload(x, test_device()), 1), running(x, 1, std::multiplies()));
}

TEST_CASE("running sums keep the sign of zero, and 16-bit floats accumulate in float32",
          "[ops][cumulative]") {
  const HostTensor zeros{float32, {300}, std::vector(300, -0.0)};
  check_equal(cumulative_sum(upload(zeros, test_device())), zeros);
  for (const DType dtype : {float16, bfloat16}) {
    const HostTensor ones{dtype, {5000}, std::vector(5000, 1.0)};
    HostTensor expected = running(ones, 0, std::plus());
    for (double& value : expected.values) value = round_to(dtype, value);
    check_equal(cumulative_sum(upload(ones, test_device())), expected);
  }
}

TEST_CASE("running sums of views and computed values match the reference", "[ops][cumulative]") {
  const Device device = GENERATE(test_device(), unfused_device());
  check_against_reference(
      [](Inputs& inputs) {
        const Tensor x = inputs.tensor({150, 7}, int32);
        return std::vector{cumulative_sum(flip(matrix_transpose(x)) * inputs.integer(), 1) + 1};
      },
      {}, device);
}

TEST_CASE("a running sum takes in its operand, and its last step joins its consumer", "[host][cumulative]") {
  const Device device = null_device();
  const Tensor x = ramp({1000}, device);
  const Tensor y = exp(cumulative_sum(x * 2));
  eval({y});
  CHECK(device.stats().dispatches == 3);
}

TEST_CASE("running totals refuse bad arguments", "[host][cumulative]") {
  const Tensor x = ramp({2, 3}, null_device());
  CHECK_FAILS(cumulative_sum(x), InvalidArgument, "cumulative_sum: [2, 3] has several axes");
  CHECK_FAILS(cumulative_prod(x, 2), InvalidArgument, "cumulative_prod: axis 2 is out of range");
  CHECK_FAILS(cumulative_sum(x, 0, {.dtype = bool_}), InvalidType, "cumulative_sum: not defined for bool");
}

}  // namespace
}  // namespace vkfuse::test
