// The parts of the GLSL math library whose every bit is fixed: integers, casts, 16-bit floats and Philox.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "ops/apply.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/primitive.hpp"

namespace vkfuse::test {
namespace {

using detail::Op;
using Words = std::vector<std::uint64_t>;

/// The low bits of each word, as elements of an integer type.
Tensor wrapped(const Words& words, DType dtype, const Device& device) {
  static_assert(std::endian::native == std::endian::little);
  std::vector<std::byte> bytes;
  for (const std::uint64_t& word : words) {
    const auto low = std::as_bytes(std::span(&word, 1)).first(itemsize(dtype));
    bytes.insert(bytes.end(), low.begin(), low.end());
  }
  return asarray(bytes, dtype, {std::ssize(words)}, device);
}

/// Each word, its neighbours, and their negatives.
Words around(const Words& marks) {
  Words words;
  for (const std::uint64_t mark : marks)
    words.insert(words.end(), {mark - 1, mark, mark + 1, 1 - mark, -mark, ~mark});
  return words;
}

bool is_integer(DType dtype) { return dtype != bool_ && !is_float(dtype); }

TEST_CASE("integer division, powers and shifts agree with the reference on any operands") {
  const Words marks =
      around({1, 3, 8, 16, 32, 64, 128, 512, 1U << 15U, 1U << 21U, 1U << 31U, 1ULL << 32U, 1ULL << 63U});
  Words xs;
  Words ys;
  for (const std::uint64_t x : marks) {
    xs.insert(xs.end(), marks.size(), x);
    ys.insert(ys.end(), marks.begin(), marks.end());
  }
  Random random(4);
  for (int i = 0; i < 5000; ++i) {
    for (Words* words : {&xs, &ys}) {
      const std::uint64_t size = random.bits();
      const std::uint64_t word = size >> random.index(64);
      words->push_back(random.chance(0.5) ? word : ~word);
    }
  }

  for (const DType dtype : types_of()) {
    if (!is_integer(dtype)) continue;
    for (const Op op : {Op::FloorDivide, Op::Remainder, Op::Pow, Op::LeftShift, Op::RightShift}) {
      INFO(detail::info(op).name << " of " << dtype);
      const auto on = [&](const Device& device) {
        return detail::binary("test", op, wrapped(xs, dtype, device), wrapped(ys, dtype, device));
      };
      CHECK_THAT(on(test_device()), Matches(on(reference_device())));
    }
  }
}

/// Every power of two, where ranges end, and the ties of each float format above it, with their neighbours.
Tensor cast_edges(DType dtype, const Device& device) {
  if (dtype == bool_) return asarray({false, true}, device);
  if (is_integer(dtype)) {
    Words marks = {0, 65504, 65520};
    for (unsigned bit = 0; bit < 64; ++bit) {
      const std::uint64_t power = 1ULL << bit;
      for (const unsigned digits : {8U, 11U, 24U, 53U}) {
        marks.insert(marks.end(), {power, power + (power >> digits), power + (3 * (power >> digits))});
      }
    }
    return wrapped(around(marks), dtype, device);
  }
  std::vector<double> values = edge_values(dtype);
  const double step = std::ldexp(2, -format_of(dtype).digits);
  for (int exponent = -26; exponent <= 129; ++exponent) {
    for (const int digits : {0, 8, 11, 24}) {
      const double tie = std::ldexp(1, -digits);
      for (const double mark : {1 + tie, 1 + (3 * tie), 2 - tie}) {
        for (const double near : {mark - step, mark, mark + step}) {
          values.insert(values.end(), {std::ldexp(near, exponent), -std::ldexp(near, exponent)});
        }
      }
    }
  }
  return upload({dtype, {std::ssize(values)}, values}, device);
}

TEST_CASE("every cast agrees with the reference at the edges of both types") {
  const std::vector<DType> types = types_of();
  for (const DType from : types) {
    const Tensor x = cast_edges(from, test_device());
    const Tensor same = cast_edges(from, reference_device());
    std::vector<Tensor> results;
    // Compilers like to drop a cast and its reverse from a kernel, as if nothing had been lost.
    for (const DType to : types) results.insert(results.end(), {astype(x, to), astype(astype(x, to), from)});
    for (std::size_t i = 0; i < types.size(); ++i) {
      INFO(from << " to " << types[i]);
      const Tensor expected = astype(same, types[i]);
      CHECK_THAT(results[2 * i], Matches(expected));
      CHECK_THAT(results[(2 * i) + 1], Matches(astype(expected, from)));
    }
  }
}

TEST_CASE("an integer that is cast to a float is rounded, whatever the kernel does with it next") {
  const Tensor x = asarray({1 << 24, (1 << 24) + 1}, test_device());
  const Tensor y = asarray({(1 << 24) + 1, 1 << 24}, test_device());
  const Tensor same = astype(x, float32) == astype(y, float32);
  CHECK_THAT(same, Matches(bool_, {2}, {1, 1}));
  if (!has_type(float64)) return;
  const Tensor widened = astype(astype(x, float32), float64);
  CHECK_THAT(widened, Matches(float64, {2}, {0x1p24, 0x1p24}));
  const Tensor past_tie = wrapped({(1ULL << 60U) + (1ULL << 36U) + 1}, int64, test_device());
  const Tensor narrowed = astype(astype(past_tie, float64), float32);
  CHECK_THAT(narrowed, Matches(float32, {1}, {0x1p60}));
}

TEST_CASE("casts to integers saturate, and NaN gives 0") {
  constexpr double kLeast = std::numeric_limits<std::int32_t>::min();
  constexpr double kMost = std::numeric_limits<std::int32_t>::max();
  const Tensor x =
      upload({float32,
              {13},
              {3e9, -3e9, 0x1p31, -0x1p31, 2147483520, 5e9, kInf, -kInf, kNan, -kNan, -0.9, 254.9, -1.9}},
             test_device());
  CHECK_THAT(astype(x, int32),
             Matches(int32, {13},
                     {kMost, kLeast, kMost, kLeast, 2147483520, kMost, kMost, kLeast, 0, 0, 0, 254, -1}));
  CHECK_THAT(astype(x, uint8), Matches(uint8, {13}, {255, 0, 255, 0, 255, 255, 255, 0, 0, 0, 0, 254, 0}));
}

/// The first position whose bits differ, NaN aside, or -1. Unlike `Matches`, this allows no flushing.
template <class T>
std::int64_t first_difference(const Tensor& tensor, const std::vector<T>& expected) {
  const std::vector<T> actual = tensor.to_vector<T>();
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const float a = actual.at(i);
    const float b = expected[i];
    const bool same = std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
    if (!same && !(std::isnan(a) && std::isnan(b))) return static_cast<std::int64_t>(i);
  }
  return -1;
}

template <class Half>
std::vector<Half> every_pattern() {
  std::vector<Half> halves(1U << 16U);
  for (std::size_t i = 0; i < halves.size(); ++i) halves[i].bits = static_cast<std::uint16_t>(i);
  return halves;
}

/// Rounds every value of `Half`, every tie between two of them, and the values of `Wide` on each side of it.
template <class Half, class Wide>
void check_rounding() {
  constexpr Wide kInfinity = std::numeric_limits<Wide>::infinity();
  std::vector<Wide> values = {std::numeric_limits<Wide>::max(), std::numeric_limits<Wide>::min()};
  for (const Half half : every_pattern<Half>()) {
    const double value = static_cast<float>(half);
    const auto tie = static_cast<Wide>(value + std::copysign(ulp(value, dtype_of<Half>) / 2, value));
    values.insert(values.end(), {static_cast<Wide>(value), std::nextafter(tie, -kInfinity), tie,
                                 std::nextafter(tie, kInfinity)});
  }
  const std::vector<Half> expected(values.begin(), values.end());
  CHECK(first_difference(astype(asarray(values, test_device()), dtype_of<Half>), expected) == -1);
}

TEMPLATE_TEST_CASE("every 16-bit float is read, written and rounded to as on the host", "", Float16,
                   BFloat16) {
  const std::vector<TestType> halves = every_pattern<TestType>();
  const Tensor x = asarray(halves, test_device());
  CHECK(first_difference(astype(x, float32), std::vector<float>(halves.begin(), halves.end())) == -1);

  // A change of sign passes through a register and keeps every other bit, even of a NaN.
  const std::vector<TestType> negated = negative(x).to_vector<TestType>();
  CHECK(std::ranges::equal(halves, negated,
                           [](TestType a, TestType b) { return (a.bits ^ b.bits) == 0x8000; }));

  check_rounding<TestType, float>();
  if (has_type(float64)) check_rounding<TestType, double>();
}

TEST_CASE("Philox gives the known answers that its authors publish") {
  const auto words = [](const Words& values) { return wrapped(values, uint32, test_device()); };
  const Tensor low = words({0, 0xffffffff, 0x243f6a88});
  const Tensor high = words({0, 0xffffffff, 0x85a308d3});
  const Tensor key = words({0, 0xffffffff, 0x13198a2e});
  CHECK_THAT(primitive(Op::Philox, uint32, {3}, {low, key, high}),
             Matches(uint32, {3}, {0xff1dae59, 0x2c3f628b, 0xdd7ce038}));
}

}  // namespace
}  // namespace vkfuse::test
