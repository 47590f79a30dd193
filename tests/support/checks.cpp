#include "tests/support/checks.hpp"

namespace vkfuse::test {

bool Matches::match(const Tensor& actual) const {
  difference_ = difference(download(actual), expected_, tolerance_);
  return difference_.empty();
}

std::string Matches::describe() const {
  return difference_.empty() ? "has the expected values" : "has the expected values, but " + difference_;
}

void check_against_reference(const Program& program, const Tolerance& tolerance, const Device& device) {
  const auto run = [&](const Device& on, std::uint64_t round) {
    Inputs inputs(on, round);
    const std::vector<Tensor> results = program(inputs);
    eval(results);
    std::vector<HostTensor> values;
    values.reserve(results.size());
    for (const Tensor& result : results) values.push_back(download(result));
    return values;
  };
  for (const std::uint64_t round : {1U, 2U}) {
    INFO((round == 1 ? "cold" : "as a plan hit"));
    const std::vector<HostTensor> expected = run(reference_device(), round);
    device.synchronize();  // whatever earlier code left in the window would be part of the plan's key
    const Stats before = device.stats();
    const std::vector<HostTensor> actual = run(device, round);
    const Stats after = device.stats();

    REQUIRE(!actual.empty());
    REQUIRE(actual.size() == expected.size());
    for (std::size_t result = 0; result < actual.size(); ++result) {
      const std::string wrong = difference(actual[result], expected[result], tolerance);
      CAPTURE(result, wrong);
      CHECK(wrong.empty());
    }
    if (round == 1) continue;
    CHECK(after.plan_hits > before.plan_hits);
    CHECK(after.plan_misses == before.plan_misses);
    CHECK(after.compiles == before.compiles);
  }
}

std::optional<Error> error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

}  // namespace vkfuse::test
