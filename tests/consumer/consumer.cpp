// Checks that a program which knows only the installed package gets right answers, and can catch an Error.

#include <cstdlib>
#include <exception>
#include <iostream>
#include <vector>
#include <vkfuse/vkfuse.hpp>

namespace vf = vkfuse;

static bool rejects_mismatched_shapes() {
  try {
    vf::eval({vf::ones({2}) + vf::ones({3})});
  } catch (const vf::Error& error) {
    return error.code() == vf::ErrorCode::InvalidArgument;
  }
  return false;
}

int main() try {
  const vf::Device device = vf::Device::open();
  const vf::Tensor x = vf::asarray(std::vector<float>{1, 2, 3, 4}, {2, 2}, device);
  const vf::Tensor y = vf::sum(x * x + 1.0f, {1});
  std::cout << device.info().name << ", " << device.info().driver << '\n' << vf::explain({y}) << y << '\n';
  const bool right = y.to_vector<float>() == std::vector<float>{7, 27} && device.stats().dispatches == 1;
  return right && rejects_mismatched_shapes() ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
