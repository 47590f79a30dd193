// Random programs. VKFUSE_FUZZ_SEED sets the first seed and VKFUSE_FUZZ_PROGRAMS the number of programs.

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <set>

#include "absl/strings/numbers.h"
#include "backends/reference/backend.hpp"
#include "runtime/runtime.hpp"
#include "runtime/value.hpp"
#include "tests/fuzz/check.hpp"
#include "tests/fuzz/generate.hpp"
#include "tests/fuzz/operations.hpp"
#include "tests/fuzz/shrink.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/devices.hpp"

namespace vkfuse::fuzz {
namespace {

constexpr std::uint64_t kProgramsRun = 66;
constexpr std::uint64_t kProgramsPlanned = 3000;

std::uint64_t setting(const char* name, std::uint64_t fallback) {
  const char* text = std::getenv(name);
  std::uint64_t value = fallback;
  if (text != nullptr && !absl::SimpleAtoi(text, &value)) FAIL(name << " is '" << text << "', not a number");
  return value;
}

using Check = std::function<std::string(std::uint64_t seed, const Program&, Coverage&)>;

/// Stops at the first failure, and reports it shrunk.
void fuzz(std::uint64_t usual_count, const Check& check) {
  const std::uint64_t first = setting("VKFUSE_FUZZ_SEED", 0);
  const std::uint64_t count = setting("VKFUSE_FUZZ_PROGRAMS", usual_count);
  Coverage coverage;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    INFO("replay with VKFUSE_FUZZ_SEED=" << seed << " VKFUSE_FUZZ_PROGRAMS=1");
    const Program program = generate(seed);
    std::string failure = check(seed, program, coverage);
    if (failure.empty()) {
      SUCCEED();
      continue;
    }
    const Program small = shrink(program, [&](const Program& candidate) {
      const std::string found = check(seed, candidate, coverage);
      if (!found.empty()) failure = found;
      return !found.empty();
    });
    FAIL(failure << "\n" << describe(small));
  }
  if (count < usual_count) return;  // a replay cannot be expected to reach everything
  const std::vector<std::string_view> never_reached = coverage.missing();
  CAPTURE(std::vector<std::string>(never_reached.begin(), never_reached.end()));
  CHECK(never_reached.empty());
}

TEST_CASE("random programs agree fused, unfused and on the reference", "[fuzz]") {
  const Devices usual{test::test_device(), test::unfused_device()};
  const Devices minimal{Device::open({.emulate = Emulate::Minimal}),
                        Device::open({.fusion = false, .emulate = Emulate::Minimal})};
  fuzz(kProgramsRun, [&](std::uint64_t seed, const Program& program, Coverage& coverage) {
    // Seven has no factor in common with the number of patterns, so each gets its turn on both.
    return check_values(program, seed % 7 == 5 ? minimal : usual, coverage);
  });
}

TEST_CASE("random programs are planned within every device's limits", "[fuzz][host]") {
  const std::array devices = {test::null_device({.emulate = Emulate::None}),
                              test::null_device({.emulate = Emulate::Gpu}),
                              test::null_device({.emulate = Emulate::Minimal}),
                              test::null_device({.fusion = false, .emulate = Emulate::None})};
  fuzz(kProgramsPlanned, [&](std::uint64_t /*seed*/, const Program& program, Coverage& coverage) {
    for (const Device& device : devices) {
      if (std::string failure = check_plans(program, device, coverage); !failure.empty()) return failure;
    }
    return std::string();
  });
}

TEST_CASE("the generator repeats itself and draws every operation and type", "[fuzz][host]") {
  CHECK(describe(generate(7)) == describe(generate(7)));
  std::set<std::string_view> names;
  std::set<DType> types;
  std::set<std::size_t> ranks;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    for (const Instruction& instruction : generate(seed)) {
      names.insert(instruction.operation);
      types.insert(instruction.dtype);
      ranks.insert(instruction.shape.size());
    }
  }
  for (const auto& entry : operations()) {
    INFO(entry.first);
    CHECK(names.contains(entry.first));
  }
  CHECK(types.size() == test::kAllTypes.size());
  CHECK(ranks.size() == max_rank + 1);
}

/// The reference, but for the lowest bit of the first element that is read back.
class OneBitOff final : public detail::Backend {
 public:
  void download(detail::Storage& storage, std::int64_t offset, std::span<std::byte> bytes) override {
    inner_->download(storage, offset, bytes);
    bytes.front() ^= std::byte{1};
  }

  const DeviceInfo& info() const override { return inner_->info(); }
  const detail::DeviceLimits& limits() const override { return inner_->limits(); }
  detail::Storage* allocate(std::int64_t bytes) override { return inner_->allocate(bytes); }
  void free(detail::Storage* storage) noexcept override { inner_->free(storage); }
  void upload(detail::Storage& storage, std::span<const std::byte> bytes) override {
    inner_->upload(storage, bytes);
  }
  std::unique_ptr<detail::Executable> prepare(const detail::Trace& trace,
                                              const detail::PlanOptions& options) override {
    return inner_->prepare(trace, options);
  }
  void run(const detail::Executable& executable, std::span<detail::Storage* const> buffers,
           std::span<const detail::ScalarBits> scalars) override {
    inner_->run(executable, buffers, scalars);
  }
  void submit() override {}
  void wait() override {}
  void report(Stats& /*stats*/) const override {}

 private:
  std::unique_ptr<Backend> inner_ = detail::reference::open();
};

TEST_CASE("the fuzzer notices wrong values and shrinks the program", "[fuzz][host]") {
  const Device right = test::reference_device();
  const Device wrong = detail::Access::device(
      std::make_shared<detail::Runtime>(std::make_unique<OneBitOff>(), true, detail::kNoBudget));
  const Program program = generate(1);
  Coverage coverage;
  CHECK(check_values(program, {right, right}, coverage).empty());
  CHECK_THAT(check_values(program, {wrong, right}, coverage),
             Catch::Matchers::ContainsSubstring("cold: fused v"));
  CHECK_THAT(check_values(program, {right, wrong}, coverage),
             Catch::Matchers::ContainsSubstring("unfused against the reference"));

  const auto reduces = [](const Program& candidate) {
    return std::ranges::any_of(candidate, &Instruction::keepdims);
  };
  REQUIRE(reduces(program));
  const Program small = shrink(program, reduces);
  INFO(describe(small));
  CHECK(small.size() == 2);
  CHECK(check_values(small, {right, right}, coverage).empty());
}

}  // namespace
}  // namespace vkfuse::fuzz
