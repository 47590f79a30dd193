// What the GLSL math library promises beyond its bounds: exact results, and the same bits in every kernel.

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "codegen/math_library.hpp"
#include "ir/text.hpp"
#include "ops/apply.hpp"
#include "runtime/runtime.hpp"
#include "runtime/value.hpp"
#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

using detail::Op;
using Values = std::vector<double>;

Tensor tensor_of(DType dtype, const Values& values) {
  return upload({dtype, {std::ssize(values)}, values}, test_device());
}
Tensor floats(const Values& values) { return tensor_of(float32, values); }
Tensor ints(const Values& values) { return tensor_of(int32, values); }

/// Floats are rounded to the type.
Matches equals(DType dtype, const Values& values) {
  return Matches(upload({dtype, {std::ssize(values)}, values}, reference_device()));
}

/// The types that the library computes in, if the device has them.
std::vector<DType> float_registers() {
  return has_type(float64) ? std::vector{float32, float64} : std::vector{float32};
}

TEST_CASE("a function gives the same bits whatever surrounds it in a kernel") {
  const auto program = [](const Device& device) {
    const Tensor x = random_tensor({4099}, float32, device, 1);
    const Tensor y = random_tensor({4099}, float32, device, 2);
    // Products into sums, and operands that are shared or negated, are what compilers rewrite.
    const Tensor a = x * y + 0.3;
    std::vector<Tensor> results = {
        exp(a) * y + x,     exp(-a),  log(a * a) + x, tanh(a + 1) * 3 - a, 1 / sqrt(a * a + x * x),
        pow(abs(a), y) * x, a / y * y};
    for (const Op op :
         {Op::Rsqrt, Op::Expm1, Op::Log1p, Op::Log2, Op::Log10, Op::Sin, Op::Tan, Op::Asin, Op::Acos,
          Op::Sinh, Op::Cosh, Op::Asinh, Op::Acosh, Op::Atanh, Op::Erf, Op::Sigmoid}) {
      results.push_back(detail::unary("test", op, -a * x) * y + a);
    }
    for (const Op op : {Op::Atan2, Op::Hypot, Op::LogAddExp})
      results.push_back(detail::binary("test", op, a * x, -y) * y + a);
    return results;
  };
  const std::vector<Tensor> fused = program(test_device());
  const std::vector<Tensor> unfused = program(unfused_device());
  for (std::size_t i = 0; i < fused.size(); ++i) {
    INFO("result " << i);
    CHECK_THAT(fused[i], Matches(unfused[i]));
  }
}

TEST_CASE("a power that a float can hold is exact") {
  for (const DType dtype : float_registers()) {
    const FloatFormat format = format_of(dtype);
    Values bases;
    Values exponents;
    Values powers;
    const auto expect = [&](double base, double exponent, double power) {
      bases.push_back(base);
      exponents.push_back(exponent);
      powers.push_back(power);
    };
    for (int base = -300; base <= 300; ++base) {
      double power = 1;
      for (int n = 0; n <= format.digits && std::abs(power) < std::ldexp(1, format.digits); ++n) {
        expect(base, n, power);
        expect(base / 8.0, n, std::ldexp(power, -3 * n));
        power *= base;
      }
    }
    for (int root = 0; root < 4096; ++root) expect(root * root, 0.5, root);
    const int least = std::ilogb(format.least_normal);
    for (int n = least; n <= 1 - least; ++n) expect(2, n, std::ldexp(1, n));
    Random random(2);
    for (int i = 0; i < 10000; ++i) {
      const double size = std::exp2(random.real(least, 2 - least));
      const double x = random.chance(0.5) ? size : -size;
      expect(x, 1, x);
      expect(x, 0, 1);
    }
    CHECK_THAT(pow(tensor_of(dtype, bases), tensor_of(dtype, exponents)), equals(dtype, powers));
  }
}

TEST_CASE("a quotient or root that a float can hold is exact") {
  for (const DType dtype : float_registers()) {
    const FloatFormat format = format_of(dtype);
    Values a;
    Values b;
    Random random(3);
    for (int i = 0; i < 10000; ++i) {
      a.push_back(static_cast<double>(random.integer(1, std::int64_t{1} << (format.digits / 2))));
      b.push_back(static_cast<double>(random.integer(2, std::int64_t{1} << (format.digits / 2))));
    }
    const Tensor x = tensor_of(dtype, a);
    const Tensor y = tensor_of(dtype, b);
    CHECK_THAT(x * y / y, Matches(x));
    CHECK_THAT(sqrt(x * x), Matches(x));
    CHECK_THAT(floor_divide(x * y + 1, y), Matches(x));
    CHECK_THAT(floor_divide(1 - x * y, y), Matches(-x));
    CHECK_THAT(floor_divide(x * y - 1, y), Matches(x - 1));
    const Tensor huge = tensor_of(dtype, {format.greatest, format.greatest});
    CHECK_THAT(huge / tensor_of(dtype, {format.greatest, format.greatest / 2}), equals(dtype, {1, 2}));
  }
}

TEST_CASE("a quotient or root that is a hair from a tie is rounded correctly") {
  for (const DType dtype : float_registers()) {
    const double step = std::ldexp(2, -format_of(dtype).digits);
    CHECK_THAT(1 / tensor_of(dtype, {1 - (step / 2)}), equals(dtype, {1 + step}));
    CHECK_THAT(sqrt(tensor_of(dtype, {1 + step, 4 - (2 * step)})), equals(dtype, {1, 2 - step}));
  }
}

TEST_CASE("the logarithm of a power of its base is whole") {
  for (const DType dtype : float_registers()) {
    for (const auto& [op, base] : {std::pair(Op::Log2, 2), std::pair(Op::Log10, 10)}) {
      const auto most = static_cast<int>(-std::log2(format_of(dtype).least_normal) / std::log2(base));
      Values powers;
      Values exponents;
      for (int n = -most; n <= most; ++n) {
        powers.push_back(static_cast<double>(std::pow(static_cast<Exact>(base), n)));
        exponents.push_back(n);
      }
      CHECK_THAT(detail::unary("test", op, tensor_of(dtype, powers)), equals(dtype, exponents));
    }
  }
}

TEST_CASE("functions give their best-known values to the last bit") {
  using std::numbers::pi;
  for (const DType dtype : float_registers()) {
    const auto check = [&](Op op, const Values& arguments, const Values& values) {
      INFO(detail::info(op).name << " in " << dtype);
      CHECK_THAT(detail::unary("test", op, tensor_of(dtype, arguments)), equals(dtype, values));
    };
    check(Op::Rsqrt, {1, 4, 0.25}, {1, 0.5, 2});
    check(Op::Exp, {0, -0.0}, {1, 1});
    check(Op::Expm1, {-100, -kInf}, {-1, -1});
    check(Op::Sin, {pi / 2, -pi / 2}, {1, -1});
    check(Op::Cos, {0, pi}, {1, -1});
    check(Op::Asin, {1, -1}, {pi / 2, -pi / 2});
    check(Op::Acos, {0, -1}, {pi / 2, pi});
    check(Op::Atan, {1, -kInf}, {pi / 4, -pi / 2});
    check(Op::Cosh, {0, 1e-10}, {1, 1});
    check(Op::Tanh, {30, -kInf}, {1, -1});
    check(Op::Erf, {10, -kInf}, {1, -1});
    check(Op::Sigmoid, {0, 100, kInf, -kInf}, {0.5, 1, 1, 0});
    const Tensor x = tensor_of(dtype, {3, -5, 0});
    CHECK_THAT(detail::binary("test", Op::Hypot, x, tensor_of(dtype, {4, 12, -7})),
               equals(dtype, {5, 13, 7}));
    CHECK_THAT(detail::binary("test", Op::LogAddExp, x, -kInf), equals(dtype, {3, -5, 0}));
  }
}

TEST_CASE("the answers are NumPy's where plain GLSL's are not") {
  CHECK_THAT(ints({-7, 7}) % ints({3, -3}), equals(int32, {2, -2}));
  CHECK_THAT(floor_divide(astype(ints({3}), uint8), astype(ints({0}), uint8)), equals(uint8, {0}));
  CHECK_THAT(pow(floats({-2, 0, -3, 10}), floats({3, 0, 2, 2})), equals(float32, {-8, 1, 9, 100}));
  CHECK_THAT(maximum(floats({kNan, 1}), floats({1, kNan})), equals(float32, {kNan, kNan}));
  CHECK_THAT(sign(floats({kNan})), equals(float32, {kNan}));
  CHECK_THAT(tanh(floats({1e-8F, 100, -kInf})), equals(float32, {1e-8F, 1, -1}));
  CHECK_THAT(log(floats({1, 1 + 0x1p-23F})), Matches(float32, {2}, {0, std::log1p(0x1p-23)}, {.ulps = 1}));
  CHECK_THAT(exp(floats({0, -1e-10F, -kInf})), equals(float32, {1, 1, 0}));
  CHECK_THAT(floats({1e10F, -1e10F}) % floats({3, 3}), equals(float32, {1, 2}));
  CHECK_THAT(floor_divide(floats({1}), floats({0.1F})), equals(float32, {9}));
  CHECK_THAT(detail::unary("test", Op::Sin, floats({1e10})),
             Matches(float32, {1}, {-0.48750602508751}, {.ulps = 2}));
  CHECK_THAT(detail::binary("test", Op::Atan2, floats({0}), floats({0})), equals(float32, {0}));
  CHECK_THAT(detail::binary("test", Op::LeftShift, ints({1}), ints({32})), equals(int32, {0}));
  CHECK_THAT((floats({1}) + 1e10) - 1e10, equals(float32, {0}));
}

TEST_CASE("rounding is exact at ties, and up to the last float with a fraction") {
  for (const DType dtype : float_registers()) {
    const double whole = dtype == float32 ? 0x1p23 : 0x1p52;
    const Tensor x = tensor_of(
        dtype, {-0.5, 0.5 + (0.5 / whole), 1.5, -2.5, 255.5, (whole / 2) + 0.5, 0.5 - whole, whole + 1});
    CHECK_THAT(round(x), equals(dtype, {-0.0, 1, 2, -2, 256, whole / 2, -whole, whole + 1}));
    CHECK_THAT(trunc(x), equals(dtype, {-0.0, 0, 1, -2, 255, whole / 2, 1 - whole, whole + 1}));
    CHECK_THAT(pow(tensor_of(dtype, {-1, -1, -1}), tensor_of(dtype, {whole - 1, whole - 2, whole - 0.5})),
               equals(dtype, {-1, 1, kNan}));
  }
}

// lavapipe gets these wrong only on some processors, so values alone would not show it on the others.
TEST_CASE("the library never calls the driver's round, roundEven or trunc", "[host]") {
  std::string names = "vf_to_f16";
  for (const auto& op : detail::kOps) detail::append(names, " vf_", op.name, "_f32 vf_", op.name, "_f64");
  const std::string library = detail::link_math_library(names);
  CHECK_THAT(library, Catch::Matchers::ContainsSubstring("double vf_round_f64("));
  for (const char* call : {"round(", "roundEven(", "trunc("})
    CHECK_THAT(library, !Catch::Matchers::ContainsSubstring(call));
}

TEST_CASE("NaN and infinity survive algebra that only real numbers obey") {
  const Device device = test_device();
  if (!detail::Access::runtime(device).limits().preserves_nan_float32) {
    SKIP("the device cannot preserve NaN in arithmetic");
  }
  const Tensor x = floats({kNan, kInf, 1});
  CHECK_THAT(subtract(x, x), equals(float32, {kNan, kNan, 0}));
  CHECK_THAT(x * 0, equals(float32, {kNan, kNan, 0}));
  CHECK_THAT((x + 1e10) - 1e10, equals(float32, {kNan, kInf, 0}));
}

}  // namespace
}  // namespace vkfuse::test
