// The literal results are NumPy 2.4's, in 32-bit types, except where a comment says otherwise.

#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "tests/ops/expectations.hpp"

namespace vkfuse::test {
namespace {

void check_arithmetic(const Device& device) {
  const Tensor i = upload({int32, {5}, {-7, -1, 0, 7, -2147483648.0}}, device);
  const Tensor u = upload({uint8, {5}, {0, 1, 5, 200, 255}}, device);
  const Tensor f = upload({float32, {5}, {-2.5, -0.0, 0.5, 1.5, 7}}, device);
  const Tensor b = upload({bool_, {5}, {1, 0, 1, 0, 1}}, device);
  Expectations expect;
  expect(u + 100, uint8, {5}, {100, 101, 105, 44, 99});
  expect(3 - u, uint8, {5}, {3, 2, 254, 59, 4});
  expect(-u, uint8, {5}, {0, 255, 251, 56, 1});
  expect(u * u, uint8, {5}, {0, 1, 25, 64, 1});
  expect(u + i, int32, {5}, {-7, 0, 5, 207, -2147483393});
  expect(u * 0.5, float32, {5}, {0, 0.5, 2.5, 100, 127.5});
  expect(b * f, float32, {5}, {-2.5, -0.0, 0.5, 0, 7});
  expect(b + 1, int32, {5}, {2, 1, 2, 1, 2});
  expect(i / 2, float32, {5}, {-3.5, -0.5, 0, 3.5, -1.0737418e+09});
  expect(abs(i), int32, {5}, {7, 1, 0, 7, -2147483648.0});
  expect(sign(i), int32, {5}, {-1, -1, 0, 1, -1});
  expect(square(i), int32, {5}, {49, 1, 0, 49, 0});
  expect(i % 3, int32, {5}, {2, 2, 0, 1, 1});
  expect(i % -3, int32, {5}, {-1, -1, 0, -2, -2});
  expect(i % 0, int32, {5}, {0, 0, 0, 0, 0});
  expect(floor_divide(i, 2), int32, {5}, {-4, -1, 0, 3, -1073741824});
  expect(floor_divide(i, -1), int32, {5}, {7, 1, 0, -7, -2147483648.0});
  expect(floor_divide(i, 0), int32, {5}, {0, 0, 0, 0, 0});
  expect(f % 2, float32, {5}, {1.5, 0, 0.5, 1.5, 1});
  expect(f % -2, float32, {5}, {-0.5, -0.0, -1.5, -0.5, -1});
  expect(floor_divide(f, -2), float32, {5}, {1, 0, -1, -1, -4});
  expect(floor_divide(f, 0), float32, {5}, {-kInf, kNan, kInf, kInf, kInf});
  expect(pow(i, 3), int32, {5}, {-343, -1, 0, 343, 0});
  expect(pow(2, u), uint8, {5}, {1, 2, 32, 0, 0});
  expect(pow(f, 2), float32, {5}, {6.25, 0, 0.25, 2.25, 49}, {.ulps = 16});
  expect(reciprocal(f), float32, {5}, {-0.4, -kInf, 2, 0.6666667, 0.14285715}, {.ulps = 3});
  expect(sqrt(u), float32, {5}, {0, 1, 2.236068, 14.142136, 15.9687195}, {.ulps = 3});
  expect(sign(f), float32, {5}, {-1, 0, 1, 1, 1});
  expect(floor(f), float32, {5}, {-3, -0.0, 0, 1, 7});
  expect(ceil(f), float32, {5}, {-2, -0.0, 1, 2, 7});
  expect(trunc(f), float32, {5}, {-2, -0.0, 0, 1, 7});
  expect(round(f), float32, {5}, {-2, -0.0, 0, 2, 7});
  expect(round(u), uint8, {5}, {0, 1, 5, 200, 255});
  expect(maximum(u, i), int32, {5}, {0, 1, 5, 200, 255});
  expect(minimum(f, 1), float32, {5}, {-2.5, -0.0, 0.5, 1, 1});
  expect(~u, uint8, {5}, {255, 254, 250, 55, 0});
  expect(~b, bool_, {5}, {0, 1, 0, 1, 0});
  expect(i & 12, int32, {5}, {8, 12, 0, 4, 0});
  expect(u | b, uint8, {5}, {1, 1, 5, 200, 255});
  expect(u ^ i, int32, {5}, {-7, -2, 5, 207, -2147483393});
  // NumPy refuses a negative integer power; this is the true value, truncated.
  expect(pow(i, -1), int32, {5}, {0, -1, 0, 0, 0});
  expect.check();
}

TEST_CASE("arithmetic gives NumPy's values on the reference", "[ops][host]") {
  check_arithmetic(reference_device());
}
TEST_CASE("arithmetic gives NumPy's values on the device", "[ops]") { check_arithmetic(test_device()); }

void check_logic(const Device& device) {
  const Tensor f = upload({float32, {5}, {kNan, -kInf, -0.0, 2, kInf}}, device);
  const Tensor i = upload({int32, {5}, {-1, 0, 2, 300, 2147483647}}, device);
  const Tensor u = upload({uint8, {5}, {0, 1, 2, 44, 255}}, device);
  Expectations expect;
  expect(isnan(f), bool_, {5}, {1, 0, 0, 0, 0});
  expect(isinf(f), bool_, {5}, {0, 1, 0, 0, 1});
  expect(isfinite(f), bool_, {5}, {0, 0, 1, 1, 0});
  expect(isnan(i), bool_, {5}, {0, 0, 0, 0, 0});
  expect(isinf(i), bool_, {5}, {0, 0, 0, 0, 0});
  expect(isfinite(i), bool_, {5}, {1, 1, 1, 1, 1});
  expect(f == 0, bool_, {5}, {0, 0, 1, 0, 0});
  expect(f != f, bool_, {5}, {1, 0, 0, 0, 0});
  expect(f < 2, bool_, {5}, {0, 1, 1, 0, 0});
  expect(f <= 2, bool_, {5}, {0, 1, 1, 1, 0});
  expect(f > 2, bool_, {5}, {0, 0, 0, 0, 1});
  expect(2 >= f, bool_, {5}, {0, 1, 1, 1, 0});
  expect(u == i, bool_, {5}, {0, 0, 1, 0, 0});
  expect(u > i, bool_, {5}, {1, 1, 0, 0, 0});
  expect(u < 1.5, bool_, {5}, {1, 1, 0, 0, 0});
  expect(u == 300, bool_, {5}, {0, 0, 0, 0, 0});
  expect(u > -1, bool_, {5}, {1, 1, 1, 1, 1});
  expect(256 <= u, bool_, {5}, {0, 0, 0, 0, 0});
  expect(i < 2147483648, bool_, {5}, {1, 1, 1, 1, 1});
  expect(2147483648 <= i, bool_, {5}, {0, 0, 0, 0, 0});
  expect(i >= -2147483649, bool_, {5}, {1, 1, 1, 1, 1});
  expect(i == 4294967296, bool_, {5}, {0, 0, 0, 0, 0});
  expect(i != UINT64_MAX, bool_, {5}, {1, 1, 1, 1, 1});
  expect(logical_and(f, i), bool_, {5}, {1, 0, 0, 1, 1});
  expect(logical_or(u, 0), bool_, {5}, {0, 1, 1, 1, 1});
  expect(logical_xor(0.5, i), bool_, {5}, {0, 1, 0, 0, 0});
  expect(logical_not(f), bool_, {5}, {0, 0, 1, 0, 0});
  expect(where(f, u, i), int32, {5}, {0, 1, 2, 44, 255});
  expect(where(u > 1, 0.5, u), float32, {5}, {0, 1, 0.5, 0.5, 0.5});
  expect(where(i, 1, 0), int32, {5}, {1, 0, 1, 1, 1});
  expect(where(i, true, false), bool_, {5}, {1, 0, 1, 1, 1});
  expect(maximum(f, 1), float32, {5}, {kNan, 1, 1, 2, kInf});
  expect(clip(f, -1, 1), float32, {5}, {kNan, -1, -0.0, 1, 1});
  expect(clip(i, {}, u), int32, {5}, {-1, 0, 2, 44, 255});
  expect(clip(u, 2), uint8, {5}, {2, 2, 2, 44, 255});
  expect(clip(u, -5, 300), uint8, {5}, {0, 1, 2, 44, 255});
  expect(clip(i, 5, 1), int32, {5}, {1, 1, 1, 1, 1});
  expect(astype(i, uint8), uint8, {5}, {255, 0, 2, 44, 255});
  expect(astype(f, bool_), bool_, {5}, {1, 1, 0, 1, 1});
  // NumPy leaves these two to the processor; here they saturate, and NaN is 0.
  expect(astype(f, int32), int32, {5}, {0, -2147483648.0, 0, 2, 2147483647});
  expect(astype(f, uint8), uint8, {5}, {0, 0, 0, 2, 255});
  expect.check();
}

TEST_CASE("logic gives NumPy's values on the reference", "[ops][host]") { check_logic(reference_device()); }
TEST_CASE("logic gives NumPy's values on the device", "[ops]") { check_logic(test_device()); }

void check_broadcasting(const Device& device) {
  const Tensor column = upload({int32, {2, 1}, {10, 20}}, device);
  const Tensor row = upload({uint8, {3}, {1, 2, 3}}, device);
  const Tensor one = upload({float32, {}, {0.5}}, device);
  const Tensor none = upload({float32, {0, 1, 1}, {}}, device);
  Expectations expect;
  expect(column + row, int32, {2, 3}, {11, 12, 13, 21, 22, 23});
  expect(row - column, int32, {2, 3}, {-9, -8, -7, -19, -18, -17});
  expect(one * row, float32, {3}, {0.5, 1, 1.5});
  expect(one + 1, float32, {}, {1.5});
  expect(none + column, float32, {0, 2, 1}, {});
  expect(where(column > 10, row, one), float32, {2, 3}, {0.5, 0.5, 0.5, 1, 2, 3});
  expect.check();
}

TEST_CASE("broadcasting gives NumPy's values on the reference", "[ops][host]") {
  check_broadcasting(reference_device());
}
TEST_CASE("broadcasting gives NumPy's values on the device", "[ops]") { check_broadcasting(test_device()); }

void check_bits(const Device& device) {
  const Tensor i = upload({int8, {4}, {-128, -3, 1, 127}}, device);
  const Tensor counts = upload({uint8, {4}, {0, 7, 8, 200}}, device);
  const Tensor f = upload({float16, {4}, {-kInf, -0.0, 0, 2}}, device);
  Expectations expect;
  expect(i << 1, int8, {4}, {0, -6, 2, -2});
  expect(i >> 1, int8, {4}, {-64, -2, 0, 63});
  expect(i >> 8, int8, {4}, {-1, -1, 0, 0});
  expect(1 << counts, uint8, {4}, {1, 128, 0, 0});
  expect(i << counts, int16, {4}, {-128, -384, 256, 0});
  expect(signbit(f), bool_, {4}, {1, 1, 0, 0});
  expect(signbit(i), bool_, {4}, {1, 1, 0, 0});
  expect(signbit(counts), bool_, {4}, {0, 0, 0, 0});
  expect(copysign(3, f), float16, {4}, {-3, -3, 3, 3});
  expect(nextafter(f, 1), float16, {4}, {-65504, 0x1p-24, 0x1p-24, 0x1.FFCp0});
  // Of two zeros the standard asks for the second. NumPy does so too, but not in float16.
  expect(nextafter(0, f), float16, {4}, {-0x1p-24, -0.0, 0, 0x1p-24});
  expect(real(i), int8, {4}, {-128, -3, 1, 127});
  expect(conj(f), float16, {4}, {-kInf, -0.0, 0, 2});
  expect.check();
}

TEST_CASE("shifts and signs give NumPy's values on the reference", "[ops][host]") {
  check_bits(reference_device());
}
TEST_CASE("shifts and signs give NumPy's values on the device", "[ops]") { check_bits(test_device()); }

template <class T>
void check_nextafter(const Device& device) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {Limits::quiet_NaN()};
  for (const T size : {T{0}, Limits::denorm_min(), Limits::min(), T{1}, Limits::max(), Limits::infinity()}) {
    values.insert(values.end(), {size, -size});
  }
  const Tensor x = asarray(values, device);
  const std::vector<T> actual = nextafter(expand_dims(x, 1), x).template to_vector<T>();
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const T from = values[i / values.size()];
    const T to = values[i % values.size()];
    const T expected = std::nextafter(from, to);
    CAPTURE(from, to, actual[i]);
    CHECK((std::isnan(expected)
               ? std::isnan(actual[i])
               : actual[i] == expected && std::signbit(actual[i]) == std::signbit(expected)));
  }
}

TEST_CASE("nextafter is the C library's, among denormals too", "[ops]") {
  check_nextafter<float>(test_device());
  if (has_type(float64)) check_nextafter<double>(test_device());
}

TEST_CASE("each function is the one that its name says", "[ops][host]") {
  const Tensor x = asarray({0.5}, reference_device());
  const Tensor y = asarray({-2.0}, reference_device());
  Expectations expect;
  const auto gives = [&](const Tensor& result, double value,
                         std::source_location where = std::source_location::current()) {
    expect(result, float64, {1}, {value}, {.ulps = 2}, where);
  };
  gives(expm1(x), std::expm1(0.5));
  gives(log1p(x), std::log1p(0.5));
  gives(log2(x), std::log2(0.5));
  gives(log10(x), std::log10(0.5));
  gives(erf(x), std::erf(0.5));
  gives(sin(x), std::sin(0.5));
  gives(cos(x), std::cos(0.5));
  gives(tan(x), std::tan(0.5));
  gives(asin(x), std::asin(0.5));
  gives(acos(x), std::acos(0.5));
  gives(atan(x), std::atan(0.5));
  gives(sinh(x), std::sinh(0.5));
  gives(cosh(x), std::cosh(0.5));
  gives(asinh(x), std::asinh(0.5));
  gives(atanh(x), std::atanh(0.5));
  gives(acosh(-y), std::acosh(2.0));
  gives(rsqrt(x), std::numbers::sqrt2);
  gives(sigmoid(x), 1 / (1 + std::exp(-0.5)));
  gives(atan2(x, y), std::atan2(0.5, -2.0));
  gives(hypot(x, y), std::hypot(0.5, -2.0));
  gives(logaddexp(x, y), 0.5 + std::log1p(std::exp(-2.5)));
  expect.check();
}

TEST_CASE("scalars and broadcasts add no operation, and a promotion adds one", "[ops][host]") {
  const Device device = null_device();
  const Tensor x = ramp({2, 3}, device);
  const Tensor row = ramp({3}, device);
  const Tensor bytes = ramp({2, 3}, device, uint8);
  const auto recorded = [&](const auto& action) {
    const std::uint64_t before = device.stats().ops;
    const Tensor result = action();
    return device.stats().ops - before;
  };
  CHECK(recorded([&] { return x * 0.5F; }) == 1);
  CHECK(recorded([&] { return 2 - x; }) == 1);
  CHECK(recorded([&] { return x + row; }) == 1);
  CHECK(recorded([&] { return x + bytes; }) == 2);
  CHECK(recorded([&] { return astype(x, float32); }) == 0);
  CHECK(recorded([&] { return +x; }) == 0);
}

TEST_CASE("no value of a scalar needs another plan", "[ops][host]") {
  const Device device = null_device();
  const Tensor x = ramp({8}, device);
  const Tensor bytes = ramp({8}, device, uint8);
  const Tensor square = ramp({2, 2}, device);
  for (const int k : {0, 1, 2, -1, 255, 256, 1000}) {
    eval({x * k, x + k, pow(x, k), x / k, bytes < k, clip(bytes, 0, std::abs(k)), full_like(x, k),
          arange(k, k + 4, {.device = device}), eye(3, {.k = k, .device = device}),
          pad(square, 1, {.constant_values = k}), var(x, {0}, {.correction = static_cast<double>(k)})});
  }
  CHECK(device.stats().plan_misses == 1);
}

TEST_CASE("compound assignment rebinds one handle", "[ops][host]") {
  Tensor x = asarray({6, 7}, reference_device());
  const Tensor copy = x;
  CHECK_THAT(x += 3, Matches(int32, {2}, {9, 10}));
  CHECK_THAT(x *= x, Matches(int32, {2}, {81, 100}));
  CHECK_THAT(x -= copy, Matches(int32, {2}, {75, 93}));
  CHECK_THAT(x %= 16, Matches(int32, {2}, {11, 13}));
  CHECK_THAT(x &= 6, Matches(int32, {2}, {2, 4}));
  CHECK_THAT(x |= 3, Matches(int32, {2}, {3, 7}));
  CHECK_THAT(x ^= 1, Matches(int32, {2}, {2, 6}));
  CHECK_THAT(x <<= 3, Matches(int32, {2}, {16, 48}));
  CHECK_THAT(x >>= 3, Matches(int32, {2}, {2, 6}));
  CHECK_FAILS(x /= 2, InvalidType, "operator/=: would turn int32 into float32");
  CHECK_FAILS(x += stack({x, x}), InvalidArgument, "operator+=: would turn shape [2] into [2, 2]");
  x = astype(x, float32);
  CHECK_THAT(x /= 4, Matches(float32, {2}, {0.5, 1.5}));
  CHECK_THAT(copy, Matches(int32, {2}, {6, 7}));
}

TEST_CASE("elementwise errors name the operation and the values", "[ops][host]") {
  const Device device = reference_device();
  const Tensor x = ramp({2, 3}, device);
  const Tensor bytes = ramp({3}, device, uint8);
  const Tensor mask = ramp({3}, device, bool_);
  CHECK_FAILS(x + ramp({2}, device), InvalidArgument, "add: shapes [2, 3] and [2] do not broadcast");
  CHECK_FAILS(x > ramp({0}, device), InvalidArgument, "greater: shapes ");
  CHECK_FAILS(where(mask, x, ramp({4}, device)), InvalidArgument, "where: shapes [2, 3] and [4]");
  CHECK_FAILS(bytes + 256, InvalidArgument, "add: the scalar 256 does not fit uint8");
  CHECK_FAILS(-1 * bytes, InvalidArgument, "multiply: the scalar -1 does not fit uint8");
  CHECK_FAILS(mask + UINT64_MAX, InvalidArgument, "18446744073709551615 does not fit int32");
  CHECK_FAILS(mask - mask, InvalidType, "subtract: not defined for bool; convert with astype");
  CHECK_FAILS(-mask, InvalidType, "negative: not defined for bool");
  CHECK_FAILS(floor(mask), InvalidType, "floor: not defined for bool");
  CHECK_FAILS(x & 1, InvalidType, "bitwise_and: not defined for float32");
  CHECK_FAILS(mask << mask, InvalidType, "bitwise_left_shift: not defined for bool");
  CHECK_FAILS(nextafter(x, ramp({2}, device)), InvalidArgument, "nextafter: shapes [2, 3] and [2]");
  CHECK_FAILS(nextafter(1, 2), InvalidArgument, "nextafter: both operands are scalars");
  CHECK_FAILS(~x, InvalidType, "bitwise_invert: not defined for float32");
  CHECK_FAILS(clip(bytes, 0.5, 2), InvalidType, "clip: a bound would turn uint8 into float32");
  CHECK_FAILS(clip(bytes, 300), InvalidArgument, "clip: the scalar 300 does not fit uint8");
  CHECK_FAILS(add(1, 2), InvalidArgument, "add: both operands are scalars");
  CHECK_FAILS(square(Tensor()), InvalidArgument, "square: the tensor has no value");
  CHECK_FAILS(x * ramp({3}, null_device()), InvalidArgument, "multiply: ");
}

}  // namespace
}  // namespace vkfuse::test
