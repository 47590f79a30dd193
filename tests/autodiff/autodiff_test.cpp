// The C++ interface. tests/python/test_gradients.py checks each rule against finite differences.

#include <thread>

#include "bench/workloads.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/temporary_folder.hpp"
#include "vkfuse/testing.hpp"

namespace vkfuse::test {
namespace {

using Tensors = std::vector<Tensor>;

TEST_CASE("gradients have the structure of the arguments, and can be taken again") {
  const Tensor x = asarray({1.0F, 2.0F}, test_device());
  const auto f = [](const std::map<std::string, Tensors>& p, double scale, const Tensor& y) {
    return sum(p.at("a")[1] * y * y) * scale;
  };
  const auto [value, gradients] =
      value_and_grad<0, 2>(f)(std::map<std::string, Tensors>{{"a", {x, x}}}, 3.0, x);
  CHECK_THAT(value, Matches(float32, {}, {27}));
  CHECK_THAT(std::get<0>(gradients).at("a")[0], Matches(float32, {2}, {0, 0}));
  CHECK_THAT(std::get<0>(gradients).at("a")[1], Matches(float32, {2}, {3, 12}));
  CHECK_THAT(std::get<1>(gradients), Matches(float32, {2}, {6, 24}));

  const auto cube = [](const Tensor& y) { return y * y * y * stop_gradient(y); };
  CHECK_THAT(grad(grad(cube))(asarray(2.0, test_device())), Matches(float32, {}, {24}));
}

TEST_CASE("a backward pass fuses with its forward pass") {
  const Tensor x = ramp({1000}, test_device());
  const auto f = grad([](const Tensor& y) { return sum(tanh(y * 2) * sigmoid(y)); });
  const Stats cost = testing::count([&] { return f(x); }, test_device());
  CHECK(cost.kernels == 1);
  CHECK(cost.bytes_moved == 8000);
}

TEST_CASE("fused, a transformer's training step takes at most a third of the dispatches", "[host]") {
  const bench::Workload& workload = bench::find_workload("train_step");
  for (const Emulate emulate : {Emulate::None, Emulate::Gpu}) {
    const auto dispatches = [&](bool fusion) {
      const Device device = null_device({.fusion = fusion, .emulate = emulate});
      std::vector<Tensor> inputs = bench::zero_inputs(workload, device);
      return testing::count([&] { return workload.run(inputs); }, device).dispatches;
    };
    CHECK(3 * dispatches(true) <= dispatches(false));
  }
}

TEST_CASE("gradients follow a value through other threads, and into the past of a buffer", "[host]") {
  const Buffer buffer = Buffer::allocate(4, {.device = reference_device()});
  buffer.fill(5.0F);
  const auto f = [&](const Tensor& x) {
    Tensor y;
    std::thread([&] { y = x * buffer.view(float32, {}); }).join();
    buffer.clear();
    return y;
  };
  CHECK_THAT(grad(f)(asarray(1.0, reference_device())), Matches(float32, {}, {5}));
}

TEST_CASE("a failed forward pass leaves nothing held", "[host]") {
  const Device device = null_device();
  CHECK_FAILS(grad([](const Tensor& x) { return exp(x); })(ramp({9}, device)), InvalidArgument,
              "no axes, not float32[9]");
  CHECK_FAILS(grad([](const Tensor& x) { return matmul(exp(x), sum(x)); })(ramp({9}, device)),
              InvalidArgument, "matmul");
  CHECK(device.stats().live_bytes == 0);
}

struct Training {
  explicit Training(const Device& device)
      : x(random_tensor({8, 4}, float32, device)),
        labels(astype(ramp({8}, device), int32) % 3),
        parameters{{"w", random_tensor({4, 3}, float32, device)}} {}

  void run(int steps) {
    const auto loss = [&](const NamedTensors& p) {
      return nn::cross_entropy(matmul(nn::dropout(x, 0.1, {&generator}), p.at("w")), labels);
    };
    for (int step = 0; step < steps; ++step) {
      optimizer.step(parameters, grad(loss)(parameters));
      eval({parameters["w"]});
    }
  }

  Tensor x;
  Tensor labels;
  NamedTensors parameters;
  optim::AdamW optimizer{.learning_rate = 0.01};
  random::Generator generator;
};

TEST_CASE("a resumed run goes on exactly as an unbroken one") {
  const TemporaryFolder folder;
  Training unbroken(test_device());
  unbroken.run(3);
  save_checkpoint(folder.path() / "run",
                  {unbroken.parameters, unbroken.optimizer.state, unbroken.generator.state()});
  unbroken.run(3);

  Training resumed(test_device());
  const Checkpoint checkpoint = load_checkpoint(folder.path() / "run", test_device());
  resumed.parameters = checkpoint.parameters;
  resumed.optimizer.state = checkpoint.optimizer;
  resumed.generator.set_state(checkpoint.generator);
  resumed.run(3);
  CHECK_THAT(resumed.parameters["w"], Matches(unbroken.parameters["w"]));

  save_safetensors(folder.path() / "plain", resumed.parameters);
  CHECK_FAILS(load_checkpoint(folder.path() / "plain"), Io, "is no checkpoint");
  save_safetensors(folder.path() / "later", {}, {{"vkfuse.checkpoint", "2"}});
  CHECK_FAILS(load_checkpoint(folder.path() / "later"), Unsupported, "a newer vkfuse");
}

TEST_CASE("an optimizer's step is in place, and one that fails changes nothing", "[host]") {
  const Device device = null_device();
  const NamedTensors gradients = {{"a", ramp({64}, device)}, {"b", ramp({8}, device)}};
  NamedTensors parameters = {{"a", ramp({64}, device)}, {"b", ramp({8}, device)}};
  optim::AdamW optimizer;
  optimizer.step(parameters, gradients);
  const Stats cost = testing::count([&] { optimizer.step(parameters, gradients); }, device);
  CHECK(cost.kernels == 2);
  CHECK(cost.allocated_bytes == 0);
  CHECK_FAILS(optimizer.step(parameters, {{"a", gradients.at("a")}, {"b", gradients.at("a")}}),
              InvalidArgument, "the parameter 'b' is float32[8]");
  CHECK(optimizer.state.steps == 2);
  CHECK(explain({parameters["a"]}).starts_with("nothing to run"));
}

void check_flat(const Device& device, int steps) {
  Training training(device);
  // Nothing is read, so the checks on the labels pile up, and every sixteenth step folds them: one more plan.
  training.run(40);
  const Stats warm = device.stats();
  training.run(steps);
  const Stats late = device.stats();
  CHECK(late.peak_bytes == warm.peak_bytes);
  CHECK(late.plan_misses == warm.plan_misses);
  CHECK(late.compiles == warm.compiles);
}

TEST_CASE("memory is flat over 10,000 steps", "[host]") { check_flat(null_device(), 10'000); }

TEST_CASE("nothing compiles after the first few steps") { check_flat(Device::open({}), 200); }

TEST_CASE("memory is flat over 10,000 steps on the device", "[.][long]") {
  check_flat(Device::open({}), 10'000);
}

}  // namespace
}  // namespace vkfuse::test
