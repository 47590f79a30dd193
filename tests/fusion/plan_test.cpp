// What fuses, and what is stored, on the null backend.

#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::test {
namespace {

using detail::CutReason;
using Reasons = std::vector<CutReason>;

Tensor softmax(const Tensor& x, std::int64_t axis) {
  const Tensor e = exp(x - max(x, {axis}, {.keepdims = true}));
  return e / sum(e, {axis}, {.keepdims = true});
}

std::size_t kernels(const Tensor& pending) { return plan_of(pending).kernels.size(); }

Reasons reasons(const Tensor& pending) {
  Reasons result;
  for (const detail::Cut& cut : plan_of(pending).cuts) result.push_back(cut.reason);
  return result;
}

Device both_schedules() { return null_device({.emulate = GENERATE(Emulate::None, Emulate::Gpu)}); }

TEST_CASE("intermediates that nobody holds never reach memory", "[host][fusion]") {
  const Device device = both_schedules();
  const Tensor x = ramp({1000}, device);
  const Stats before = device.stats();
  const Tensor y = tanh(x * 2 + 1) * exp(x);
  eval({y});
  const Stats after = device.stats();
  CHECK(after.ops == 5);
  CHECK(after.dispatches == 1);
  CHECK(after.bytes_moved == 8000);
  CHECK(after.buffer_allocations - before.buffer_allocations == 1);
}

TEST_CASE("softmax written from primitives is one kernel on any axis", "[host][fusion]") {
  const Tensor x = ramp({6, 3, 50, 33}, both_schedules());
  for (const std::int64_t axis : {0, 1, 2, 3}) {
    CAPTURE(axis);
    const Tensor y = softmax(x, axis);
    CHECK(kernels(y) == 1);
  }
}

TEST_CASE("a softmax over a tiny axis is one kernel, even with its exponentials held", "[host][fusion]") {
  const Tensor x = ramp({2, GENERATE(2, 3, 4, 5)}, both_schedules());
  CHECK(kernels(softmax(x, 1)) == 1);
  const Tensor e = exp(x - max(x, {1}, {.keepdims = true}));
  CHECK(kernels(e / sum(e, {1}, {.keepdims = true})) == 1);
}

TEST_CASE("a norm over several axes, through reshapes, is one kernel", "[host][fusion]") {
  const Tensor x = ramp({2, 32, 6, 10}, both_schedules());
  const Tensor y = [&] {
    const Tensor groups = reshape(x, {2, 8, -1});
    const Tensor centered = groups - mean(groups, {2}, {.keepdims = true});
    return reshape(centered / sqrt(var(groups, {2}, {.keepdims = true}) + 1e-5), x.shape()) * 2;
  }();
  CHECK(kernels(y) == 1);
}

TEST_CASE("views, pads and concats of computed values are index arithmetic", "[host][fusion]") {
  const Tensor x = ramp({12, 10}, both_schedules());
  const Tensor y = pad(concat({flip(exp(x), {0}), reshape(matrix_transpose(x + 1), {12, 10})}, 1), 2) * 3;
  CHECK(kernels(y) == 1);
}

TEST_CASE("a held view of a stored tensor takes no kernel and no memory", "[host][fusion]") {
  const Tensor x = ramp({12, 10}, null_device({.fusion = GENERATE(true, false)}));
  const Tensor view =
      broadcast_to(flip(slice(matrix_transpose(reshape(x, {30, 4})), {{1, 4, 2}})), {5, 2, 30});
  CHECK(kernels(view) == 0);
  CHECK(plan_of(view).allocations.empty());
  const Tensor copy = reshape(matrix_transpose(x), {120});
  CHECK(kernels(copy) == 1);
}

TEST_CASE("a tiny reduction unrolls into its reader", "[host][fusion]") {
  const Tensor rgb = ramp({40, 30, 3}, both_schedules());
  const Tensor y = mean(log(sum(rgb, {2})));
  CHECK(kernels(y) == 1);
}

TEST_CASE("dead and repeated operations are dropped", "[host][fusion]") {
  const Tensor x = ramp({100}, null_device());
  const Tensor y = exp(x) + exp(x);
  static_cast<void>(log(y));
  const std::vector<detail::Op> expected = {detail::Op::Exp, detail::Op::Add};
  CHECK(plan_of(y).kernels.at(0).origin == expected);
}

TEST_CASE("results that share an input share a kernel", "[host][fusion]") {
  const Tensor x = ramp({64, 100}, both_schedules());
  const std::vector<Tensor> results = {min(x, {1}), argmax(x, {1}), x * 2, exp(x)};
  CHECK(kernels(results[0]) == 1);
}

TEST_CASE("without fusion each operation is a kernel, and views are still free", "[host][fusion]") {
  const Tensor x = ramp({12, 10}, null_device({.fusion = false}));
  const Tensor y = sum(pad(matrix_transpose(x + 1), 1) * 2, {0});
  CHECK(reasons(y) == Reasons(2, CutReason::FusionOff));
  CHECK(kernels(y) == 3);
}

TEST_CASE("each cut has its reason", "[host][fusion]") {
  const Device device = null_device();
  const Tensor x = ramp({64, 64}, device);
  Tensor y;
  SECTION("costly to recompute") {
    y = [&] {
      const Tensor costly = pow(x, x);
      return costly + matrix_transpose(costly);
    }();
    CHECK(reasons(y) == Reasons{CutReason::CostlyToRecompute});
  }
  SECTION("a reduction used elsewhere") {
    y = x - sum(x, {1});
    CHECK(reasons(y) == Reasons{CutReason::ReductionUsedElsewhere});
  }
  SECTION("a split reduction") {
    y = sum(ramp({1 << 20}, device));
    CHECK(reasons(y) == Reasons{CutReason::SplitReduction});
  }
  SECTION("different loops") {
    y = max(sum(x, {1}));
    CHECK(reasons(y) == Reasons{CutReason::DifferentLoops});
  }
  SECTION("a kernel in between") {
    const Tensor held = exp(x);
    y = held + flip(sum(flip(held), {1}));
    CHECK(std::ranges::count(reasons(y), CutReason::Dependency) == 1);
  }
  SECTION("too many bindings") {
    y = x;
    for (int k = 0; k < 40; ++k) y += ramp({64, 64}, device);
    CHECK(reasons(y) == Reasons{CutReason::TooManyBindings});
  }
  SECTION("too large a kernel") {
    y = x;
    for (int k = 0; k < 200; ++k) y = tanh(y);
    CHECK(reasons(y) == Reasons{CutReason::KernelTooLarge});
  }
}

TEST_CASE("an input is overwritten only if it is dead and read in order", "[host][fusion]") {
  Tensor x = ramp({32, 32}, both_schedules());
  const auto allocations = [&] { return plan_of(x).allocations.size(); };
  SECTION("dead") {
    x = x * 2 + 1;
    CHECK(allocations() == 0);
  }
  SECTION("dead, in a Row") {
    x = softmax(x, 1);
    CHECK(allocations() == 0);
  }
  SECTION("held") {
    const Tensor kept = x;
    x += 1;
    CHECK(allocations() == 1);
  }
  SECTION("seen through a view") {
    const Tensor row = slice(x, {{0, 1}});
    if (GENERATE(true, false)) eval({row});
    x += 1;
    CHECK(allocations() == 1);
  }
  SECTION("read out of order") {
    x += matrix_transpose(x);
    CHECK(allocations() == 1);
  }
}

TEST_CASE("intermediates take turns in a few buffers, even as they grow", "[host][fusion]") {
  const Device device = null_device({.fusion = false});
  const Tensor row = ramp({1, 256}, device);
  Tensor x = row;
  for (int step = 0; step < 100; ++step) x = concat({x, row}) * 2;
  CHECK(plan_of(x).allocations.size() <= 3);
}

}  // namespace
}  // namespace vkfuse::test
