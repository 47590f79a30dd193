// Random programs. VKFUSE_FUZZ_SEED sets the first seed and VKFUSE_FUZZ_PROGRAMS the number of programs.

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "absl/strings/numbers.h"
#include "backends/reference/backend.hpp"
#include "backends/reference/evaluate.hpp"
#include "runtime/runtime.hpp"
#include "tests/fuzz/check.hpp"
#include "tests/fuzz/generate.hpp"
#include "tests/fuzz/operations.hpp"
#include "tests/fuzz/shrink.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"

namespace vkfuse::fuzz {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr std::uint64_t kQuickShare = 60;
/// Any this many consecutive seeds reach everything.
constexpr std::uint64_t kFullShare = 2000;
constexpr int kMostFailures = 10;

std::uint64_t setting(const char* name, std::uint64_t fallback) {
  const char* text = std::getenv(name);
  std::uint64_t value = fallback;
  if (text != nullptr && !absl::SimpleAtoi(text, &value)) FAIL(name << " is '" << text << "', not a number");
  return value;
}

struct Seeds {
  explicit Seeds(std::uint64_t usual_count)
      : first(setting("VKFUSE_FUZZ_SEED", 0)), count(setting("VKFUSE_FUZZ_PROGRAMS", usual_count)) {}

  std::uint64_t first;
  std::uint64_t count;
};

/// Whether the program of a seed passes. If not, this reports it shrunk.
bool passes(std::uint64_t seed, const Device& device,
            const std::function<std::string(const Program&)>& check) {
  INFO("replay with VKFUSE_FUZZ_SEED=" << seed << " VKFUSE_FUZZ_PROGRAMS=1");
  const Program program = generate(seed, test::types_of(device));
  std::string failure = check(program);
  if (failure.empty()) return true;
  const Program small = shrink(program, [&](const Program& candidate) {
    const std::string found = check(candidate);
    if (!found.empty()) failure = found;
    return !found.empty();
  });
  FAIL_CHECK(failure << "\n" << describe(small));
  return false;
}

void check_none_missing(const std::vector<std::string>& never_reached) {
  CAPTURE(never_reached);
  CHECK(never_reached.empty());
}

/// One assertion for each program that passes.
void fuzz(const Seeds& seeds, const std::function<bool(std::uint64_t seed)>& passes_at) {
  int failures = 0;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count && failures < kMostFailures;
       ++seed) {
    if (passes_at(seed)) {
      SUCCEED();
    } else {
      ++failures;
    }
  }
}

TEST_CASE("random programs agree fused, unfused and on the reference", "[fuzz][values]") {
  Devices usual{test::test_device(), test::unfused_device()};
  Devices minimal{Device::open({.emulate = Emulate::Minimal}),
                  Device::open({.fusion = false, .emulate = Emulate::Minimal})};
  const Seeds seeds(kQuickShare);
  Coverage coverage;
  // A prime, so that every operation and pattern gets its turn on both.
  const auto is_minimal = [](std::uint64_t seed) { return seed % 31 == 10; };
  const auto passes_at = [&](std::uint64_t seed) {
    Devices& devices = is_minimal(seed) ? minimal : usual;
    return passes(seed, devices.fused,
                  [&](const Program& program) { return check_values(program, devices, coverage); });
  };
  fuzz(seeds, passes_at);
  if (seeds.count < kQuickShare) return;

  // For what that missed, run the later programs whose plans promise it.
  const std::vector<DType> types = test::types_of(usual.fused);
  for (std::uint64_t seed = seeds.first + seeds.count; seed < seeds.first + kFullShare; ++seed) {
    const std::size_t missing = coverage.missing_in_plans(types).size();
    if (missing == 0) break;
    const Device planner =
        test::null_device({.emulate = is_minimal(seed) ? Emulate::Minimal : Emulate::None});
    Coverage promised = coverage;
    check_plans(generate(seed, is_minimal(seed) ? test::types_of(planner) : types), planner, promised);
    if (promised.missing_in_plans(types).size() < missing) passes_at(seed);
  }
  check_none_missing(coverage.missing_in_plans(types));
  if (seeds.count >= kFullShare) check_none_missing(coverage.missing_in_programs());
}

TEST_CASE("random programs are planned within every device's limits", "[fuzz][host]") {
  const std::array devices = {test::null_device({.emulate = Emulate::None}),
                              test::null_device({.emulate = Emulate::Gpu}),
                              test::null_device({.emulate = Emulate::Minimal}),
                              test::null_device({.fusion = false, .emulate = Emulate::None})};
  const Seeds seeds(kFullShare);
  Coverage coverage;
  fuzz(seeds, [&](std::uint64_t seed) {
    return std::ranges::all_of(devices, [&](const Device& device) {
      return passes(seed, device,
                    [&](const Program& program) { return check_plans(program, device, coverage); });
    });
  });
  if (seeds.count >= kFullShare) check_none_missing(coverage.missing_in_plans(test::types_of(devices[0])));
}

TEST_CASE("random programs are valid, and reach every operation and primitive", "[fuzz][host]") {
  const Device device = test::reference_device();
  CHECK(describe(generate(7, test::types_of(device))) == describe(generate(7, test::types_of(device))));
  Devices devices{device, device};
  const Seeds seeds(500);
  Coverage coverage;
  fuzz(seeds, [&](std::uint64_t seed) {
    return passes(seed, device,
                  [&](const Program& program) { return check_values(program, devices, coverage); });
  });
  if (seeds.count >= 500) check_none_missing(coverage.missing_in_programs());
}

/// The reference, but for one bit of the first element that `faulty` gives.
Device device_with_fault(detail::Op faulty, unsigned bit) {
  const auto evaluate = [=](detail::Op op, const detail::reference::Step& step) {
    detail::reference::evaluate(op, step);
    if (op == faulty) step.result.data[bit / 8] ^= std::byte{1} << (bit % 8);
  };
  return detail::Access::device(std::make_shared<detail::Runtime>(
      detail::reference::open(test::limits_of(test::reference_device()), evaluate), true, detail::kNoBudget));
}

/// Nine steps, one of which is a float32 `exp`.
Program long_program() {
  Builder b(1, {float32});
  int x = b.input({4, 6}, float32);
  for (const auto* name :
       {"flip", "abs", "tanh", "square", "exp", "matrix_transpose", "negative", "stack", "flip"}) {
    x = b.apply(name, x);
  }
  return b.finish();
}

std::string verdict(const Program& program, const Device& fused, const Device& unfused) {
  Devices devices{fused, unfused};
  Coverage coverage;
  return check_values(program, devices, coverage);
}

TEST_CASE("the fuzzer notices one wrong bit, and an error beyond a bound", "[fuzz][host]") {
  const Device right = test::reference_device();
  const Device last_bit = device_with_fault(detail::Op::Exp, 0);
  const Device far = device_with_fault(detail::Op::Exp, 4);
  const Program program = long_program();
  CHECK(verdict(program, right, right).empty());
  CHECK(verdict(program, last_bit, last_bit).empty());
  CHECK_THAT(verdict(program, last_bit, right), ContainsSubstring("cold: fused v"));
  CHECK_THAT(verdict(program, far, far), ContainsSubstring("exp alone against the reference"));
  CHECK_THAT(verdict(program, right, device_with_fault(detail::Op::Negative, 0)),
             ContainsSubstring("cold: unfused v"));
}

TEST_CASE("the fuzzer shrinks a failure to the operation at fault", "[fuzz][host]") {
  const Device faulty = device_with_fault(detail::Op::Exp, 4);
  const Program small = shrink(
      long_program(), [&](const Program& candidate) { return !verdict(candidate, faulty, faulty).empty(); });
  CHECK_THAT(describe(small), ContainsSubstring("= exp(v"));
  CHECK(small.size() == 2);
}

}  // namespace
}  // namespace vkfuse::fuzz
