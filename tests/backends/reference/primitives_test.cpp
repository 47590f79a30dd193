// The oracle's own answers, for the rules that no libm function settles.

#include "tests/support/checks.hpp"
#include "tests/support/primitive.hpp"

namespace vkfuse::test {
namespace {

using detail::Op;

template <class T>
Tensor of(const std::vector<T>& values) {
  return asarray(values, reference_device());
}

Tensor ints(const Shape& shape, std::vector<double> values, DType dtype = int32) {
  return upload({dtype, shape, std::move(values)}, reference_device());
}

Tensor elementwise(Op op, const std::vector<Tensor>& operands) {
  return primitive(op, operands[0].dtype(), operands[0].shape(), operands);
}

Tensor converted(const Tensor& x, DType dtype) { return primitive(Op::Cast, dtype, x.shape(), {x}); }

TEST_CASE("the reference keeps every bit of 64-bit integers", "[reference][host]") {
  using U = std::uint64_t;
  using S = std::int64_t;
  const Tensor huge = of<U>({UINT64_MAX, U{1} << 63U});
  CHECK_THAT(elementwise(Op::FloorDivide, {huge, of<U>({3, 0})}), Matches(of<U>({0x5555555555555555, 0})));
  CHECK_THAT(elementwise(Op::Minimum, {huge, of<U>({1, 2})}), Matches(uint64, {2}, {1, 2}));
  CHECK_THAT(elementwise(Op::RightShift, {huge, of<U>({63, 64})}), Matches(uint64, {2}, {1, 0}));
  CHECK_THAT(elementwise(Op::RightShift, {of<S>({-8, -8, 8}), of<S>({1, -1, 70})}),
             Matches(int64, {3}, {-4, -1, 0}));
  CHECK_THAT(elementwise(Op::Pow, {of<S>({3, -1, 2}), of<S>({39, -3, -1})}),
             Matches(of<S>({4052555153018976267, -1, 0})));
  CHECK_THAT(of<U>({UINT64_MAX}), !Matches(of<U>({UINT64_MAX - 1})));
}

TEST_CASE("the reference's casts saturate, and round once", "[reference][host]") {
  const Tensor reals = of<double>({0x1p64, -0x1p64, kNan, -1.5});
  CHECK_THAT(converted(reals, int64), Matches(of<std::int64_t>({INT64_MAX, INT64_MIN, 0, -1})));
  CHECK_THAT(converted(reals, uint64), Matches(of<std::uint64_t>({UINT64_MAX, 0, 0, 0})));
  CHECK_THAT(converted(reals, int8), Matches(int8, {4}, {127, -128, 0, -1}));
  // Each lies just above a tie, which a first rounding to a wider float would land on.
  CHECK_THAT(converted(of<std::int64_t>({0x4040000000000001}), bfloat16),
             Matches(bfloat16, {1}, {0x1.02p62}));
  CHECK_THAT(converted(of<double>({1 + 0x1p-11 + 0x1p-40}), float16), Matches(float16, {1}, {1 + 0x1p-10}));
}

TEST_CASE("the reference's Philox gives the published answers", "[reference][host]") {
  using Word = std::uint32_t;
  const Tensor words = elementwise(
      Op::Philox,
      {of<Word>({0, ~0U, 0x243F6A88}), of<Word>({0, ~0U, 0x13198A2E}), of<Word>({0, ~0U, 0x85A308D3})});
  CHECK_THAT(words, Matches(of<Word>({0xFF1DAE59, 0x2C3F628B, 0xDD7CE038})));
}

TEST_CASE("the reference moves elements as the op table says", "[reference][host]") {
  const Tensor x = ints({2, 3}, {1, 2, 3, 4, 5, 6});
  const Tensor indices = ints({1, 2}, {2, 0});
  CHECK_THAT(primitive(Op::Gather, int32, {2, 2}, {x, indices}, {1}), Matches(int32, {2, 2}, {3, 1, 6, 4}));
  CHECK_THAT(primitive(Op::Assign, int32, {2, 3}, {x, indices}, {1, 2, 1, -2}),
             Matches(int32, {2, 3}, {1, 2, 3, 0, 5, 2}));
  CHECK_THAT(primitive(Op::Scatter, int32, {2, 3}, {x, ints({1, 2}, {-1, 1}), ints({2, 1}, {8, 9})}, {1}),
             Matches(int32, {2, 3}, {1, 8, 3, 4, 9, 6}));
  const Tensor records = ints({1, 3, 2}, {5, 1, 5, 0, 2, 2}, uint32);
  CHECK_THAT(primitive(Op::Sort, uint32, {1, 3, 2}, {records}, {1, 2}),
             Matches(uint32, {1, 3, 2}, {5, 0, 5, 1, 2, 2}));
}

TEST_CASE("the reference accumulates as the op table says", "[reference][host]") {
  const Tensor x = ints({1, 4, 1}, {1, 2, 3, 4});
  const auto add = static_cast<std::int64_t>(Op::Add);
  CHECK_THAT(primitive(Op::Scan, int32, {1, 4, 1}, {x}, {add, 3}), Matches(int32, {1, 4, 1}, {1, 3, 6, 4}));
  CHECK_THAT(primitive(Op::SegmentScan, int32, {1, 4, 1}, {x, ints({1, 4, 1}, {7, 0, 0, 0})}, {add, 3}),
             Matches(int32, {1, 4, 1}, {1, 2, 5, 4}));
  CHECK_THAT(primitive(Op::MatMul, int32, {2, 1, 3},
                       {ints({2, 1, 2}, {1, 2, 3, 4}), ints({2, 3}, {1, 2, 3, 4, 5, 6})}),
             Matches(int32, {2, 1, 3}, {9, 12, 15, 19, 26, 33}));
  CHECK_THAT(primitive(Op::Witness, uint32, {}, {ints({}, {3}, uint32), ints({2}, {9, 0}, uint32)}),
             Matches(uint32, {}, {9}));
}

}  // namespace
}  // namespace vkfuse::test
