#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::test {
namespace {

using detail::Trace;

Tensor program(const Tensor& x, double factor) { return sum(slice(x, {{1, 3}}) * factor, {1}); }

Trace trace_of_program(const Shape& shape, double factor = 2) {
  const Tensor x = ramp(shape, null_device());
  return trace_of(program(x, factor));
}

TEST_CASE("equal code gives equal traces, whatever the buffers and scalars", "[host][ir]") {
  const Trace a = trace_of_program({4, 6}, 2);
  const Trace b = trace_of_program({4, 6}, 3);
  CHECK(a == b);
  CHECK(fingerprint(a) == fingerprint(b));
  CHECK(a != trace_of_program({4, 7}));
  CHECK(fingerprint(a) != fingerprint(trace_of_program({4, 7})));
}

TEST_CASE("a trace tells apart all that changes a plan", "[host][ir]") {
  const Device device = null_device();
  const Tensor a = ramp({4, 4}, device);
  const Tensor b = ramp({4, 4}, device);
  const Tensor turned = matrix_transpose(b);
  const Tensor larger = ramp({5, 4}, device);
  const Tensor top = slice(larger, {{0, 4}});
  const Tensor bottom = slice(larger, {{1, 5}});
  const Tensor same = reshape(reshape(a, {16}), {4, 4});
  eval({turned, top, bottom, same});

  std::vector<Trace> traces;
  for (const Tensor& other : {b, same, turned, top, bottom}) {
    const Tensor y = exp(a + other);
    traces.push_back(trace_of(y));
  }
  {
    const Tensor dying = exp(a + ramp({4, 4}, device));
    traces.push_back(trace_of(dying));
  }
  const Tensor held = a + b;
  traces.push_back(trace_of(exp(held)));
  for (const Trace& trace : traces) CHECK(std::ranges::count(traces, trace) == 1);
}

TEST_CASE("the verifiers reject what is malformed", "[host][ir]") {
  Trace trace = trace_of_program({4, 6});
  const detail::DeviceLimits limits;
  detail::ExecutionPlan planned = detail::plan(trace, limits);
  detail::Kernel& kernel = planned.kernels.at(0);

  SECTION("a type") {
    trace.operations[1].dtype = int32;
    CHECK_FAILS(verify(trace), Internal, "types follow the op table");
  }
  SECTION("a slice past the end") {
    trace.words[trace.operations[0].first_word + 2] = 3;
    CHECK_FAILS(verify(trace), Internal, "shape follows");
  }
  SECTION("an operand from the future") {
    trace.operations[1].operands[0] = detail::Operand(detail::Operand::Source::Result, 2);
    CHECK_FAILS(verify(trace), Internal, "operands precede");
  }
  SECTION("a load past the end") {
    kernel.bindings[0].bytes = 16;
    CHECK_FAILS(verify(kernel), Internal, "a load stays inside");
  }
  SECTION("a write to an input that is held") {
    kernel.bindings[0].written = true;
    CHECK_FAILS(verify(planned, trace, limits), Internal, "never written");
  }
  SECTION("too many bindings") {
    CHECK_FAILS(verify(planned, trace, {.max_bindings = 1}), Internal, "fits the device");
  }
}

}  // namespace
}  // namespace vkfuse::test
