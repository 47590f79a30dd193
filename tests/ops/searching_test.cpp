// The operations that find positions: nonzero, searchsorted, the unique family and repeat.

#include <algorithm>
#include <map>

#include "tests/ops/expectations.hpp"
#include "tests/ops/lines.hpp"

namespace vkfuse::test {
namespace {

HostTensor list(std::vector<double> values, DType dtype = int32) {
  const Shape shape = {std::ssize(values)};
  return {dtype, shape, std::move(values)};
}

TEST_CASE("nonzero lists the indices in row-major order", "[ops][searching]") {
  const Device device = test_device();
  const std::vector<Tensor> special = nonzero(upload({float32, {4}, {-0.0, kNan, 0, -2}}, device));
  REQUIRE(special.size() == 1);
  CHECK_THAT(special[0], Matches(int32, {2}, {1, 3}));
  for (const Shape& shape : {Shape{2, 3}, Shape{2, 0}}) {
    const std::vector<Tensor> none = nonzero(zeros(shape, {.device = device}));
    REQUIRE(none.size() == 2);
    for (const Tensor& indices : none) CHECK_THAT(indices, Matches(int32, {0}, {}));
  }

  const HostTensor x = whole_numbers({7, 11, 13}, uint8, 0, 1);
  std::array<std::vector<double>, 3> expected;
  for (int i = 0; i < std::ssize(x.values); ++i) {
    const std::array coordinates = {i / 143, i / 13 % 11, i % 13};
    for (std::size_t axis = 0; axis < 3 && x.values[i] != 0; ++axis)
      expected[axis].push_back(coordinates[axis]);
  }
  const std::vector<Tensor> indices = nonzero(upload(x, GENERATE(test_device(), unfused_device())));
  REQUIRE(indices.size() == 3);
  for (std::size_t axis = 0; axis < 3; ++axis) check_equal(indices[axis], list(expected[axis]));
}

TEST_CASE("searchsorted follows the order of sort", "[ops][searching]") {
  const Device device = test_device();
  const Tensor x = upload({float32, {6}, {-1, -0.0, 0, kInf, kNan, kNan}}, device);
  const Tensor wanted = upload({float32, {2, 2}, {0, kNan, -kInf, kInf}}, device);
  const Tensor integers = asarray({30, 10, 20}, device);
  Expectations expect;
  expect(searchsorted(x, wanted), int32, {2, 2}, {1, 4, 0, 3});
  expect(searchsorted(x, wanted, {.side = Side::Right}), int32, {2, 2}, {3, 6, 0, 4});
  expect(searchsorted(integers, asarray({10.5F, 31.0F}, device), {.sorter = argsort(integers)}), int32, {2},
         {1, 3});
  expect(searchsorted(slice(x, {{0, 0}}), wanted), int32, {2, 2}, {0, 0, 0, 0});
  expect(searchsorted(asarray({-5, 7}, device), asarray({0U, UINT32_MAX}, device)), int32, {2}, {1, 2});
  expect(searchsorted(asarray({0U, UINT32_MAX}, device), asarray<std::int8_t>({-1, 1}, device)), int32, {2},
         {0, 1});
  expect(searchsorted(x, slice(x, {{0, 0}})), int32, {0}, {});
  expect(searchsorted(slice(integers, {{0, 1}}), asarray(31, device)), int32, {}, {1});
  expect.check();
  CHECK_FAILS(download(searchsorted(integers, integers, {.sorter = integers})), OutOfRange,
              "searchsorted: the index 30");
}

TEST_CASE("searchsorted agrees with the standard library", "[ops][searching]") {
  const auto check = [](std::int64_t length, DType dtype, const Device& device) {
    CAPTURE(length, dtype);
    HostTensor sorted = whole_numbers({length}, dtype, 1, 100);
    std::ranges::sort(sorted.values);
    const HostTensor wanted = whole_numbers({301}, dtype, 0, 101, 2);
    std::vector<double> left;
    std::vector<double> right;
    for (const double value : wanted.values) {
      const auto equal = std::ranges::equal_range(sorted.values, value);
      left.push_back(static_cast<double>(equal.begin() - sorted.values.begin()));
      right.push_back(static_cast<double>(equal.end() - sorted.values.begin()));
    }
    check_equal(searchsorted(upload(sorted, device), upload(wanted, device)), list(left));
    check_equal(searchsorted(upload(sorted, device), upload(wanted, device), {.side = Side::Right}),
                list(right));
  };
  for (const std::int64_t length : {2, 3, 16, 17, 256, 70001}) check(length, int32, test_device());
  for (const DType dtype : {uint8, bfloat16, int64, float64}) {
    if (has_type(dtype)) check(13, dtype, test_device());
  }
  check(100, int32, unfused_device());
}

TEST_CASE("each NaN is unique, and the zeros are one value", "[ops][searching]") {
  const Device device = test_device();
  const Tensor x = upload({float32, {2, 4}, {2, kNan, -0.0, 2, 0, kNan, -3, 2}}, device);
  const std::vector<double> values = {-3, -0.0, 2, kNan, kNan};
  const std::vector<double> inverse = {2, 3, 1, 2, 1, 4, 0, 2};
  const UniqueAllResult none = unique_all(zeros({0, 3}, {.device = device}));
  const UniqueAllResult one = unique_all(asarray(true, device));
  Expectations expect;
  expect(unique_values(x), float32, {5}, values);
  expect(unique_all(x).indices, int32, {5}, {6, 2, 0, 1, 5});
  expect(unique_counts(x).values, float32, {5}, values);
  expect(unique_counts(x).counts, int32, {5}, {1, 2, 3, 1, 1});
  expect(unique_inverse(x).values, float32, {5}, values);
  expect(unique_inverse(x).inverse_indices, int32, {2, 4}, inverse);
  expect(none.values, float32, {0}, {});
  expect(none.counts, int32, {0}, {});
  expect(none.inverse_indices, int32, {0, 3}, {});
  expect(one.values, bool_, {1}, {1});
  expect(one.counts, int32, {1}, {1});
  expect(one.inverse_indices, int32, {}, {0});
  expect.check();
}

TEST_CASE("unique_all agrees with a map", "[ops][searching]") {
  const auto check = [](const HostTensor& x, const Device& device) {
    CAPTURE(x.dtype, x.shape);
    std::map<double, std::vector<std::size_t>> places;
    for (std::size_t i = 0; i < x.values.size(); ++i) places[x.values[i]].push_back(i);
    std::vector<double> values;
    std::vector<double> indices;
    std::vector<double> counts;
    std::vector<double> inverse(x.values.size());
    for (const auto& [value, at] : places) {
      for (const std::size_t i : at) inverse[i] = static_cast<double>(values.size());
      values.push_back(value);
      indices.push_back(static_cast<double>(at.front()));
      counts.push_back(static_cast<double>(at.size()));
    }
    const UniqueAllResult result = unique_all(upload(x, device));
    check_equal(result.values, list(values, x.dtype));
    check_equal(result.indices, list(indices));
    check_equal(result.inverse_indices, list(inverse));
    check_equal(result.counts, list(counts));
  };
  check(whole_numbers({20001}, int32, -4000, 4000), test_device());
  check(whole_numbers({301}, int32, -40, 40), unfused_device());
  for (const DType dtype : {int8, float16, uint64}) {
    if (has_type(dtype)) check(whole_numbers({50}, dtype, 0, 30), test_device());
  }
}

TEST_CASE("repeat takes one count, or one for each element", "[ops][searching]") {
  const Device device = test_device();
  const Tensor x = asarray({1, 2, 3, 4}, {2, 2}, device);
  const Tensor none = zeros({0, 2}, {.device = device});
  Expectations expect;
  expect(repeat(x, 2), int32, {8}, {1, 1, 2, 2, 3, 3, 4, 4});
  expect(repeat(x, 2, 0), int32, {4, 2}, {1, 2, 1, 2, 3, 4, 3, 4});
  expect(repeat(x, 0, -1), int32, {2, 0}, {});
  expect(repeat(none, 3, 1), float32, {0, 6}, {});
  expect(repeat(asarray(true, device), 2), bool_, {2}, {1, 1});
  expect(repeat(x, asarray({0, 3, 0, 1}, device)), int32, {4}, {2, 2, 2, 4});
  expect(repeat(x, asarray<std::uint8_t>({1, 2}, device), 1), int32, {2, 3}, {1, 2, 2, 3, 4, 4});
  expect(repeat(x, asarray(2, device), 1), int32, {2, 4}, {1, 1, 2, 2, 3, 3, 4, 4});
  expect(repeat(x, asarray({0, 0}, device), 0), int32, {0, 2}, {});
  expect(repeat(none, asarray({1, 2}, device), 1), float32, {0, 3}, {});
  expect(repeat(none, asarray(2, device), 0), float32, {0, 2}, {});
  expect.check();

  const HostTensor counts = whole_numbers({1001}, int32, 0, 3);
  std::vector<double> expected;
  for (int i = 0; i < 1001; ++i)
    expected.insert(expected.end(), static_cast<std::size_t>(counts.values[i]), i);
  check_equal(repeat(ramp({1001}, device), upload(counts, device)), list(expected, float32));
}

TEST_CASE("repeat refuses counts that are negative or add up to too many", "[ops][searching]") {
  const Device device = test_device();
  const Tensor x = ramp({3}, device);
  CHECK_FAILS(repeat(x, -1), InvalidArgument, "repeat: the count -1 is negative");
  CHECK_FAILS(repeat(x, INT64_MAX), Unsupported, "repeat: [3] cannot be repeated");
  CHECK_FAILS(repeat(x, asarray({5, -2, 1}, device)), InvalidArgument, "repeat: the count -2 is negative");
  CHECK_FAILS(repeat(x, asarray({INT32_MAX, INT32_MAX, 5}, device)), Unsupported,
              "repeat: the counts add up");
  CHECK_FAILS(repeat(x, asarray({0U, UINT32_MAX, 0U}, device)), Unsupported, "repeat: the counts add up");
}

TEST_CASE("searches refuse bad arguments", "[host][searching]") {
  const Tensor x = ramp({2, 3}, null_device(), int32);
  const Tensor line = reshape(x, {6});
  CHECK_FAILS(nonzero(sum(x)), InvalidArgument, "nonzero: needs at least one axis");
  CHECK_FAILS(searchsorted(x, x), InvalidArgument, "searchsorted: x1 must have one axis, not [2, 3]");
  CHECK_FAILS(searchsorted(line, x, {.sorter = x}), InvalidArgument,
              "the sorter has shape [2, 3], but x1 has [6]");
  CHECK_FAILS(searchsorted(line, x, {.sorter = line * 0.5}), InvalidType,
              "searchsorted: not defined for float32");
  CHECK_FAILS(repeat(x, line, 0), InvalidArgument,
              "repeat: counts of shape [6] do not suit an axis of length 2");
  CHECK_FAILS(repeat(x, line * 0.5), InvalidType, "repeat: not defined for float32");
  CHECK_FAILS(unique_values(Tensor()), InvalidArgument, "unique_values: the tensor has no value");
}

}  // namespace
}  // namespace vkfuse::test
