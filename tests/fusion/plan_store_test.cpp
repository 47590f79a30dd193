#include "fusion/plan_store.hpp"

#include "tests/support/checks.hpp"
#include "tests/support/traces.hpp"

namespace vkfuse::test {
namespace {

using detail::ExecutionPlanStore;

detail::Trace trace_of_length(std::int64_t length) { return trace_of(exp(ramp({length}, null_device()))); }

std::shared_ptr<const detail::Executable> executable(std::int64_t length) {
  const auto made = std::make_shared<detail::Executable>(detail::ExecutionPlan{});
  made->trace = trace_of_length(length);
  return made;
}

TEST_CASE("a hash collision is a miss", "[host][fusion]") {
  ExecutionPlanStore store;
  const auto stored = executable(1);
  store.insert(42, stored);
  CHECK(store.find(trace_of_length(1), 42) == stored);
  CHECK(store.find(trace_of_length(2), 42) == nullptr);
}

TEST_CASE("a full store drops the plan that was used longest ago", "[host][fusion]") {
  const std::size_t key = trace_of_length(1).bytes();
  ExecutionPlanStore store(GENERATE_COPY(ExecutionPlanStore::Capacity{.plans = 2},
                                         ExecutionPlanStore::Capacity{.key_bytes = 2 * key}));
  store.insert(1, executable(1));
  store.insert(2, executable(2));
  CHECK(store.find(trace_of_length(1), 1) != nullptr);
  store.insert(3, executable(3));
  CHECK(store.size() == 2);
  CHECK(store.find(trace_of_length(1), 1) != nullptr);
  CHECK(store.find(trace_of_length(2), 2) == nullptr);
}

}  // namespace
}  // namespace vkfuse::test
