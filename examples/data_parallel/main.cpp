// Fits a small network to a curve, with each rank taking a share of the points: mpirun -n 2 data_parallel

#include <exception>
#include <iostream>
#include <vector>
#include <vkfuse/distributed.hpp>
#include <vkfuse/vkfuse.hpp>

namespace vf = vkfuse;

namespace {

vf::Tensor loss(const vf::NamedTensors& p, const vf::Tensor& x) {
  const vf::Tensor y = vf::matmul(vf::tanh(x * p.at("slopes") + p.at("shifts")), p.at("weights"));
  return vf::mean(vf::square(y - vf::sin(3 * x)));
}

bool run() {
  const vf::Device device = vf::distributed::open_device();
  const vf::Tensor points = vf::expand_dims(vf::linspace(-1, 1, 240, {.device = device}), 1);
  const vf::Tensor share =
      vf::slice(points, {{.start = vf::distributed::rank(), .step = vf::distributed::size()}});

  // Every rank draws the same numbers.
  vf::NamedTensors parameters = {{"slopes", vf::random::normal({16}, {.device = device})},
                                 {"shifts", vf::random::normal({16}, {.device = device})},
                                 {"weights", vf::zeros({16, 1}, {.device = device})}};
  vf::optim::AdamW optimizer{.learning_rate = 0.05};
  for (int step = 0; step < 200; ++step) {
    optimizer.step(parameters, vf::distributed::average_gradients(vf::grad(loss)(parameters, share)));
  }
  const auto error = loss(parameters, points).item<float>();
  if (vf::distributed::rank() == 0)
    std::cout << "mean squared error " << error << " on " << vf::distributed::size() << " ranks\n";
  return error < 0.01;
}

}  // namespace

int main() {
  try {
    return run() ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "data_parallel: " << error.what() << '\n';
    return 1;
  }
}
