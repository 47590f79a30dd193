#include <set>
#include <thread>

#include "tests/support/checks.hpp"
#include "tests/support/lowered.hpp"
#include "vkfuse/testing.hpp"

namespace vkfuse::test {
namespace {

using Tensors = std::vector<Tensor>;
using Arguments = std::span<const Tensor>;

TEST_CASE("a replay gives what the function would, and records, plans, compiles and allocates nothing") {
  const Device device = GENERATE(test_device(), unfused_device(), reference_device());
  const Tensor weight = random_tensor({5, 7}, float32, device) * 2;
  const auto function = [&](Arguments x) {
    const Tensor hidden = nn::softmax(matmul(x[0], weight) * x[1]);
    return Tensors{hidden, sum(hidden, {0}) + astype(x[2], float32), x[0], flip(x[0]), x[1], weight};
  };
  const Sequence sequence =
      Sequence::record(function, {Parameter::tensor(float32, {3, 5}), 1.0, 1}, {.device = device});
  CHECK(sequence.result_count() == 6);
  for (int round = 1; round <= 3; ++round) {
    Tensor x = random_tensor({4, 5}, float32, device, round);
    x = round == 1 ? slice(x, {{1, 4}}) : flip(slice(x, {{0, 3}}));
    if (round == 3) x = x + 1;
    Tensors results;
    const Stats cost = testing::count([&] { results = sequence.replay({x, 0.5 * round, round}); }, device);
    if (round != 2)
      CHECK(cost.ops + cost.plan_hits + cost.plan_misses + cost.compiles + cost.device_allocations == 0);
    const Tensors expected = function(Tensors{x, asarray(0.5 * round, device), asarray(round, device)});
    for (std::size_t k = 0; k < results.size(); ++k) CHECK_THAT(results[k], Matches(expected[k]));
  }
}

TEST_CASE("numbers reach every plan of a function that is longer than a window") {
  const auto function = [](Arguments x) {
    Tensor total = x[0];
    for (int step = 0; step < 2500; ++step) {
      total = total + x[1];
      if (step == 3) eval({total, x[1]});
    }
    return Tensors{total};
  };
  const Tensor x = ramp({2}, reference_device());
  const Sequence sequence = Sequence::record(function, {x, 1.0});
  CHECK_THAT(sequence.replay({x, 2})[0], Matches(float32, {2}, {5000, 5001}));
  CHECK_THAT(x, Matches(float32, {2}, {0, 1}));
}

TEST_CASE("a replay overwrites neither its arguments nor its constants") {
  const Device device = test_device();
  const auto function = [&](Arguments x) {
    Tensor constant = asarray({1.0F, 2.0F}, device);
    constant = constant + x[0];
    return Tensors{constant};
  };
  const Sequence sequence = Sequence::record(function, {ramp({2}, device)});
  Tensor x = ramp({2}, device);
  for (int round = 0; round < 3; ++round) x = sequence.replay({x})[0];
  CHECK_THAT(x, Matches(float32, {2}, {3, 7}));
}

TEST_CASE("each replay reads and writes buffers again") {
  const Device device = GENERATE(test_device(), reference_device());
  const Buffer state = Buffer::allocate(16, {.device = device});
  const Buffer history = Buffer::allocate(32, {.device = device});
  state.fill(1.0F);
  const auto step = [&](Arguments x) {
    const Tensor before = slice(state.view(float32, {4}), {{0, 1}});
    history.clear();
    history.copy_from(state, {}, 16);
    eval_into(state.view(float32, {4}) * x[0], state);
    return Tensors{before, state.view(float32, {4})};
  };
  const Sequence sequence = Sequence::record(step, {1.0}, {.device = device});
  const Tensor pending = state.view(float32, {4}) + 0;
  const Tensors first = sequence.replay({2});
  const Tensors second = sequence.replay({5});
  CHECK_THAT(pending, Matches(float32, {4}, {1, 1, 1, 1}));
  CHECK_THAT(first[1], Matches(float32, {4}, {2, 2, 2, 2}));
  CHECK_THAT(second[0], Matches(float32, {1}, {2}));
  CHECK_THAT(state.view(float32, {4}), Matches(float32, {4}, {10, 10, 10, 10}));
  CHECK_THAT(history.view(float32, {8}), Matches(float32, {8}, {0, 0, 0, 0, 2, 2, 2, 2}));
}

TEST_CASE("each replay checks its own indices, and passes on its arguments' errors") {
  const Device device = test_device();
  const Tensor table = ramp({3}, device);
  const Tensor good = asarray({2}, device);
  const Sequence sequence =
      Sequence::record([](Arguments x) { return Tensors{take(x[0], x[1]), x[0] + 1}; }, {table, good});
  const Tensors wrong = sequence.replay({table, asarray({9}, device)});
  CHECK_THAT(sequence.replay({table, good})[0], Matches(float32, {1}, {2}));
  CHECK_FAILS(wrong[0].item<float>(), OutOfRange, "index 9");
  CHECK_THAT(wrong[1], Matches(float32, {3}, {1, 2, 3}));
  CHECK_FAILS(sequence.replay({take(table, asarray({0, 1, 4}, device)), good})[1].to_vector<float>(),
              OutOfRange, "index 4");
}

TEST_CASE("each replay draws other random numbers") {
  const Device device = test_device();
  const Sequence sequence = Sequence::record(
      [&](Arguments) { return Tensors{random::uniform({8}, {.device = device})}; }, {}, {.device = device});
  CHECK(sequence.replay()[0].to_vector<float>() != sequence.replay()[0].to_vector<float>());
}

TEST_CASE("no replay repeats the random numbers of a sequence that is nested in it") {
  const Device device = reference_device();
  random::Generator generator(GENERATE(0, 1));
  const auto draw = [&](Arguments) {
    return Tensors{random::uniform({8}, {.device = device, .generator = &generator})};
  };
  Sequence sequence = Sequence::record(draw, {}, {.device = device});
  std::vector<Sequence> levels = {sequence};
  for (int depth = 0; depth < 2; ++depth) {
    const auto twice = [&](Arguments) {
      return Tensors{sequence.replay().front(), sequence.replay().back()};
    };
    sequence = levels.emplace_back(Sequence::record(twice, {}, {.device = device}));
  }
  std::set<std::vector<float>> seen;
  for (int round = 0; round < 4; ++round) {
    for (const Sequence& level : levels) {
      for (const Tensor& drawn : level.replay()) CHECK(seen.insert(drawn.to_vector<float>()).second);
    }
  }
}

// The strict checks fail the run if a descriptor is over the limit.
TEST_CASE("a replay's small tensors may lie in memory that is larger than a binding", "[lowered]") {
  const Device device = lowered_device([](detail::vulkan::Capabilities& lowered) {
    lowered.limits.max_binding_bytes = 4096;
    lowered.limits.runs = false;
  });
  if (!limits_of(device).device_addresses) SKIP("no tensor is larger than a binding");
  const Tensor large = ramp({4096}, device);
  const Tensor head = slice(large, {{0, 3}});
  const auto function = [&](Arguments x) {
    Tensor value = large + 1;
    eval({value});
    value = max(value);
    eval({value});
    value = x[0] + value;  // takes the memory of `large + 1`
    eval({value});
    return Tensors{flip(value) * 2};
  };
  CHECK_THAT(Sequence::record(function, {head}).replay({head})[0], Matches(float32, {3}, {8196, 8194, 8192}));
}

TEST_CASE("sequences nest, and threads share them") {
  const Tensor x = ramp({3}, test_device());
  const Sequence inner =
      Sequence::record([](Arguments a) { return Tensors{a[0] * a[1]}; }, {x, asarray(1.0, test_device())});
  const Sequence outer = Sequence::record(
      [&](Arguments a) { return inner.replay({inner.replay({a[0] + 1, a[1]})[0], a[1]}); }, {x, 1.0});
  Tensors results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::size_t k = 0; k < results.size(); ++k)
      threads.emplace_back([&, k] { results[k] = outer.replay({x, k})[0]; });
  }
  for (std::size_t k = 0; k < results.size(); ++k) CHECK_THAT(results[k], Matches((x + 1) * (k * k)));
}

TEST_CASE("mistakes with sequences are refused, and leave the device usable", "[host]") {
  const Device device = reference_device();
  const Tensor x = ramp({3}, device);
  const auto record = [&](const std::function<void(const Tensor&)>& body) {
    return Sequence::record([&](Arguments a) { return body(a[0]), Tensors{a[0] + a[1]}; }, {x, 1.0});
  };
  CHECK_FAILS(record([](const Tensor& a) { static_cast<void>(sum(a).item<float>()); }), InvalidArgument,
              "item: the host cannot read");
  CHECK_FAILS(record([](const Tensor& a) { static_cast<void>(nonzero(a)); }), InvalidArgument,
              "being recorded");
  CHECK_FAILS(record([&](const Tensor&) { device.synchronize(); }), InvalidArgument, "being recorded");
  CHECK_FAILS(record([](const Tensor&) { ramp({1}, null_device()); }), InvalidArgument, "another device");

  Tensors escaped;
  const Sequence sequence = record([&](const Tensor& a) { escaped = {a, a * 2}; });
  for (const Tensor& tensor : escaped) {
    CHECK_FAILS(tensor + 1, InvalidArgument, "no value outside");
    CHECK_FAILS(tensor.to_vector<float>(), InvalidArgument, "no value outside");
    CHECK_FAILS(sequence.replay({tensor, 1}), InvalidArgument, "no value outside");
  }
  CHECK_FAILS(sequence.replay({x}), InvalidArgument, "recorded for 2");
  CHECK_FAILS(sequence.replay({ramp({4}, device), 1}), InvalidArgument, "recorded for float32[3]");
  CHECK_FAILS(sequence.replay({ramp({3}, device, int32), 1}), InvalidType, "int32[3]");
  CHECK_FAILS(sequence.replay({x, x}), InvalidArgument, "recorded for a number");
  CHECK_FAILS(Sequence().replay(), InvalidArgument, "empty");
  device.synchronize();
  CHECK_THAT(sequence.replay({x, 1})[0], Matches(float32, {3}, {1, 2, 3}));
}

}  // namespace
}  // namespace vkfuse::test
