// The literal results are NumPy 2.4's, in 32-bit types, except where a comment says otherwise.

#include <cstdint>

#include "tests/ops/expectations.hpp"

namespace vkfuse::test {
namespace {

void check_views(const Device& device) {
  const Tensor x = ramp({2, 3}, device, int32);
  const Tensor v = ramp({6}, device, int32);
  const Tensor cube = ramp({2, 3, 2}, device, int32);
  Expectations expect;
  expect(broadcast_to(x, {2, 2, 3}), int32, {2, 2, 3}, {0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5});
  expect(broadcast_to(x, {0, 2, 3}), int32, {0, 2, 3}, {});
  expect(reshape(x, {-1, 2}), int32, {3, 2}, {0, 1, 2, 3, 4, 5});
  expect(reshape(matrix_transpose(x), {-1}), int32, {6}, {0, 3, 1, 4, 2, 5});
  expect(reshape(slice(x, {{0, 0}}), {5, -1}), int32, {5, 0}, {});
  expect(permute_dims(cube, {1, -1, 0}), int32, {3, 2, 2}, {0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11});
  expect(matrix_transpose(cube), int32, {2, 2, 3}, {0, 2, 4, 1, 3, 5, 6, 8, 10, 7, 9, 11});
  expect(expand_dims(x), int32, {1, 2, 3}, {0, 1, 2, 3, 4, 5});
  expect(expand_dims(x, -1), int32, {2, 3, 1}, {0, 1, 2, 3, 4, 5});
  expect(expand_dims(x, -2), int32, {2, 1, 3}, {0, 1, 2, 3, 4, 5});
  expect(squeeze(reshape(v, {1, 6, 1, 1}), {0, -1}), int32, {6, 1}, {0, 1, 2, 3, 4, 5});
  expect(flip(x), int32, {2, 3}, {5, 4, 3, 2, 1, 0});
  expect(flip(cube, {0, -1}), int32, {2, 3, 2}, {7, 6, 9, 8, 11, 10, 1, 0, 3, 2, 5, 4});
  expect(flip(x, {}), int32, {2, 3}, {0, 1, 2, 3, 4, 5});
  expect(slice(x, {{1}}), int32, {1, 3}, {3, 4, 5});
  expect(slice(x, {{}, {{}, -1}}), int32, {2, 2}, {0, 1, 3, 4});
  expect(slice(v, {{1, 100, 2}}), int32, {3}, {1, 3, 5});
  expect(slice(v, {{-100, -2}}), int32, {4}, {0, 1, 2, 3});
  expect(slice(v, {{.step = -2}}), int32, {3}, {5, 3, 1});
  expect(slice(v, {{4, 0, -3}}), int32, {2}, {4, 1});
  expect(slice(v, {{100, -100, -1}}), int32, {6}, {5, 4, 3, 2, 1, 0});
  expect(slice(v, {{-100, {}, -1}}), int32, {0}, {});
  expect(slice(v, {{4, 2}}), int32, {0}, {});
  expect(slice(v, {{INT64_MIN, INT64_MAX, INT64_MAX}}), int32, {1}, {0});
  expect(slice(v, {{INT64_MAX, INT64_MIN, INT64_MIN}}), int32, {1}, {5});
  expect.check();
}

TEST_CASE("views give NumPy's values on the reference", "[ops][host]") { check_views(reference_device()); }
TEST_CASE("views give NumPy's values on the device", "[ops]") { check_views(test_device()); }

void check_joins(const Device& device) {
  const Tensor x = upload({int32, {2, 2}, {1, 2, 3, 4}}, device);
  const Tensor row = upload({uint8, {1, 2}, {8, 9}}, device);
  const Tensor none = upload({float32, {0, 2}, {}}, device);
  const Tensor one = upload({int32, {}, {5}}, device);
  Expectations expect;
  expect(pad(row, 1), uint8, {3, 4}, {0, 0, 0, 0, 0, 8, 9, 0, 0, 0, 0, 0});
  expect(pad(row, {{0, 1}}), uint8, {2, 3}, {8, 9, 0, 0, 0, 0});
  expect(pad(x, {{1, 0}, {0, 2}}, {.constant_values = -1}), int32, {3, 4},
         {-1, -1, -1, -1, 1, 2, -1, -1, 3, 4, -1, -1});
  expect(pad(none, {{1, 0}, {0, 1}}, {.constant_values = 0.5}), float32, {1, 3}, {0.5, 0.5, 0.5});
  expect(pad(one, 3), int32, {}, {5});
  expect(concat({x, row}), int32, {3, 2}, {1, 2, 3, 4, 8, 9});
  expect(concat({x, x + 4, x}, -1), int32, {2, 6}, {1, 2, 5, 6, 1, 2, 3, 4, 7, 8, 3, 4});
  expect(concat({none, row, none}), float32, {1, 2}, {8, 9});
  expect(concat({none, none}, 1), float32, {0, 4}, {});
  expect(concat({x, one, row}, std::nullopt), int32, {7}, {1, 2, 3, 4, 5, 8, 9});
  expect(stack({x, -x}), int32, {2, 2, 2}, {1, 2, 3, 4, -1, -2, -3, -4});
  expect(stack({x, -x}, -1), int32, {2, 2, 2}, {1, -1, 2, -2, 3, -3, 4, -4});
  expect(stack({one, one + 1, one * 2}), int32, {3}, {5, 6, 10});
  expect(stack({none}, 1), float32, {0, 1, 2}, {});
  expect.check();
}

TEST_CASE("joins give NumPy's values on the reference", "[ops][host]") { check_joins(reference_device()); }
TEST_CASE("joins give NumPy's values on the device", "[ops]") { check_joins(test_device()); }

void check_rearranging(const Device& device) {
  const Tensor x = ramp({2, 3}, device, int16);
  const Tensor cube = ramp({2, 3, 2}, device, int16);
  const Tensor column = upload({bool_, {2, 1}, {1, 0}}, device);
  const Tensor none = ramp({2, 0}, device, int16);
  const std::vector<Tensor> together = broadcast_arrays({column, ramp({3}, device)});
  const std::vector<Tensor> layers = unstack(cube, -2);
  CHECK(layers.size() == 3);
  CHECK(unstack(none, 1).empty());
  Expectations expect;
  expect(together.at(0), bool_, {2, 3}, {1, 1, 1, 0, 0, 0});
  expect(together.at(1), float32, {2, 3}, {0, 1, 2, 0, 1, 2});
  expect(layers.at(2), int16, {2, 2}, {4, 5, 10, 11});
  expect(moveaxis(cube, {0}, {-1}), int16, {3, 2, 2}, {0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11});
  expect(moveaxis(cube, {2, 0}, {0, 2}), int16, {2, 3, 2}, {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11});
  expect(roll(x, 2), int16, {2, 3}, {4, 5, 0, 1, 2, 3});
  expect(roll(x, INT64_MIN), int16, {2, 3}, {2, 3, 4, 5, 0, 1});
  expect(roll(x, -4, {1}), int16, {2, 3}, {1, 2, 0, 4, 5, 3});
  expect(roll(x, 1, {0, 1}), int16, {2, 3}, {5, 3, 4, 2, 0, 1});
  expect(roll(x, {2, 1}, {-1, 0}), int16, {2, 3}, {4, 5, 3, 1, 2, 0});
  expect(roll(none, 1, {0, 1}), int16, {2, 0}, {});
  expect(tile(x, {2}), int16, {2, 6}, {0, 1, 2, 0, 1, 2, 3, 4, 5, 3, 4, 5});
  expect(tile(column, {2, 2, 2}), bool_, {2, 4, 2}, {1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0});
  expect(tile(x, {0, 2}), int16, {0, 6}, {});
  expect(tile(x, {}), int16, {2, 3}, {0, 1, 2, 3, 4, 5});
  expect(tile(column, {2, 1, 1, 1, 1, 1, 1, 2}), bool_, {2, 1, 1, 1, 1, 1, 2, 2}, {1, 1, 0, 0, 1, 1, 0, 0});
  expect.check();
}

TEST_CASE("rearranging gives NumPy's values on the reference", "[ops][host]") {
  check_rearranging(reference_device());
}
TEST_CASE("rearranging gives NumPy's values on the device", "[ops]") { check_rearranging(test_device()); }

TEST_CASE("a view that changes nothing records nothing", "[ops][host]") {
  const Device device = null_device();
  const Tensor x = ramp({1, 3}, device);
  const Tensor none = ramp({0, 3}, device);
  const std::vector<Tensor> same = {
      broadcast_to(x, {1, 3}), reshape(x, {-1, 3}), permute_dims(x, {0, 1}), squeeze(x, {}), flip(x, {0}),
      slice(x, {{}, {0, 9}}),  pad(x, 0),           concat({x, none})};
  CHECK(device.stats().ops == 0);
}

TEST_CASE("manipulation errors name the operation and the values", "[ops][host]") {
  const Device device = reference_device();
  const Tensor x = ramp({2, 3}, device);
  const Tensor none = ramp({0, 3}, device);
  const Tensor deep = ramp({1, 1, 1, 1, 1, 1, 1, 1}, device);
  constexpr std::int64_t kWraps = std::int64_t{1} << 32;
  CHECK_FAILS(broadcast_to(x, {3}), InvalidArgument, "broadcast_to: cannot turn [2, 3] into [3]");
  CHECK_FAILS(broadcast_to(x, {2, 1}), InvalidArgument, "broadcast_to: cannot turn [2, 3] into [2, 1]");
  CHECK_FAILS(broadcast_to(x, {-1, 2, 3}), InvalidArgument, "broadcast_to: ");
  CHECK_FAILS(reshape(x, {4}), InvalidArgument, "reshape: cannot turn [2, 3] into [4]");
  CHECK_FAILS(reshape(x, {4, -1}), InvalidArgument, "do not divide");
  CHECK_FAILS(reshape(x, {-1, -1}), InvalidArgument, "one length may be -1");
  CHECK_FAILS(reshape(x, {-2, -3}), InvalidArgument, "no other may be negative");
  CHECK_FAILS(reshape(none, {0, -1}), InvalidArgument, "could be anything");
  CHECK_FAILS(reshape(none, {kWraps, kWraps}), InvalidArgument, "the numbers of elements differ");
  CHECK_FAILS(permute_dims(x, {0}), InvalidArgument, "permute_dims: {0} must name each axis of [2, 3] once");
  CHECK_FAILS(permute_dims(x, {1, -1}), InvalidArgument, "permute_dims: axis 1 is given twice in {1, -1}");
  CHECK_FAILS(matrix_transpose(ramp({3}, device)), InvalidArgument, "needs at least two axes, not [3]");
  CHECK_FAILS(expand_dims(x, 3), InvalidArgument, "expand_dims: axis 3 is out of range for rank 3");
  CHECK_FAILS(expand_dims(deep), InvalidArgument, "already has the most axes");
  CHECK_FAILS(squeeze(x, {0}), InvalidArgument, "squeeze: axis 0 of [2, 3] does not have length 1");
  CHECK_FAILS(flip(x, {-3}), InvalidArgument, "flip: axis -3 is out of range for rank 2");
  CHECK_FAILS(flip(x, {0, 1, 2, 3, 4, 5, 6, 7, 8}), InvalidArgument, "at most 8 entries, not 9");
  CHECK_FAILS(slice(x, {{}, {}, {}}), InvalidArgument, "slice: 3 slices are too many for [2, 3]");
  CHECK_FAILS(slice(x, {{}, {.step = 0}}), InvalidArgument, "slice: the step on axis 1 is 0");
  CHECK_FAILS(pad(x, -1), InvalidArgument, "pad: the widths on axis 0 are -1 and -1");
  CHECK_FAILS(pad(x, INT64_MAX), InvalidArgument, "pad: the widths on axis 0");
  CHECK_FAILS(pad(x, 1 << 30), Unsupported, "pad: ");
  CHECK_FAILS(pad(deep, {{1, 1}, {1, 1}}), InvalidArgument, "pad: 2 pairs of widths do not suit");
  CHECK_FAILS(concat(std::vector<Tensor>{}), InvalidArgument, "concat: needs at least one tensor");
  CHECK_FAILS(concat({x, none}, 1), InvalidArgument,
              "concat: shapes [2, 3] and [0, 3] may differ only on axis 1");
  CHECK_FAILS(concat({x, deep}), InvalidArgument, "concat: shapes ");
  CHECK_FAILS(concat({ramp({}, device)}), InvalidArgument, "concat: axis 0 is out of range for rank 0");
  CHECK_FAILS(concat({x, ramp({0, 3}, null_device())}), InvalidArgument, "different devices");
  CHECK_FAILS(stack({x, none}), InvalidArgument, "stack: shapes [2, 3] and [0, 3] differ");
  CHECK_FAILS(stack({deep, deep}), InvalidArgument, "stack: ");
  CHECK_FAILS(broadcast_arrays({x, none}), InvalidArgument, "broadcast_arrays: shapes [2, 3] and [0, 3]");
  CHECK_FAILS(moveaxis(x, {0, 1}, {0}), InvalidArgument, "moveaxis: {0, 1} and {0} must have as many axes");
  CHECK_FAILS(moveaxis(x, {0, 1}, {1, -1}), InvalidArgument, "moveaxis: axis 1 is given twice");
  CHECK_FAILS(roll(x, {1, 2}, {0}), InvalidArgument, "roll: 2 shifts do not suit the axes {0}");
  CHECK_FAILS(tile(x, {-1}), InvalidArgument, "tile: the repetitions [-1] must not be negative");
  CHECK_FAILS(tile(x, {kWraps, INT64_MAX}), Unsupported, "tile: [2, 3] repeated");
  CHECK_FAILS(unstack(x, 2), InvalidArgument, "unstack: axis 2 is out of range for rank 2");
}

}  // namespace
}  // namespace vkfuse::test
