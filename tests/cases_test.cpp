// Faults that other tensor runtimes have had, each as a small input with its right result. Inputs are
// uploaded, so that no constant can be folded. Those of memory, threads and limits are in tests/runtime,
// those of the disk cache in tests/backends, and the one at exit in tests/consumer.

#include <array>
#include <cmath>
#include <numbers>

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

Tensor floats(std::initializer_list<float> values) { return asarray(values, test_device()); }
Tensor floats(std::initializer_list<float> values, const Shape& shape) {
  return asarray(values, shape, test_device());
}

Tensor uploaded(const Shape& shape, double value, DType dtype = float32) {
  HostTensor host = download(zeros(shape, {dtype, reference_device()}));
  host.values.assign(host.values.size(), value);
  return upload(host, test_device());
}

constexpr float kInfinite = std::numeric_limits<float>::infinity();
constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

TEST_CASE("a pending read does not see a later write", "[cases]") {
  const bool reader_first = GENERATE(true, false);
  const bool whole = GENERATE(true, false);
  Tensor a = floats({3, 4, 5});
  const Tensor r = a * 2;
  if (whole) {
    a += floats({4, 0, 0});
  } else {
    assign_slice(a, {{0, 1}}, 7);
  }
  eval({reader_first ? r : a});
  CHECK_THAT(a, Matches(float32, {3}, {7, 4, 5}));
  CHECK_THAT(r, Matches(float32, {3}, {6, 8, 10}));
}

TEST_CASE("equal constants do not share a write", "[cases]") {
  const bool stored = GENERATE(true, false);
  Tensor p = zeros({3});
  const Tensor q = zeros({3});
  if (stored) eval({p, q});
  setitem(p, {1}, 5);
  CHECK_THAT(p, Matches(float32, {3}, {0, 5, 0}));
  CHECK_THAT(q, Matches(float32, {3}, {0, 0, 0}));
}

TEST_CASE("an input that is dropped while queued keeps its value", "[cases]") {
  const bool submitted = GENERATE(true, false);
  Tensor x = floats({1, 2});
  const Tensor y = x + 1;
  if (submitted) eval({y});
  x = Tensor();
  std::vector<Tensor> others(16);
  for (Tensor& other : others) other = floats({-9, -9});
  CHECK_THAT(y, Matches(float32, {2}, {2, 3}));
}

TEST_CASE("a stored plan does not serve a shorter trace", "[cases]") {
  const Tensor x = floats({1, 2});
  const Tensor longer = ((x + 1) * 2) + floats({10, 20});
  CHECK_THAT(longer, Matches(float32, {2}, {14, 26}));
  const Tensor shorter = (x + 1) * 2;
  CHECK_THAT(shorter, Matches(float32, {2}, {4, 6}));
}

TEST_CASE("a stored plan does not keep an old size", "[cases]") {
  const Tensor t = floats({2, 4, 8, 16});
  for (const auto& [n, total] : {std::pair(1, 2.0), {2, 6}, {3, 14}, {4, 30}}) {
    const Tensor sliced = sum(slice(t, {{0, n}}));
    CHECK_THAT(sliced, Matches(float32, {}, {total}));
    const Tensor taken = sum(take(t, arange(n)));
    CHECK_THAT(taken, Matches(float32, {}, {total}));
  }
}

TEST_CASE("scalars keep their places on both sides of a reduction", "[cases]") {
  const Tensor result = sum(floats({1, 2, 3, 4}, {2, 2}) + 1, {1}) * 10;
  CHECK_THAT(result, Matches(float32, {2}, {50, 90}));
}

TEST_CASE("a scalar keeps all its bits", "[cases]") {
  CHECK_THAT(floats({3}) * (1.0F / 3), Matches(float32, {1}, {1}));
}

TEST_CASE("floats are not simplified by the algebra of reals", "[cases]") {
  const Tensor x = floats({kInfinite, kNotANumber, 2});
  CHECK_THAT(x * 0, Matches(float32, {3}, {kNan, kNan, 0}));
  if (limits_of(test_device()).preserves_nan_float32) {  // elsewhere the docs allow 0
    CHECK_THAT(subtract(x, x), Matches(float32, {3}, {kNan, kNan, 0}));
  }
  const Tensor big = floats({1e10F});
  const Tensor absorbed = (floats({1}) + big) - big;
  CHECK_THAT(absorbed, Matches(float32, {1}, {0}));
}

TEST_CASE("nor are floats made from integers that a driver can work out", "[cases]") {
  const Tensor x = floats({kInfinite, -2});
  for (const DType dtype : {bool_, int32, int64}) {
    if (!has_type(dtype)) continue;
    const Tensor i = ramp({2}, test_device(), dtype);
    const auto zero = [&] { return astype(i ^ i, float32); };
    const Tensor inverse = reciprocal(zero());
    CHECK_THAT(inverse, Matches(float32, {2}, {kInf, kInf}));
    const Tensor product = zero() * x;
    CHECK_THAT(product, Matches(float32, {2}, {kNan, -0.0}));
    const Tensor quotient = x / zero();
    CHECK_THAT(quotient, Matches(float32, {2}, {kInf, -kInf}));
  }
}

TEST_CASE("nor are they in a kernel that also has float64", "[cases]") {
  if (!has_type(float64)) SKIP("the device has no float64");
  const Tensor x = floats({kInfinite, kNotANumber, -2});
  const Tensor wide = astype(subtract(x, x) * x, float64);
  CHECK_THAT(wide, Matches(float64, {3}, {kNan, kNan, -0.0}));
  const Tensor narrow = astype(subtract(wide, wide), float32) * x;
  CHECK_THAT(narrow, Matches(float32, {3}, {kNan, kNan, -0.0}));
}

TEST_CASE("a reduction sees a transpose", "[cases]") {
  const Tensor result = var(matrix_transpose(floats({1, 2, 3, 4, 3, 6, 9, 12}, {2, 4})), {1});
  CHECK_THAT(result, Matches(float32, {4}, {1, 4, 9, 16}));
}

TEST_CASE("a value may be used on both sides of a reduction", "[cases]") {
  Tensor g = floats({0, 2}) + 1;
  g = g / mean(g);
  CHECK_THAT(g, Matches(float32, {2}, {0.5, 1.5}));
}

TEST_CASE("spare lanes stay out of a reduction", "[cases]") {
  const Tensor of_upload = sum(uploaded({3, 5}, 0) + 1, {1});
  const Tensor of_zeros = sum(zeros({3, 5}) + 1, {1});
  const Tensor greatest = max(uploaded({3, 5}, 2) * -1, {1});
  CHECK_THAT(of_upload, Matches(float32, {3}, {5, 5, 5}));
  CHECK_THAT(of_zeros, Matches(float32, {3}, {5, 5, 5}));
  CHECK_THAT(greatest, Matches(float32, {3}, {-2, -2, -2}));
}

TEST_CASE("an odd size keeps its tail", "[cases]") {
  std::vector<double> expected;
  for (int row = 0; row < 31 * 31; ++row) {
    for (int i = 0; i < 27; ++i) expected.push_back((i * 31 * 31) + row);
  }
  REQUIRE(expected.back() == 25946);
  for (const Tensor& x : {ramp({25947}, test_device()), arange(25947.0)}) {
    CHECK_THAT(permute_dims(reshape(x, {27, 31, 31}), {1, 2, 0}), Matches(float32, {31, 31, 27}, expected));
  }
}

TEST_CASE("a narrow output beside a wide one gets only its own elements", "[cases]") {
  const DType dtype = GENERATE(uint8, float16, float32);
  const Tensor a = 2 * upload({dtype, {2, 1}, {1, 2}}, test_device());
  const Tensor b = a + upload({dtype, {2, 4}, std::vector<double>(8, 1)}, test_device());
  CHECK_THAT(a, Matches(dtype, {2, 1}, {2, 4}));
  CHECK_THAT(b, Matches(dtype, {2, 4}, {3, 3, 3, 3, 5, 5, 5, 5}));
}

TEST_CASE("padding does not move across an operation", "[cases]") {
  const Tensor after = pad(exp(floats({0, 0})), 1);
  const Tensor before = pad(floats({1, 1}), 1) + 1;
  CHECK_THAT(after, Matches(float32, {4}, {0, 1, 1, 0}));
  CHECK_THAT(before, Matches(float32, {4}, {1, 2, 2, 1}));
}

TEST_CASE("a value of the same kernel can be read at other positions", "[cases]") {
  Tensor x = floats({1, 2, 3, 4}) * 2;
  x = flip(x) + 0;
  CHECK_THAT(x, Matches(float32, {4}, {8, 6, 4, 2}));
  const Tensor taken = take(floats({1, 2, 3, 4}) * 2, asarray({3, 2, 1, 0}));
  CHECK_THAT(taken, Matches(float32, {4}, {8, 6, 4, 2}));
}

TEST_CASE("one tensor can be both operands", "[cases]") {
  const bool by_hand = GENERATE(true, false);
  Tensor x = floats({1, 2, 3, 4}, {2, 2});
  x = (by_hand ? sum(expand_dims(x, 2) * x, {1}) : matmul(x, x)) + 1;
  CHECK_THAT(x, Matches(float32, {2, 2}, {8, 11, 16, 23}));
}

TEST_CASE("tanh does not overflow", "[cases]") {
  const Tensor x = floats({-20, -14, 20});
  const Tensor gelu = 0.5 * x * (1 + tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
  CHECK_THAT(gelu, Matches(float32, {3}, {-0.0, -0.0, 20}));
  CHECK_THAT(nn::gelu(x, {.form = nn::GeluForm::Tanh}), Matches(float32, {3}, {-0.0, -0.0, 20}));
}

TEST_CASE("a negative base has whole powers", "[cases]") {
  CHECK_THAT(pow(floats({-3, -2}), floats({2, 3})), Matches(float32, {2}, {9, -8}));
}

TEST_CASE("a remainder takes the sign of the divisor", "[cases]") {
  CHECK_THAT(asarray({-7, -1}) % 3, Matches(int32, {2}, {2, 2}));
}

TEST_CASE("reductions keep NaN", "[cases]") {
  const Tensor x = floats({2, kNotANumber, 7});
  const std::vector results = {max(x), min(x), argmax(x), argmin(x)};
  CHECK_THAT(results[0], Matches(float32, {}, {kNan}));
  CHECK_THAT(results[1], Matches(float32, {}, {kNan}));
  CHECK_THAT(results[2], Matches(int32, {}, {1}));
  CHECK_THAT(results[3], Matches(int32, {}, {1}));
}

TEST_CASE("a narrow type has a wide accumulator", "[cases]") {
  CHECK_THAT(mean(uploaded({256, 256}, 2, float16)), Matches(float16, {}, {2}));
  CHECK_THAT(mean(uploaded({256, 256}, 2, bfloat16)), Matches(bfloat16, {}, {2}));
  const Tensor twos = uploaded({256, 256}, 2, uint8);
  CHECK_THAT(mean(twos), Matches(float32, {}, {2}));
  CHECK_THAT(sum(twos), Matches(uint32, {}, {131072}));
}

TEST_CASE("operands may be empty", "[cases]") {
  const Tensor joined = concat({floats({1, 2, 3, 4, 5, 6}, {3, 2}), floats({}, {3, 0})}, 1);
  CHECK_THAT(joined, Matches(float32, {3, 2}, {1, 2, 3, 4, 5, 6}));
  CHECK_THAT(sum(floats({}, {2, 0}), {1}), Matches(float32, {2}, {0, 0}));
}

TEST_CASE("random values do not depend on the order of reads", "[cases]") {
  const auto draw = [](bool second_first) {
    random::Generator generator(1);
    const std::array drawn = {random::uniform({64}, {.generator = &generator}),
                              random::uniform({64}, {.generator = &generator})};
    static_cast<void>(drawn[second_first ? 1 : 0].to_vector<float>());
    return std::pair(drawn[0].to_vector<float>(), drawn[1].to_vector<float>());
  };
  const auto [u, v] = draw(true);
  CHECK(draw(false) == std::pair(u, v));
  CHECK(u != v);
}

TEST_CASE("an index out of range is an error, and changes no other tensor", "[cases]") {
  const std::int32_t index = GENERATE(70, 4, -5);
  Tensor target = uploaded({4}, 0);
  // Enough of them that one lies where the write would land.
  std::vector<Tensor> neighbours(64);
  for (Tensor& neighbour : neighbours) neighbour = floats({1, 2, 3, 4});
  target = scatter(target, asarray({index}), 9, 0);
  CHECK_FAILS(target.to_vector<float>(), OutOfRange, "scatter: the index " + std::to_string(index));
  for (const Tensor& neighbour : neighbours) CHECK_THAT(neighbour, Matches(float32, {4}, {1, 2, 3, 4}));
}

TEST_CASE("a sum may have more inputs than a kernel can bind", "[cases]") {
  Tensor total = uploaded({4}, 0);
  for (int i = 1; i < 200; ++i) total += uploaded({4}, i);
  CHECK_THAT(total, Matches(float32, {4}, {19900, 19900, 19900, 19900}));
}

TEST_CASE("a constant that is held takes a binding too", "[cases]") {
  const Device device = Device::open({.emulate = Emulate::Minimal});
  const std::array parts = {asarray({1}, device), asarray({2}, device), asarray({3}, device)};
  const Tensor tens = full({3}, 10, {.device = device});
  const Tensor rest = tens - concat(parts);
  CHECK_THAT(rest, Matches(int32, {3}, {9, 8, 7}));
}

TEST_CASE("a size of 2^31 does not wrap", "[cases]") {
  for (const Device& device : {test_device(), reference_device()}) {
    const Tensor square = zeros({1 << 16, 1 << 15}, {.device = device});
    eval({square});
    const Tensor flat = reshape(square, {-1});
    CHECK(flat.shape() == Shape{2147483648});
    CHECK(flat.size() == 2147483648);
    CHECK_THAT(slice(flat, {{-2}}), Matches(float32, {2}, {0, 0}));
  }
}

TEST_CASE("unfused updates in one submission wait for each other", "[cases]") {
  const Device device = unfused_device();
  Tensor a = asarray({0.0F, 0.0F, 0.0F, 0.0F, 0.0F}, device);
  device.synchronize();
  const Stats before = device.stats();
  for (int i = 0; i < 4; ++i) a += 2;
  eval({a});
  const Stats after = device.stats();
  CHECK(after.kernels - before.kernels == 4);
  CHECK(after.submits - before.submits == 1);
  CHECK(after.barriers - before.barriers >= 3);
  CHECK_THAT(a, Matches(float32, {5}, {8, 8, 8, 8, 8}));
}

}  // namespace
}  // namespace vkfuse::test
