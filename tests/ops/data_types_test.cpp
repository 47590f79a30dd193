#include <algorithm>
#include <cfloat>
#include <cstdint>
#include <limits>
#include <optional>

#include "tests/ops/expectations.hpp"

namespace vkfuse::test {
namespace {

TEST_CASE("every pair of types is promoted as the table says", "[ops][host]") {
  constexpr std::optional<DType> no = std::nullopt;
  const auto [b, i8, i16, i32, i64, u8, u16, u32, u64, f16, bf, f32, f64] = kAllTypes;
  // The lower triangle, in the order above.
  const std::vector<std::vector<std::optional<DType>>> table = {
      {b},
      {i8, i8},
      {i16, i16, i16},
      {i32, i32, i32, i32},
      {i64, i64, i64, i64, i64},
      {u8, i16, i16, i32, i64, u8},
      {u16, i32, i32, i32, i64, u16, u16},
      {u32, i64, i64, i64, i64, u32, u32, u32},
      {u64, no, no, no, no, u64, u64, u64, u64},
      {f16, f16, f16, f16, f16, f16, f16, f16, f16, f16},
      {bf, bf, bf, bf, bf, bf, bf, bf, bf, f32, bf},
      {f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32},
      {f64, f64, f64, f64, f64, f64, f64, f64, f64, f64, f64, f64, f64}};
  for (std::size_t row = 0; row < kAllTypes.size(); ++row) {
    for (std::size_t column = 0; column < kAllTypes.size(); ++column) {
      const DType from = kAllTypes[row];
      const DType to = kAllTypes[column];
      const std::optional<DType> expected = table[std::max(row, column)][std::min(row, column)];
      CAPTURE(from, to);
      CHECK(can_cast(from, to) == (expected == to));
      if (expected) {
        CHECK(result_type(from, to) == *expected);
      } else {
        CHECK_FAILS(result_type(from, to), InvalidType, "result_type: no type holds both");
      }
    }
  }
}

TEST_CASE("the common type of several does not depend on their order", "[ops][host]") {
  CHECK(result_type({uint8, int8, uint16}) == int32);
  CHECK(result_type({uint64, int8, float16}) == float16);
  CHECK(result_type({bfloat16, uint64, int8, float16}) == float32);
  const auto of = [](DType dtype) { return ramp({1}, reference_device(), dtype); };
  CHECK(concat({of(uint64), of(int8), of(float16)}).dtype() == float16);
  CHECK_FAILS(result_type(std::vector<DType>{}), InvalidArgument, "result_type: needs at least one type");
}

TEST_CASE("a scalar takes the tensor's type unless its kind is higher", "[ops][host]") {
  for (const DType dtype : kAllTypes) {
    const Tensor x = ramp({}, reference_device(), dtype);
    CHECK(result_type(x, true) == dtype);
    CHECK(result_type(x, std::int64_t{1}) == (dtype == bool_ ? int32 : dtype));
    CHECK(result_type(std::uint8_t{1}, x) == (dtype == bool_ ? int32 : dtype));
    CHECK(result_type(x, 1.0) == (is_float(dtype) ? dtype : float32));
  }
}

TEST_CASE("an integer scalar rounds once on its way to a float", "[ops][host]") {
  const auto as = [](DType dtype, Scalar value) {
    return full({}, value, {.dtype = dtype, .device = reference_device()});
  };
  // Each is one away from a tie, which is where it would land in a double.
  constexpr std::int64_t kBase = std::int64_t{1} << 60;
  CHECK_THAT(as(float32, kBase + (kBase >> 24) + 1), Matches(float32, {}, {0x1.000002p60}));
  CHECK_THAT(as(float32, (1ULL << 63U) + (1ULL << 39U) + 1), Matches(float32, {}, {0x1.000002p63}));
  CHECK_THAT(as(bfloat16, kBase + (kBase >> 8) + 1), Matches(bfloat16, {}, {0x1.02p60}));
  CHECK_THAT(as(bfloat16, -kBase - (kBase >> 8) - 1), Matches(bfloat16, {}, {-0x1.02p60}));
  CHECK_THAT(as(bfloat16, -kBase - (3 * (kBase >> 8)) + 1), Matches(bfloat16, {}, {-0x1.02p60}));
  CHECK_THAT(as(bfloat16, kBase + (kBase >> 8)), Matches(bfloat16, {}, {0x1p60}));
  CHECK_THAT(as(bfloat16, UINT64_MAX), Matches(bfloat16, {}, {0x1p64}));
  CHECK_THAT(as(float16, 2049), Matches(float16, {}, {2048}));
  CHECK_THAT(as(float16, INT64_MIN), Matches(float16, {}, {-kInf}));
}

TEST_CASE("isdtype knows each family", "[ops][host]") {
  const auto members = [](DTypeKind kind) {
    std::vector<DType> types;
    for (const DType dtype : kAllTypes) {
      if (isdtype(dtype, kind)) types.push_back(dtype);
    }
    return types;
  };
  CHECK(members(DTypeKind::Bool) == std::vector{bool_});
  CHECK(members(DTypeKind::SignedInteger) == std::vector{int8, int16, int32, int64});
  CHECK(members(DTypeKind::UnsignedInteger) == std::vector{uint8, uint16, uint32, uint64});
  CHECK(members(DTypeKind::Integral) ==
        std::vector{int8, int16, int32, int64, uint8, uint16, uint32, uint64});
  CHECK(members(DTypeKind::RealFloating) == std::vector{float16, bfloat16, float32, float64});
  CHECK(members(DTypeKind::Numeric) == std::vector(kAllTypes.begin() + 1, kAllTypes.end()));
}

TEST_CASE("finfo gives each format's limits", "[ops][host]") {
  for (const FloatInfo& expected : {FloatInfo{16, 0x1p-10, 65504, -65504, 0x1p-14, float16},
                                    FloatInfo{16, 0x1p-7, 0x1.FEp127, -0x1.FEp127, 0x1p-126, bfloat16},
                                    FloatInfo{32, FLT_EPSILON, FLT_MAX, -FLT_MAX, FLT_MIN, float32},
                                    FloatInfo{64, DBL_EPSILON, DBL_MAX, -DBL_MAX, DBL_MIN, float64}}) {
    const FloatInfo actual = finfo(expected.dtype);
    CHECK(actual.bits == expected.bits);
    CHECK(actual.eps == expected.eps);
    CHECK(actual.max == expected.max);
    CHECK(actual.min == expected.min);
    CHECK(actual.smallest_normal == expected.smallest_normal);
    CHECK(actual.dtype == expected.dtype);
  }
  CHECK_FAILS(finfo(int32), InvalidType, "finfo: not defined for int32");
  CHECK_FAILS(iinfo(bool_), InvalidType, "iinfo: not defined for bool");
}

template <class T>
void check_integer_type() {
  using Limits = std::numeric_limits<T>;
  const std::vector<T> extremes = {Limits::min(), Limits::max()};
  const Tensor x = asarray(extremes, reference_device());
  CHECK(x.to_vector<T>() == extremes);
  CHECK(iinfo(x).bits == 8 * sizeof(T));
  CHECK(iinfo(x).min == static_cast<std::int64_t>(Limits::min()));
  CHECK(iinfo(x).max == static_cast<std::uint64_t>(Limits::max()));
  CHECK(full_like(x, Limits::min()).template to_vector<T>()[0] == Limits::min());
  CHECK(full_like(x, Limits::max()).template to_vector<T>()[0] == Limits::max());
}

TEST_CASE("host data and scalars reach the ends of every type", "[ops][host]") {
  check_integer_type<std::int8_t>();
  check_integer_type<std::int16_t>();
  check_integer_type<std::int32_t>();
  check_integer_type<std::int64_t>();
  check_integer_type<std::uint8_t>();
  check_integer_type<std::uint16_t>();
  check_integer_type<std::uint32_t>();
  check_integer_type<std::uint64_t>();
  const Device device = reference_device();
  CHECK_THAT(asarray({Float16(0.1), Float16(-65504)}, device), Matches(float16, {2}, {0x1.998p-4, -65504}));
  CHECK_THAT(asarray({BFloat16(0.1)}, device), Matches(bfloat16, {1}, {0x1.9Ap-4}));
  CHECK_THAT(asarray({e, pi, inf, nan}, device),
             Matches(float64, {4}, {2.718281828459045, 3.141592653589793, kInf, kNan}));
  CHECK_FAILS(ramp({1}, device, int8) + 128, InvalidArgument, "128 does not fit int8");
  CHECK_FAILS(ramp({1}, device, uint64) * -1, InvalidArgument, "-1 does not fit uint64");
}

void check_mixed_signs(const Device& device) {
  Expectations expect;
  for (const DType dtype : {uint32, uint64}) {
    if (!has_type(dtype, device)) continue;
    const Tensor u = astype(upload({int32, {4}, {-1, 0, 5, 7}}, device), dtype);  // the greatest comes first
    const Tensor s = upload({int8, {4}, {-1, -128, 5, 8}}, device);
    expect(u == s, bool_, {4}, {0, 0, 1, 0});
    expect(s != u, bool_, {4}, {1, 1, 0, 1});
    expect(u < s, bool_, {4}, {0, 0, 0, 1});
    expect(u >= s, bool_, {4}, {1, 1, 1, 0});
    expect(s < u, bool_, {4}, {1, 1, 0, 0});
    expect(u > -1, bool_, {4}, {1, 1, 1, 1});
  }
  expect.check();
}

TEST_CASE("signed and unsigned integers compare exactly on the reference", "[ops][host]") {
  check_mixed_signs(reference_device());
}
TEST_CASE("signed and unsigned integers compare exactly on the device", "[ops]") {
  check_mixed_signs(test_device());
}

TEST_CASE("only a call that asks for a 64-bit type needs one", "[ops][host]") {
  const Device device = null_device({.emulate = Emulate::Minimal});
  for (const DType dtype : types_of(device)) {
    CAPTURE(dtype);
    const Tensor x = ramp({3, 3}, device, dtype);
    CHECK_NOTHROW(eval({sum(x), prod(x), vkfuse::std(x), count_nonzero(x), diff(x), tril(x), nextafter(x, 1),
                        signbit(x), x < ramp({3}, device, int32), x / ramp({3}, device, uint32),
                        nn::layer_norm(x), random::bernoulli(x, {3, 3})}));
  }
  CHECK_NOTHROW(eval({random::integers(0, std::int64_t{1} << 32, {3}, {.dtype = uint32, .device = device})}));

  const Tensor x = ramp({3}, device, int32);
  CHECK_FAILS(x + ramp({3}, device, uint32), Unsupported, "add: 'null' has no int64");
  CHECK_FAILS(astype(x, float64), Unsupported, "astype: 'null' has no float64");
  CHECK_FAILS(asarray({1.0}, device), Unsupported, "asarray: 'null' has no float64");
  CHECK_FAILS(sum(x, {0}, {.dtype = uint64}), Unsupported, "sum: 'null' has no uint64");
  CHECK_FAILS(arange(1, 5, {.dtype = int64, .device = device}), Unsupported, "arange: 'null' has no int64");
  CHECK_FAILS(random::integers(0, 9, {3}, {.dtype = int64, .device = device}), Unsupported,
              "integers: 'null' has no int64");
}

}  // namespace
}  // namespace vkfuse::test
