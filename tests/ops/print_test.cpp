#include <sstream>

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

std::string printed(DType dtype, const Shape& shape, const std::vector<double>& values) {
  return to_string(upload({dtype, shape, values}, reference_device()));
}

TEST_CASE("scalars, empties and vectors print on one line", "[ops][host]") {
  CHECK(printed(int32, {}, {-3}) == "Tensor(-3, shape=[], dtype=int32)");
  CHECK(printed(uint8, {2, 0}, {}) == "Tensor([], shape=[2, 0], dtype=uint8)");
  CHECK(printed(uint8, {2}, {7, 255}) == "Tensor([  7, 255], shape=[2], dtype=uint8)");
  CHECK(printed(bool_, {2}, {1, 0}) == "Tensor([ true, false], shape=[2], dtype=bool)");
  std::ostringstream out;
  out << asarray(1.0, reference_device());
  CHECK(out.str() == "Tensor(1., shape=[], dtype=float32)");
  CHECK_FAILS(to_string(Tensor()), InvalidArgument, "to_string: the tensor has no value");
}

TEST_CASE("floats print with their shortest digits, aligned at the point", "[ops][host]") {
  const auto cells = [](const std::vector<double>& values) {
    const std::string text = printed(float32, {static_cast<std::int64_t>(values.size())}, values);
    return text.substr(text.find('['), text.find(']') + 1 - text.find('['));
  };
  CHECK(cells({0.1, -12.25, 3}) == "[  0.1 , -12.25,   3.  ]");
  CHECK(cells({-0.0, kNan, -kInf}) == "[ -0.,  nan, -inf]");
  CHECK(cells({1.0 / 3, 0.001234567891}) == "[0.33333334, 0.00123457]");
  CHECK(cells({1e-5, -1.25}) == "[ 1.00e-05, -1.25e+00]");
  CHECK(cells({0, 3e38}) == "[0.e+00, 3.e+38]");
}

TEST_CASE("every type prints the digits that tell its values apart", "[ops][host]") {
  CHECK(printed(int8, {2}, {-128, 65}) == "Tensor([-128,   65], shape=[2], dtype=int8)");
  CHECK(printed(int16, {}, {-32768}) == "Tensor(-32768, shape=[], dtype=int16)");
  CHECK(printed(uint16, {}, {65535}) == "Tensor(65535, shape=[], dtype=uint16)");
  CHECK(printed(uint32, {}, {4294967295}) == "Tensor(4294967295, shape=[], dtype=uint32)");
  CHECK(printed(int64, {}, {-0x1p63}) == "Tensor(-9223372036854775808, shape=[], dtype=int64)");
  CHECK(printed(uint64, {}, {0x1p64}) == "Tensor(18446744073709551615, shape=[], dtype=uint64)");
  CHECK(printed(float16, {4}, {0.1, 1.0 / 3, -0.0, kNan}) ==
        "Tensor([ 0.1   ,  0.3333, -0.    ,     nan], shape=[4], dtype=float16)");
  CHECK(printed(bfloat16, {2}, {0.1, 3.14159}) == "Tensor([0.1 , 3.14], shape=[2], dtype=bfloat16)");
  CHECK(printed(float64, {2}, {1.5e300, 2}) == "Tensor([1.5e+300, 2.0e+000], shape=[2], dtype=float64)");
}

TEST_CASE("axes nest and long rows wrap", "[ops][host]") {
  CHECK(to_string(ramp({2, 2, 3}, reference_device(), int32)) ==
        "Tensor([[[ 0,  1,  2],\n"
        "         [ 3,  4,  5]],\n"
        "\n"
        "        [[ 6,  7,  8],\n"
        "         [ 9, 10, 11]]], shape=[2, 2, 3], dtype=int32)");
  CHECK(to_string(ramp({20}, reference_device(), int32)) ==
        "Tensor([ 0,  1,  2,  3,  4,  5,  6,  7,  8,  9, 10, 11, 12, 13, 14, 15, 16,\n"
        "        17, 18, 19], shape=[20], dtype=int32)");
}

TEST_CASE("a large tensor prints its corners, and only they are read", "[ops]") {
  const Device device = test_device();
  const Tensor x = ramp({100, 100}, device, int32);
  device.synchronize();
  const std::uint64_t before = device.stats().bytes_moved;
  CHECK(to_string(x) ==
        "Tensor([[   0,    1,    2, ...,   97,   98,   99],\n"
        "        [ 100,  101,  102, ...,  197,  198,  199],\n"
        "        [ 200,  201,  202, ...,  297,  298,  299],\n"
        "        ...,\n"
        "        [9700, 9701, 9702, ..., 9797, 9798, 9799],\n"
        "        [9800, 9801, 9802, ..., 9897, 9898, 9899],\n"
        "        [9900, 9901, 9902, ..., 9997, 9998, 9999]], shape=[100, 100], dtype=int32)");
  CHECK(device.stats().bytes_moved - before < 10'000);
  CHECK(to_string(ones({std::int64_t{1} << 31})) ==
        "Tensor([1., 1., 1., ..., 1., 1., 1.], shape=[2147483648], dtype=float32)");
}

}  // namespace
}  // namespace vkfuse::test
