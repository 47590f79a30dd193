// The literal results are NumPy 2.4's, in 32-bit types, except where a comment says otherwise.

#include "tests/ops/expectations.hpp"

namespace vkfuse::test {
namespace {

void check_reductions(const Device& device) {
  const Tensor x = upload({int32, {2, 3}, {3, -1, 4, 4, 5, -9}}, device);
  const Tensor cube = ramp({2, 3, 2}, device, float32);
  const Tensor u = upload({uint8, {3}, {200, 100, 200}}, device);
  const Tensor f = upload({float32, {2, 4}, {2, kNan, 7, kNan, -kInf, -0.0, 0, -1}}, device);
  const Tensor far = upload({float32, {3}, {1.000001e+06, 1.000002e+06, 1.000003e+06}}, device);
  Expectations expect;
  expect(sum(x), int32, {}, {6});
  expect(sum(x, {}), int32, {2, 3}, {3, -1, 4, 4, 5, -9});
  expect(sum(x, {-1}, {.keepdims = true}), int32, {2, 1}, {6, 0});
  expect(sum(cube, {2, 0}), float32, {3}, {14, 22, 30});
  expect(sum(u), uint32, {}, {500});
  expect(sum(u > 100), int32, {}, {2});
  expect(sum(u, {0}, {.dtype = uint8}), uint8, {}, {244});
  expect(sum(cube / 2, {0, 1}, {.dtype = int32}), int32, {2}, {15, 15});
  expect(sum(slice(f, {{1}, {1, 2}})), float32, {}, {0});
  expect(sum(f, {}), float32, {2, 4}, {2, kNan, 7, kNan, -kInf, 0, 0, -1});
  expect(prod(x, {0}), int32, {3}, {12, -5, -36});
  expect(prod(u), uint32, {}, {4000000});
  expect(max(x, {0}), int32, {3}, {4, 5, 4});
  expect(min(u), uint8, {}, {100});
  expect(min(f, {1}), float32, {2}, {kNan, -kInf});
  expect(argmax(x), int32, {}, {4});
  expect(argmax(u), int32, {}, {0});
  expect(argmax(f, {1}), int32, {2}, {1, 1});
  expect(argmin(f, {1}, {.keepdims = true}), int32, {2, 1}, {1, 0});
  expect(any(x > 4, {1}), bool_, {2}, {0, 1});
  expect(all(f, {1}), bool_, {2}, {1, 0});
  expect(count_nonzero(f, {1}, {.keepdims = true}), int32, {2, 1}, {4, 2});
  expect(mean(x, {0}), float32, {3}, {3.5, 2, -2.5}, {.ulps = 3});
  expect(mean(u > 100), float32, {}, {0.6666667}, {.ulps = 3});
  expect(var(x, {0}), float32, {3}, {0.25, 9, 42.25}, {.ulps = 8});
  expect(var(cube, {1}, {.correction = 1, .keepdims = true}), float32, {2, 1, 2}, {4, 4, 4, 4}, {.ulps = 8});
  expect(var(far), float32, {}, {0.6666667}, {.absolute = 0.05});
  expect(std(x, {1}), float32, {2}, {2.1602468, 6.3770423}, {.ulps = 8});
  // NumPy takes one axis or all for these; several count in row-major order.
  expect(argmax(cube, {2, 0}), int32, {3}, {3, 3, 3});
  expect(argmin(x, {}), int32, {2, 3}, {0, 0, 0, 0, 0, 0});
  // With no degree of freedom left, the array API standard asks for NaN where NumPy gives infinity.
  expect(var(u, {0}, {.correction = 3}), float32, {}, {kNan});
  expect.check();
}

TEST_CASE("reductions give NumPy's values on the reference", "[ops][host]") {
  check_reductions(reference_device());
}
TEST_CASE("reductions give NumPy's values on the device", "[ops]") { check_reductions(test_device()); }

void check_degenerate(const Device& device) {
  const Tensor none = upload({uint8, {2, 0}, {}}, device);
  const Tensor one = upload({float32, {}, {3}}, device);
  Expectations expect;
  expect(sum(none, {1}), uint32, {2}, {0, 0});
  expect(sum(none, {0}), uint32, {0}, {});
  expect(prod(none), uint32, {}, {1});
  expect(max(none, {0}, {.keepdims = true}), uint8, {1, 0}, {});
  expect(argmin(none, {0}), int32, {0}, {});
  expect(count_nonzero(none, {1}), int32, {2}, {0, 0});
  expect(any(none), bool_, {}, {0});
  expect(all(none, {1}), bool_, {2}, {1, 1});
  expect(mean(none, {1}), float32, {2}, {kNan, kNan});
  expect(var(none), float32, {}, {kNan});
  expect(sum(one), float32, {}, {3});
  expect(max(one), float32, {}, {3});
  expect(argmax(one), int32, {}, {0});
  expect(var(one), float32, {}, {0});
  expect.check();
}

TEST_CASE("reductions of scalars and empties give NumPy's values on the reference", "[ops][host]") {
  check_degenerate(reference_device());
}
TEST_CASE("reductions of scalars and empties give NumPy's values on the device", "[ops]") {
  check_degenerate(test_device());
}

void check_narrow(const Device& device) {
  // In float16 itself, the sums here would stall at 2048 or overflow.
  const Tensor units = upload({float16, {5000}, std::vector<double>(5000, 1)}, device);
  const Tensor spread = upload({float16, {2}, {-60000, 60000}}, device);
  Expectations expect;
  expect(sum(units), float16, {}, {5000});
  expect(mean(units * 100), float16, {}, {100});
  expect(std(spread), float16, {}, {60000});
  expect(var(spread), float16, {}, {kInf});
  expect(mean(astype(units, bfloat16)), bfloat16, {}, {1});
  expect(sum(upload({int8, {2}, {-128, -128}}, device)), int32, {}, {-256});
  expect(prod(upload({uint16, {2}, {65535, 65535}}, device)), uint32, {}, {4294836225});
  expect.check();
}

TEST_CASE("narrow types accumulate in 32 bits on the reference", "[ops][host]") {
  check_narrow(reference_device());
}
TEST_CASE("narrow types accumulate in 32 bits on the device", "[ops]") { check_narrow(test_device()); }

void check_differences(const Device& device) {
  const Tensor x = upload({uint8, {2, 3}, {1, 4, 9, 0, 7, 7}}, device);
  const Tensor edge = upload({int8, {2, 1}, {-1, 1}}, device);
  Expectations expect;
  expect(diff(x), uint8, {2, 2}, {3, 5, 7, 0});
  expect(diff(x, {.axis = 0}), uint8, {1, 3}, {255, 3, 254});
  expect(diff(x, {.n = 0}), uint8, {2, 3}, {1, 4, 9, 0, 7, 7});
  expect(diff(x, {.n = 2}), uint8, {2, 1}, {2, 249});
  expect(diff(x, {.n = 3}), uint8, {2, 0}, {});
  expect(diff(x, {.prepend = edge, .append = x}), int16, {2, 6}, {2, 3, 5, -8, 3, 5, -1, 7, 0, -7, 7, 0});
  expect(diff(x, {.prepend = asarray(2, device)}), int32, {2, 3}, {-1, 3, 5, -2, 7, 0});
  expect(diff(x > 3), bool_, {2, 2}, {1, 0, 1, 0});
  // NumPy rounds each difference to float16, and so overflows.
  expect(diff(upload({float16, {3}, {-40000, 40000, 60000}}, device), {.n = 2}), float16, {1}, {-60000});
  expect.check();
}

TEST_CASE("diff gives NumPy's values on the reference", "[ops][host]") {
  check_differences(reference_device());
}
TEST_CASE("diff gives NumPy's values on the device", "[ops]") { check_differences(test_device()); }

template <class... Last>
constexpr bool kVarTakes = requires(Tensor x, Last... last) { var(x, {1}, last...); };
static_assert(kVarTakes<VarOptions> && !kVarTakes<bool> && !kVarTakes<int>, "keywords are never positional");

TEST_CASE("reduction errors name the operation and the values", "[ops][host]") {
  const Tensor x = ramp({2, 3}, reference_device());
  const Tensor none = ramp({2, 0}, reference_device());
  CHECK_FAILS(sum(x, {2}), InvalidArgument, "sum: axis 2 is out of range for rank 2");
  CHECK_FAILS(std(x, {-3}), InvalidArgument, "std: axis -3 is out of range for rank 2");
  CHECK_FAILS(mean(x, {0, -2}), InvalidArgument, "mean: axis 0 is given twice in {0, -2}");
  CHECK_FAILS(prod(x, {0}, {.dtype = bool_}), InvalidType, "prod: not defined for bool");
  CHECK_FAILS(diff(x, {.n = -1}), InvalidArgument, "diff: n is -1");
  CHECK_FAILS(diff(x, {.axis = 0, .append = none}), InvalidArgument, "diff: shapes [2, 3] and [2, 0]");
  CHECK_FAILS(max(none, {1}), InvalidArgument, "max: [2, 0] has no elements over {1}");
  CHECK_FAILS(argmin(none), InvalidArgument, "argmin: [2, 0] has no elements over Axes::all()");
}

}  // namespace
}  // namespace vkfuse::test
