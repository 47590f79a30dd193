// A library that computes, and leaves a result and pending work in statics for the exit to deal with.

#include <vkfuse/vkfuse.hpp>

extern "C" bool compute() {
  static const vkfuse::Device device = vkfuse::Device::open({});
  static const vkfuse::Tensor result = vkfuse::asarray({1, 2}, device) * 2;
  const bool right = vkfuse::sum(result).item<int>() == 6;
  static const vkfuse::Tensor in_flight = result + 1;
  vkfuse::eval({in_flight});
  static const vkfuse::Tensor pending = result - 1;
  return right;
}
