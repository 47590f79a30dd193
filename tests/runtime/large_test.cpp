// Tensors and kernels at the device's largest, and past it.

#include <thread>

#include "codegen/shader.hpp"
#include "runtime/record.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::test {
namespace {

TEST_CASE("no dispatch is estimated at over a tenth of a second", "[host][runtime]") {
  const Device device = null_device({.emulate = GENERATE(Emulate::None, Emulate::Gpu)});
  const detail::DeviceLimits& limits = limits_of(device);
  const Tensor x = broadcast_to(ramp({16384}, device), {16384, 16384});
  for (const int program : {0, 1, 2, 3}) {
    CAPTURE(program);
    Tensor y = program == 0 ? matmul(x, x) : pow(x, x);
    if (program == 2) y = sum(y, {1});
    if (program == 3) y = cumulative_sum(y, 1);
    const detail::Kernel kernel = plan_of(y).kernels.front();
    const detail::Shader shader = generate_shader(kernel, limits);
    const std::int64_t most_groups = detail::ceil_div(shader.groups, shader.dispatches);
    CHECK(kernel.work > limits.max_work);
    CHECK(most_groups <= limits.max_groups);
    CHECK(kernel.work / shader.groups * most_groups <= limits.max_work);
  }
}

TEST_CASE("a kernel that is split for its time visits each element once", "[runtime]") {
  const Device device = test_device();
  constexpr std::int64_t kCount = (1 << 22) + 5;
  Tensor x = arange(kCount, {.device = device});
  eval({x});
  const Stats before = device.stats();
  // In place, and costly by the estimate but not in fact: each power is a loop of one turn.
  for (int step = 0; step < 40; ++step) x = pow(x, 1) + 1;
  const bool is_long = plan_of(x).kernels.at(0).work > limits_of(device).max_work;
  eval({x});
  CHECK(device.stats().kernels == before.kernels + 1);
  CHECK((device.stats().dispatches > before.dispatches + 1) == is_long);
  CHECK(all(x == arange(40, kCount + 40, {.device = device})).item<bool>());
}

TEST_CASE("narrow tensors of the largest size are widened only in registers", "[host][runtime]") {
  const Device device = null_device({.fusion = GENERATE(true, false)});
  const Shape shape = {1 << 15, 1 << 15};
  const Tensor x = random::normal(shape, {.dtype = float16, .device = device});
  eval({x});
  const Tensor row = ones({8, 1 << 15}, {.dtype = float16, .device = device});
  CHECK_NOTHROW(eval({sum(x), mean(x, {0}), std(x, {1}), count_nonzero(x), matmul(row, x), vecdot(x, x)}));
  CHECK_NOTHROW(eval({nn::layer_norm(x)}));
  CHECK_NOTHROW(eval({nn::softmax(x)}));
  CHECK_NOTHROW(eval({linspace(0, 1, 1 << 30, {.dtype = bfloat16, .device = device})}));
  CHECK(device.stats().peak_bytes < 6ULL << 30U);  // `x` and one float32 copy of it

  CHECK_FAILS(astype(x, float32), Unsupported, "astype: float32[32768, 32768] takes 4.0 GiB");
  CHECK_FAILS(sum(x > 0, {}), Unsupported, "sum: int32[32768, 32768] takes 4.0 GiB");
  CHECK_FAILS(nn::gelu(x > 0), Unsupported, "gelu: float32[32768, 32768] takes 4.0 GiB");
}

TEST_CASE("a drain inside a composite leaves its wide intermediates pending", "[runtime]") {
  const Device device = Device::open({.emulate = Emulate::Minimal});
  constexpr std::int64_t kCount = (1 << 25) + 1;
  const Tensor bytes = ones({kCount}, {.dtype = uint8, .device = device});
  const Tensor small = ramp({2}, device) + 1;
  Tensor total;
  {
    const detail::WideIntermediates wide("test", detail::Access::runtime(device), uint32, {});
    const Tensor words = astype(bytes, uint32);
    std::thread([&] { device.synchronize(); }).join();
    total = sum(words);
  }
  CHECK(total.item<std::uint32_t>() == kCount);
  CHECK_THAT(small, Matches(float32, {2}, {1, 2}));
}

TEST_CASE("updates and gathers are right under the schedules for large kernels", "[runtime]") {
  const DType dtype = GENERATE(uint8, float32);
  check_against_reference([&](Inputs& in) {
    Tensor aligned = in.tensor({1024, 512}, dtype);
    assign_slice(aligned, {{256, 768}}, matrix_transpose(in.tensor({512, 512}, dtype)));
    Tensor ragged = in.tensor({600, 515}, dtype);
    assign_slice(ragged, {{.start = 1}, {.start = 2}}, in.tensor({599, 513}, dtype));
    const Tensor rows = in.tensor({1024}, int32);
    const Tensor table = in.tensor({101, 256}, dtype);
    const Tensor values = in.tensor({1024, 256}, dtype);
    return std::vector{aligned, ragged, take(table, rows, 0), take(matrix_transpose(table), rows, 1),
                       scatter(table, rows, values, 0)};
  });
}

TEST_CASE("a small updated result does not keep a large dead buffer", "[host][runtime]") {
  const Device device = null_device();
  Tensor z = zeros({2, 4096}, {.device = device});
  const Tensor sums = sum(ramp({4096, 1024}, device), {1});
  z = z + sums;
  z = flip(z, {1}) * max(z);
  setitem(z, {0}, sums);
  eval({z});
  CHECK(device.stats().live_bytes == 3 * 4096 * sizeof(float));
}

TEST_CASE("elementwise work, a transpose, reductions, a gather and a product on 1 GiB", "[runtime][large]") {
  const Device device = test_device();
  constexpr std::int64_t kSide = 1 << 14;
  if (!limits_of(device).fits(int32, kSide * kSide)) SKIP("the device's largest buffer is smaller");
  const Tensor line = arange(kSide, {.device = device});
  const auto is_line = [&](const Tensor& actual, const Tensor& expected) {
    return all(actual == expected).item<bool>();
  };

  Tensor x = expand_dims(line, 1) * kSide + line;
  eval({x});
  x = x % 1009;
  eval({x});
  const Tensor last_row = (line + ((kSide - 1) * kSide)) % 1009;
  CHECK(is_line(getitem(x, {-1}), last_row));
  CHECK(is_line(take(x, line * kSide + (kSide - 1)), (line * kSide + (kSide - 1)) % 1009));
  {
    const Tensor turned = matrix_transpose(x) + 1;
    eval({turned});
    CHECK(is_line(getitem(turned, {Slice{}, -1}), last_row + 1));
  }

  constexpr std::int64_t kCycles = kSide * kSide / 1009;
  constexpr std::int64_t kRest = kSide * kSide % 1009;
  constexpr auto kTotal = static_cast<std::int32_t>((kCycles * 1009 * 1008 / 2) + (kRest * (kRest - 1) / 2));
  const Tensor rows = sum(x, {1});
  CHECK(sum(x).item<std::int32_t>() == kTotal);
  CHECK(sum(sum(x, {0})).item<std::int32_t>() == kTotal);
  CHECK(is_line(getitem(rows, {-1}), sum(last_row)));

  const Tensor weights = broadcast_to(arange(3, {.device = device}), {kSide, 3});
  CHECK(is_line(matmul(x, weights), expand_dims(rows, 1) * arange(3, {.device = device})));
  assign_slice(x, {{.start = -1}, {.start = -1}}, 5000);
  CHECK(argmax(x).item<std::int32_t>() == (kSide * kSide) - 1);
}

TEST_CASE("a tensor of 2^31 elements works, and one more is refused", "[runtime][large]") {
  const Tensor row = astype(arange(1 << 16, {.device = test_device()}) == (1 << 16) - 1, uint8);
  const Tensor x = broadcast_to(row, {1 << 15, 1 << 16});
  CHECK(sum(x).item<std::uint32_t>() == 1 << 15);
  CHECK_FAILS(concat({x, expand_dims(row, 0)}), Unsupported, "at most 2147483648 elements");
}

}  // namespace
}  // namespace vkfuse::test
