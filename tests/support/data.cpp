#include "tests/support/data.hpp"

#include <map>

#include "ir/shape.hpp"

namespace vkfuse::test {
namespace {

/// Calls `function` with a value of the C++ type that holds `dtype`.
template <class Function>
auto with_type(DType dtype, Function function) {
  switch (dtype) {
    case DType::Bool: return function(bool{});
    case DType::UInt8: return function(std::uint8_t{});
    case DType::Int32: return function(std::int32_t{});
    case DType::Float32: break;
  }
  return function(float{});
}

HostTensor blank(const Shape& shape, DType dtype) {
  return {dtype, shape, std::vector<double>(static_cast<std::size_t>(detail::element_count(shape)))};
}

}  // namespace

HostTensor download(const Tensor& tensor) {
  return with_type(tensor.dtype(), [&]<class T>(T) {
    const std::vector<T> elements = tensor.to_vector<T>();
    return HostTensor{tensor.dtype(), tensor.shape(), {elements.begin(), elements.end()}};
  });
}

Tensor upload(const HostTensor& host, const Device& device) {
  return with_type(host.dtype, [&]<class T>(T) {
    return asarray(std::vector<T>(host.values.begin(), host.values.end()), host.shape, device);
  });
}

HostTensor random_values(const Shape& shape, DType dtype, Random& random) {
  HostTensor host = blank(shape, dtype);
  for (double& value : host.values) {
    switch (dtype) {
      case DType::Bool: value = static_cast<double>(random.integer(0, 1)); break;
      case DType::UInt8: value = static_cast<double>(random.integer(0, 255)); break;
      case DType::Int32: value = static_cast<double>(random.integer(-100, 100)); break;
      case DType::Float32: value = static_cast<float>(random.real(-2, 2)); break;
    }
  }
  return host;
}

Tensor random_tensor(const Shape& shape, DType dtype, const Device& device, std::uint64_t seed) {
  Random random(seed);
  return upload(random_values(shape, dtype, random), device);
}

Tensor ramp(const Shape& shape, const Device& device, DType dtype) {
  HostTensor host = blank(shape, dtype);
  const std::size_t period = dtype == bool_ ? 2 : dtype == uint8 ? 256 : host.values.size();
  for (std::size_t i = 0; i < host.values.size(); ++i) host.values[i] = static_cast<double>(i % period);
  return upload(host, device);
}

const std::vector<double>& edge_values(DType dtype) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  static const std::map<DType, std::vector<double>> values = {
      {bool_, {0, 1}},
      {uint8, {0, 1, 2, 3, 7, 16, 127, 128, 200, 254, 255}},
      {int32, {0, 1, -1, 2, -2, 3, -7, 31, 32, 255, 256, -129, 46341, 16777217, 2147483647, -2147483648.0}},
      {float32,
       {0,    -0.0, 1,     -1,  0.5,     -0.5,   1.5,     2.5,    -2.5,     2,         3,    -3,    -7,
        0.1F, 100,  255.5, 300, 8388609, 0x1p31, -0x1p32, 1e-10F, kLargest, -kLargest, kInf, -kInf, kNan}}};
  return values.at(dtype);
}

}  // namespace vkfuse::test
