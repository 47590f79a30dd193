// The expected values are NumPy's.

#include "tests/ops/expectations.hpp"
#include "tests/ops/lines.hpp"

namespace vkfuse::test {
namespace {

constexpr Slice kAll;

Tensor with(Tensor x, std::initializer_list<Subscript> key, TensorOrScalar value) {
  setitem(x, key, value);
  return x;
}

Tensor with_slice(Tensor x, std::initializer_list<Slice> slices, TensorOrScalar value) {
  assign_slice(x, slices, value);
  return x;
}

TEST_CASE("getitem reads integers, slices, ellipses and new axes", "[ops][subscripts]") {
  const Tensor x = ramp({2, 3, 4}, test_device(), int32);
  Expectations expect;
  expect(getitem(x, {1, -1, 2}), int32, {}, {22});
  expect(getitem(x, {-1, Slice{.step = -2}}), int32, {2, 4}, {20, 21, 22, 23, 12, 13, 14, 15});
  expect(getitem(x, {newaxis, ellipsis, 1, newaxis}), int32, {1, 2, 3, 1}, {1, 5, 9, 13, 17, 21});
  expect(getitem(x, {0, Slice{2, 1}}), int32, {0, 4}, {});
  expect(getitem(asarray(5, test_device()), {}), int32, {}, {5});
  expect.check();
}

TEST_CASE("getitem broadcasts tensors of indices, and places their axes as NumPy does", "[ops][subscripts]") {
  const Device device = test_device();
  const Tensor x = ramp({2, 3, 4}, device, int32);
  const Tensor pair = asarray({1, 0}, device);
  const Tensor column = asarray<std::int8_t>({-1, 0}, {2, 1}, device);
  Expectations expect;
  expect(getitem(x, {pair, column, pair}), int32, {2, 2}, {21, 8, 13, 0});
  expect(getitem(x, {kAll, pair, pair}), int32, {2, 2}, {5, 0, 17, 12});
  expect(getitem(x, {pair, kAll, pair}), int32, {2, 3}, {13, 17, 21, 0, 4, 8});
  expect(getitem(x, {0, kAll, pair}), int32, {2, 3}, {1, 5, 9, 0, 4, 8});
  expect(getitem(x, {kAll, 2, pair}), int32, {2, 2}, {9, 8, 21, 20});
  expect(getitem(x, {Slice{1}, pair, ellipsis, 3}), int32, {2, 1}, {19, 15});
  expect(getitem(x, {newaxis, 1, asarray(2, device)}), int32, {1, 4}, {20, 21, 22, 23});
  expect(getitem(x, {kAll, slice(pair, {{0, 0}})}), int32, {2, 0, 4}, {});
  expect.check();
}

TEST_CASE("getitem reads masks over any axes", "[ops][subscripts]") {
  const Device device = test_device();
  const Tensor x = ramp({2, 3, 2}, device, int32);
  const Tensor middle = asarray({true, false, true}, device);
  Expectations expect;
  expect(getitem(x, {x % 5 == 0}), int32, {3}, {0, 5, 10});
  expect(getitem(x, {x < 0}), int32, {0}, {});
  expect(getitem(x, {asarray({false, true, false, true, false, false}, {2, 3}, device)}), int32, {2, 2},
         {2, 3, 6, 7});
  expect(getitem(x, {kAll, middle, 1}), int32, {2, 2}, {1, 5, 7, 11});
  expect(getitem(x, {asarray({1, 0}, device), middle}), int32, {2, 2}, {6, 7, 4, 5});
  expect(getitem(x, {1, 1, asarray(true, device)}), int32, {1, 2}, {8, 9});
  expect(getitem(x, {asarray(false, device)}), int32, {0, 2, 3, 2}, {});
  expect.check();
}

TEST_CASE("setitem writes what getitem reads", "[ops][subscripts]") {
  const Device device = GENERATE(test_device(), unfused_device());
  const Tensor x = ramp({2, 3}, device, int32);
  const Tensor values = asarray({7, 8, 9}, device);
  const Tensor rows = asarray({1, 0, 1}, device);
  Expectations expect;
  expect(with(x, {1}, values), int32, {2, 3}, {0, 1, 2, 7, 8, 9});
  expect(with(x, {ellipsis, newaxis, -1}, -1), int32, {2, 3}, {0, 1, -1, 3, 4, -1});
  expect(with(x, {rows, asarray({2, 0, -1}, device)}, values), int32, {2, 3}, {8, 1, 2, 3, 4, 9});
  expect(with(x, {Slice{1}, rows}, values), int32, {2, 3}, {0, 1, 2, 8, 9, 5});
  expect(with(x, {x % 2 == 1}, values), int32, {2, 3}, {0, 7, 2, 8, 4, 9});
  expect(with(x, {x > 3}, 0), int32, {2, 3}, {0, 1, 2, 3, 0, 0});
  expect(with(x, {asarray({true, false}, device)}, asarray(2.5, device)), int32, {2, 3}, {2, 2, 2, 3, 4, 5});
  expect(with(x, {asarray({false, true}, device)}, values), int32, {2, 3}, {0, 1, 2, 7, 8, 9});
  expect(with(x, {kAll, values > 9}, 1), int32, {2, 3}, {0, 1, 2, 3, 4, 5});
  expect(with(ramp({2, 3, 2}, device, int32), {asarray({1, 0}, device), kAll, asarray({0, 1}, device)}, -x),
         int32, {2, 3, 2}, {0, -3, 2, -4, 4, -5, 0, 7, -1, 9, -2, 11});
  expect(x, int32, {2, 3}, {0, 1, 2, 3, 4, 5});
  expect.check();
}

TEST_CASE("each tensor of a key is checked against its own axis", "[ops][subscripts]") {
  const Device device = test_device();
  const Tensor x = ramp({3, 3}, device);
  const Tensor good = asarray({0, 1}, device);
  const Tensor bad = asarray({3, 0}, device);
  CHECK_FAILS(download(getitem(x, {good, bad})), OutOfRange, "getitem: the index 3 is out of range");
  CHECK_FAILS(download(with(x, {bad, good}, 0)), OutOfRange, "setitem: the index 3 is out of range");
  CHECK_THAT(x, Matches(ramp({3, 3}, reference_device())));
}

TEST_CASE("slice assignment broadcasts and converts its value", "[ops][subscripts]") {
  const Device device = test_device();
  const Tensor x = ramp({2, 3}, device);
  Expectations expect;
  expect(with_slice(x, {{}, {.step = -2}}, asarray({7, 8}, device)), float32, {2, 3}, {8, 1, 7, 8, 4, 7});
  expect(with_slice(x, {{1}}, 0.5), float32, {2, 3}, {0, 1, 2, 0.5, 0.5, 0.5});
  expect(with_slice(x, {}, asarray({true, false}, {1, 1, 2, 1}, device)), float32, {2, 3},
         {1, 1, 1, 0, 0, 0});
  expect(with_slice(x, {{2, 2}}, 9), float32, {2, 3}, {0, 1, 2, 3, 4, 5});
  expect(with_slice(asarray(1, device), {}, 2), int32, {}, {2});
  expect.check();
}

TEST_CASE("slice assignment leaves the neighbours of every type alone", "[ops][subscripts]") {
  for (const DType dtype : types_of()) {
    CAPTURE(dtype);
    HostTensor expected = shuffled_edges(23, dtype);
    Tensor x = upload(expected, test_device());
    const HostTensor values = whole_numbers({9}, dtype, 0, 1);
    assign_slice(x, {{5, 14}}, upload(values, test_device()));
    for (std::size_t i = 0; i < 9; ++i) expected.set(5 + i, values.values[i]);
    check_equal(x, expected);
  }
}

TEST_CASE("a slice can be assigned from an overlapping one", "[ops][subscripts]") {
  const Device device = GENERATE(test_device(), unfused_device());
  check_against_reference(
      [](Inputs& inputs) {
        Tensor x = inputs.tensor({3001});
        assign_slice(x, {{1}}, slice(x, {{0, -1}}) * inputs.real());
        assign_slice(x, {{.step = 2}}, slice(x, {{.step = -2}}));
        return std::vector{x};
      },
      {}, device);
}

TEST_CASE("assigning to a tensor that nobody else holds moves only what is written", "[host][subscripts]") {
  const Device device = null_device();
  Tensor x = ramp({1024, 256}, device);
  const Tensor row = ramp({256}, device);
  const Tensor indices = ramp({256}, device, int32);
  const auto moved_by = [&](const std::function<void()>& assign) {
    const std::uint64_t before = device.stats().bytes_moved;
    assign();
    eval({x});
    return device.stats().bytes_moved - before;
  };
  constexpr std::uint64_t kRow = 256 * sizeof(float);
  CHECK(moved_by([&] { assign_slice(x, {{5, 6}}, row); }) == 2 * kRow);
  CHECK(moved_by([&] { setitem(x, {7}, row * 2); }) == 2 * kRow);
  CHECK(moved_by([&] { setitem(x, {kAll, 7}, 0); }) == 4 * kRow);
  CHECK(moved_by([&] { setitem(x, {slice(indices, {{0, 2}})}, row); }) < 64 * kRow);
  CHECK(moved_by([&] { setitem(x, {indices, indices}, row); }) < 64 * kRow);
  const Tensor copy = x;
  CHECK(moved_by([&] { assign_slice(x, {{5, 6}}, row); }) >= 2 * 1024 * kRow);
}

TEST_CASE("bad keys and values are refused, and leave the tensor as it was", "[host][subscripts]") {
  const Device device = null_device();
  Tensor x = ramp({2, 3}, device, uint8);
  const Tensor three = ramp({3}, device, int32);
  CHECK_FAILS(getitem(x, {0, -4}), OutOfRange, "getitem: the index -4 is out of range for axis 1 of [2, 3]");
  CHECK_FAILS(getitem(x, {0, 0, 0}), InvalidArgument, "getitem: the key indexes 3 axes");
  CHECK_FAILS(getitem(x, {ellipsis, ellipsis}), InvalidArgument, "getitem: a key may have one ellipsis");
  CHECK_FAILS(getitem(x, {Slice{.step = 0}}), InvalidArgument, "getitem: the step on axis 0 is 0");
  CHECK_FAILS(getitem(x, {three * 0.5}), InvalidType, "getitem: not defined for float32");
  CHECK_FAILS(getitem(x, {three > 0}), InvalidArgument, "getitem: a mask of shape [3] does not match [2, 3]");
  CHECK_FAILS(getitem(x, {three, slice(three, {{1}})}), InvalidArgument,
              "getitem: shapes [3] and [2] do not broadcast");
  CHECK_FAILS(getitem(x, std::vector<Subscript>(7, newaxis)), InvalidArgument, "at most 8");
  CHECK_FAILS(setitem(x, {three > 0}, 1), InvalidArgument,
              "setitem: a mask of shape [3] does not match [2, 3]");
  CHECK_FAILS(setitem(x, {kAll, 0}, three), InvalidArgument,
              "setitem: values of shape [3] do not broadcast to the [2]");
  CHECK_FAILS(assign_slice(x, {{}, {}, {}}, 0), InvalidArgument, "assign_slice: 3 slices are too many");
  CHECK_FAILS(assign_slice(x, {{1}}, 256), InvalidArgument,
              "assign_slice: the scalar 256 does not fit uint8");
  CHECK_FAILS(assign_slice(x, {}, ramp({2, 3}, null_device(), uint8)), InvalidArgument, "different devices");
  CHECK(x.shape() == Shape{2, 3});
}

}  // namespace
}  // namespace vkfuse::test
