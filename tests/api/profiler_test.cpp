#include <nlohmann/json.hpp>

#include "tests/support/checks.hpp"

namespace vkfuse::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("a profile has each phase, and each dispatch under its operations") {
  const Device device = Device::open({.fusion = true});
  const Tensor x = ramp({64, 64}, device);
  Profiler profiler(device);
  CHECK_FAILS(Profiler(device), InvalidArgument, "has one already");
  constexpr int kRounds = 20;  // more than there are command buffers
  for (int round = 0; round < kRounds; ++round) eval({nn::softmax(x)});
  const Profile profile = profiler.stop();
  CHECK_FAILS(profiler.stop(), InvalidArgument, "stopped already");

  const auto count = [&](Phase phase) {
    return std::ranges::count(profile.events, phase, &ProfileEvent::phase);
  };
  CHECK(count(Phase::Recording) == kRounds);
  CHECK(count(Phase::Planning) == 1);
  CHECK(count(Phase::Compiling) == 1);
  CHECK(count(Phase::Execution) == kRounds);
  const ProfileEvent& kernel = *std::ranges::find(profile.events, Phase::Execution, &ProfileEvent::phase);
  CHECK(kernel.label == "Row: max, subtract, exp, sum, divide");
  CHECK(kernel.bytes_moved == 2 * x.size() * 4);
  CHECK(profile.events[0].phase == Phase::Recording);
  CHECK_THAT(profile.summary(), ContainsSubstring(kernel.label));
  CHECK(Profiler(device).stop().events.empty());
}

TEST_CASE("a label names the user's functions, as text") {
  const Device device = Device::open({.fusion = true});
  const CustomFunction twice({"x"}, "x + x", {.name = "twice"});
  const CustomFunction negate({"x"}, "-x", {.name = "*/ \xFF\r\n#error \\"});
  Profiler profiler(device);
  const Tensor y = negate(twice(twice(asarray({1.0F, 2.0F}, device)))) + 1;
  const Profile profile = profiler.stop();
  CHECK_THAT(y, Matches(float32, {2}, {-3, -7}));
  CHECK_THAT(profile.summary(),
             ContainsSubstring("Map: custom_function (3) 'twice' '*/ \xFF  #error  ', add"));
}

TEST_CASE("names stay text in a trace and in a graph") {
  const std::string name = "a \"quoted\" <name> \xFF";
  const CustomKernel kernel = CustomKernel::from_glsl(
      "#version 450\nlayout(binding = 0) buffer Y { float y[]; }; void main() { y[0] += 1; }",
      {.name = name});
  Profiler profiler(test_device());
  const Tensor y = exp(kernel({}, {KernelOutput::starting_as(ramp({1}, test_device()))})[0]);
  const std::string graph = explain({y}, {.graphviz = true});
  CHECK_THAT(graph, ContainsSubstring("a \\\"quoted\\\" <name>") && ContainsSubstring("input0 -> kernel0") &&
                        ContainsSubstring("kernel0 -> kernel1"));
  const nlohmann::json events = nlohmann::json::parse(profiler.stop().trace()).at("traceEvents");
  CHECK(std::ranges::count_if(events, [](const nlohmann::json& event) {
          return event.value("name", "").starts_with("Custom: a \"quoted\" <name>");
        }) == 1);
}

}  // namespace
}  // namespace vkfuse::test
