// The literal results are NumPy 2.4's, in 32-bit types, except where a comment says otherwise.

#include <algorithm>
#include <cstdint>

#include "tests/ops/expectations.hpp"

namespace vkfuse::test {
namespace {

void check_creation(const Device& device) {
  const Tensor x = upload({uint8, {1, 3}, {1, 2, 3}}, device);
  Expectations expect;
  expect(zeros({2}, {.device = device}), float32, {2}, {0, 0});
  expect(ones({1, 2}, {.dtype = bool_, .device = device}), bool_, {1, 2}, {1, 1});
  expect(full({}, -7, {.device = device}), int32, {}, {-7});
  expect(full({2}, -0.0, {.device = device}), float32, {2}, {-0.0, -0.0});
  expect(full({2}, true, {.device = device}), bool_, {2}, {1, 1});
  expect(full({2}, 255.0, {.dtype = uint8, .device = device}), uint8, {2}, {255, 255});
  expect(zeros({2, 0}, {.device = device}), float32, {2, 0}, {});
  expect(zeros_like(x), uint8, {1, 3}, {0, 0, 0});
  expect(ones_like(x, {.dtype = float32}), float32, {1, 3}, {1, 1, 1});
  expect(full_like(x, 9), uint8, {1, 3}, {9, 9, 9});
  expect(asarray(2.5, device), float32, {}, {2.5});
  expect(arange(4, {.device = device}), int32, {4}, {0, 1, 2, 3});
  expect(arange(-3, {.device = device}), int32, {0}, {});
  expect(arange(2.5, {.device = device}), float32, {3}, {0, 1, 2});
  expect(arange(-2, 2, {.device = device}), int32, {4}, {-2, -1, 0, 1});
  expect(arange(10, 0, -3, {.device = device}), int32, {4}, {10, 7, 4, 1});
  expect(arange(0, 10, -3, {.device = device}), int32, {0}, {});
  expect(arange(255, -1, -85, {.dtype = uint8, .device = device}), uint8, {4}, {255, 170, 85, 0});
  expect(arange(-2'000'000'000, 2'000'000'000, 3'000'000'000, {.device = device}), int32, {2},
         {-2000000000, 1000000000});
  expect(arange(1, 2, 0.25, {.device = device}), float32, {4}, {1, 1.25, 1.5, 1.75});
  expect(arange(1, 4, {.dtype = float32, .device = device}), float32, {3}, {1, 2, 3});
  expect(linspace(0, 1, 5, {.device = device}), float32, {5}, {0, 0.25, 0.5, 0.75, 1});
  expect(linspace(0.1, -0.9, 4, {.device = device}), float32, {4}, {0.1, -0.23333333, -0.56666666, -0.9},
         {.ulps = 2});
  expect(linspace(0, 1, 4, {.device = device, .endpoint = false}), float32, {4}, {0, 0.25, 0.5, 0.75});
  expect(linspace(-3e38, 3e38, 2, {.device = device}), float32, {2}, {-3e+38, 3e+38});
  expect(linspace(3, 9, 1, {.device = device}), float32, {1}, {3});
  expect(linspace(3, 9, 0, {.device = device}), float32, {0}, {});
  expect(eye(2, {.device = device}), float32, {2, 2}, {1, 0, 0, 1});
  expect(eye(2, 3, {.k = 1, .dtype = int32, .device = device}), int32, {2, 3}, {0, 1, 0, 0, 0, 1});
  expect(eye(3, 2, {.k = -1, .dtype = bool_, .device = device}), bool_, {3, 2}, {0, 0, 1, 0, 0, 1});
  expect(eye(2, {.k = std::int64_t{1} << 40, .device = device}), float32, {2, 2}, {0, 0, 0, 0});
  expect(eye(0, 3, {.device = device}), float32, {0, 3}, {});
  expect.check();
}

TEST_CASE("creation gives NumPy's values on the reference", "[ops][host]") {
  check_creation(reference_device());
}
TEST_CASE("creation gives NumPy's values on the device", "[ops]") { check_creation(test_device()); }

void check_ranges(const Device& device) {
  const auto as = [&](DType dtype) { return CreationOptions{.dtype = dtype, .device = device}; };
  const auto last = [](const Tensor& x) { return slice(x, {{-2}}); };
  Expectations expect;
  expect(arange(-128, 128, 255, as(int8)), int8, {2}, {-128, 127});
  expect(last(arange(32767, -32769, -1, as(int16))), int16, {2}, {-32767, -32768});
  expect(arange(4294967295, 0, -2147483648LL, as(uint32)), uint32, {2}, {4294967295, 2147483647});
  // These are the true values, rounded. NumPy steps in the type itself, and drifts or overflows.
  expect(last(arange(-60000, 60000, as(float16))), float16, {2}, {60000, 60000});
  expect(last(arange(0, 1, 0.001, as(bfloat16))), bfloat16, {2}, {0.99609375, 1});
  expect(arange(-0x1.8p127, 0x1.Cp127, 0x1.8p127, as(float32)), float32, {3}, {-0x1.8p127, 0, 0x1.8p127});
  expect(arange(1, 2, 1e300, as(float32)), float32, {1}, {1});
  expect(arange(0, 1e-300, 1e300, as(float32)), float32, {1}, {0});
  expect(slice(linspace(0, 1, 200'001, {.dtype = float16, .device = device}), {{.step = 50'000}}), float16,
         {5}, {0, 0.25, 0.5, 0.75, 1});
  if (has_type(float64, device)) {
    expect(arange(1, 1 + 0x1p-39, 0x1p-40, as(float64)), float64, {2}, {1, 1 + 0x1p-40});
    expect(arange(-0x1p1023, 0x1.8p1023, 0x1p1023, as(float64)), float64, {3}, {-0x1p1023, 0, 0x1p1023});
    expect(linspace(-1e308, 1e308, 3, {.dtype = float64, .device = device}), float64, {3},
           {-1e308, 0, 1e308});
  }
  expect.check();
  if (!has_type(int64, device)) return;
  CHECK(arange(UINT64_MAX, UINT64_MAX - 3, -2, as(uint64)).to_vector<std::uint64_t>() ==
        std::vector{UINT64_MAX, UINT64_MAX - 2});
  CHECK(arange(INT64_MIN, UINT64_MAX, UINT64_MAX, as(int64)).to_vector<std::int64_t>() ==
        std::vector{INT64_MIN, INT64_MAX});
}

TEST_CASE("ranges reach the ends of every type on the reference", "[ops][host]") {
  check_ranges(reference_device());
}
TEST_CASE("ranges reach the ends of every type on the device", "[ops]") { check_ranges(test_device()); }

void check_grids(const Device& device) {
  const Tensor x = upload({float16, {2, 3}, {1, kNan, 3, kInf, 5, 6}}, device);
  const Tensor a = upload({int8, {3}, {1, 2, 3}}, device);
  const Tensor b = upload({float32, {2}, {8, 9}}, device);
  const std::vector<Tensor> xy = meshgrid({a, b});
  const std::vector<Tensor> ij = meshgrid({a, b}, {.indexing = GridIndexing::IJ});
  Expectations expect;
  expect(tril(x), float16, {2, 3}, {1, 0, 0, kInf, 5, 0});
  expect(triu(x), float16, {2, 3}, {1, kNan, 3, 0, 5, 6});
  expect(triu(x, {.k = 2}), float16, {2, 3}, {0, 0, 3, 0, 0, 0});
  expect(tril(x, {.k = INT64_MAX}), float16, {2, 3}, {1, kNan, 3, kInf, 5, 6});
  expect(tril(ones({2, 2, 2}, {.dtype = bool_, .device = device}), {.k = -1}), bool_, {2, 2, 2},
         {0, 0, 1, 0, 0, 0, 1, 0});
  expect(triu(ramp({2, 0}, device)), float32, {2, 0}, {});
  expect(xy.at(0), int8, {2, 3}, {1, 2, 3, 1, 2, 3});
  expect(xy.at(1), float32, {2, 3}, {8, 8, 8, 9, 9, 9});
  expect(ij.at(0), int8, {3, 2}, {1, 1, 2, 2, 3, 3});
  expect(ij.at(1), float32, {3, 2}, {8, 9, 8, 9, 8, 9});
  expect(meshgrid({a}).at(0), int8, {3}, {1, 2, 3});
  expect(meshgrid({b, slice(a, {{2}}), a}).at(0), float32, {1, 2, 3}, {8, 8, 8, 9, 9, 9});
  expect.check();
}

TEST_CASE("triangles and grids give NumPy's values on the reference", "[ops][host]") {
  check_grids(reference_device());
}
TEST_CASE("triangles and grids give NumPy's values on the device", "[ops]") { check_grids(test_device()); }

TEST_CASE("asarray takes ranges, lists and bytes, and copies at the call", "[ops][host]") {
  const Device device = reference_device();
  std::vector<float> floats = {1, 2, 3, 4};
  const Tensor matrix = asarray(floats, {2, 2}, device);
  const Tensor tail = asarray(std::span(floats).subspan(2), device);
  const Tensor bytes = asarray(std::as_bytes(std::span(floats)), float32, {4, 1}, device);
  floats.assign(4, 0);
  CHECK_THAT(matrix, Matches(float32, {2, 2}, {1, 2, 3, 4}));
  CHECK_THAT(tail, Matches(float32, {2}, {3, 4}));
  CHECK_THAT(bytes, Matches(float32, {4, 1}, {1, 2, 3, 4}));
  CHECK_THAT(asarray({7}, device), Matches(int32, {1}, {7}));
  CHECK_THAT(asarray({7}, {}, device), Matches(int32, {}, {7}));
  CHECK_THAT(asarray(7, device), Matches(int32, {}, {7}));
  CHECK_THAT(asarray<std::uint8_t>({1, 255}, device), Matches(uint8, {2}, {1, 255}));
  CHECK_THAT(asarray({true, false}, {2, 1}, device), Matches(bool_, {2, 1}, {1, 0}));
  CHECK_THAT(asarray(std::vector<bool>{false, true}, device), Matches(bool_, {2}, {0, 1}));
  CHECK_THAT(asarray(std::vector<float>{}, {0}, device), Matches(float32, {0}, {}));
}

TEST_CASE("a tensor goes to the default device, or to its model's", "[ops]") {
  CHECK(asarray({1, 2}).device() == default_device());
  CHECK(asarray(std::vector<float>{}, {0}).device() == default_device());
  CHECK(zeros({2}).device() == default_device());
  const Tensor model = empty({2, 3}, {.dtype = uint8, .device = reference_device()});
  CHECK(empty_like(model).device() == reference_device());
  CHECK(empty_like(model).shape() == Shape{2, 3});
  CHECK(empty_like(model).dtype() == uint8);
  CHECK(zeros_like(model, {.device = default_device()}).device() == default_device());
}

TEST_CASE("to_device copies a tensor to another device, and only to another", "[ops]") {
  const Tensor x = matrix_transpose(ramp({2, 3}, reference_device(), int16) + 1);
  const Tensor moved = to_device(x, test_device());
  CHECK(moved.device() == test_device());
  CHECK_THAT(moved, Matches(int16, {3, 2}, {1, 4, 2, 5, 3, 6}));
  const std::uint64_t before = test_device().stats().buffer_allocations;
  CHECK_THAT(to_device(moved, test_device()), Matches(x));
  CHECK(test_device().stats().buffer_allocations == before);
  CHECK_THAT(to_device(ramp({0}, reference_device()), test_device()), Matches(float32, {0}, {}));
}

TEST_CASE("linspace ends exactly where it was asked to", "[ops][host]") {
  const std::vector<float> values =
      linspace(0.1, 0.7, 1001, {.device = reference_device()}).to_vector<float>();
  CHECK(values.front() == 0.1F);
  CHECK(values.back() == 0.7F);
  CHECK(std::ranges::is_sorted(values));
}

TEST_CASE("creation refuses what it cannot make", "[ops][host]") {
  const Device device = reference_device();
  const CreationOptions on{.device = device};
  const CreationOptions bytes{.dtype = uint8, .device = device};
  CHECK_FAILS(asarray({1, 2, 3}, {2, 2}, device), InvalidArgument, "asarray: ");
  const std::array not_bools = {std::byte{1}, std::byte{2}};
  CHECK_FAILS(asarray(not_bools, bool_, {2}, device), InvalidArgument, "asarray: byte 1 is 2");
  CHECK_FAILS(asarray(std::int64_t{1} << 31, device), InvalidArgument, "2147483648 does not fit int32");
  CHECK_FAILS(zeros({2, -1}, on), InvalidArgument, "zeros: ");
  CHECK_FAILS(ones({1 << 30, 1 << 30, 1 << 30}, on), Unsupported, "ones: ");
  CHECK_FAILS(full({2}, 256, bytes), InvalidArgument, "full: the scalar 256 does not fit uint8");
  CHECK_FAILS(full({2}, 0.5, bytes), InvalidArgument, "full: the scalar 0.5 does not fit uint8");
  CHECK_FAILS(full({2}, kNan, bytes), InvalidArgument, "does not fit uint8");
  CHECK_FAILS(arange(0, 5, 0, on), InvalidArgument, "arange: from 0 to 5 in steps of 0: ");
  CHECK_FAILS(arange(kInf, on), InvalidArgument, "must be finite");
  CHECK_FAILS(arange(257, bytes), InvalidArgument, "the values do not fit uint8");
  CHECK_FAILS(arange(0, 2, 0.5, bytes), InvalidType, "uint8 needs");
  CHECK_FAILS(arange(INT64_MIN, INT64_MAX, on), Unsupported, "at most 2147483648 elements");
  CHECK_FAILS(arange(2, {.dtype = bool_, .device = device}), InvalidType, "arange: not defined for bool");
  CHECK_FAILS(linspace(0, 1, -1, {.device = device}), InvalidArgument, "linspace: ");
  CHECK_FAILS(linspace(0, 1, 2, {.dtype = int32, .device = device}), InvalidType, "linspace: not defined");
  CHECK_FAILS(eye(2, -1, {.device = device}), InvalidArgument, "eye: ");
  const Tensor line = ramp({2}, device);
  CHECK_FAILS(tril(line), InvalidArgument, "tril: needs at least two axes, not [2]");
  CHECK_FAILS(meshgrid({line, ramp({2, 2}, device)}), InvalidArgument,
              "meshgrid: each tensor must have one axis, not [2, 2]");
  CHECK_FAILS(meshgrid(std::vector(9, line)), InvalidArgument, "meshgrid: 9 vectors are too many");
}

}  // namespace
}  // namespace vkfuse::test
