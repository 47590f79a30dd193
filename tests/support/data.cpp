#include "tests/support/data.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <map>
#include <span>

#include "ir/shape.hpp"
#include "tests/support/compare.hpp"

namespace vkfuse::test {
namespace {

/// Calls `function` with a value of the C++ type that holds `dtype`; for bool, with its byte.
template <class Function>
auto with_type(DType dtype, Function function) {
  switch (dtype) {
    case DType::Int8: return function(std::int8_t{});
    case DType::Int16: return function(std::int16_t{});
    case DType::Int32: return function(std::int32_t{});
    case DType::Int64: return function(std::int64_t{});
    case DType::Bool:
    case DType::UInt8: return function(std::uint8_t{});
    case DType::UInt16: return function(std::uint16_t{});
    case DType::UInt32: return function(std::uint32_t{});
    case DType::UInt64: return function(std::uint64_t{});
    case DType::Float16: return function(Float16{});
    case DType::BFloat16: return function(BFloat16{});
    case DType::Float32: return function(float{});
    case DType::Float64: break;
  }
  return function(double{});
}

HostTensor blank(const Shape& shape, DType dtype) {
  return {dtype, shape, std::vector<double>(static_cast<std::size_t>(detail::element_count(shape)))};
}

bool is_signed(DType dtype) { return detail::info(dtype).kind == detail::kSigned; }

/// Of bool or an integer type.
Exact greatest(DType dtype) {
  if (dtype == bool_) return 1;
  return std::ldexp(Exact{1}, (8 * detail::info(dtype).bytes) - (is_signed(dtype) ? 1 : 0)) - 1;
}
Exact least(DType dtype) { return is_signed(dtype) ? -greatest(dtype) - 1 : 0; }

std::vector<Exact> float_edges(DType dtype) {
  const FloatFormat format = format_of(dtype);
  const double last_odd = std::ldexp(1.0, format.digits - 1) + 1;
  std::vector<Exact> values;
  for (const double value : {0.0,
                             -0.0,
                             1.0,
                             -1.0,
                             0.5,
                             -0.5,
                             1.5,
                             2.5,
                             -2.5,
                             2.0,
                             3.0,
                             -3.0,
                             -7.0,
                             0.1,
                             100.0,
                             255.5,
                             300.0,
                             last_odd,
                             0x1p31,
                             -0x1p32,
                             1e-10,
                             format.greatest,
                             -format.greatest,
                             kInf,
                             -kInf,
                             kNan}) {
    values.push_back(round_to(dtype, value));
  }
  if (dtype == float16) values.push_back(0x3p-24);  // a denormal that no device flushes
  if (dtype == float64) values.insert(values.end(), {0x1p63, -0x1p63, 0x1p64, 1e200, -1e-200});
  return values;
}

std::vector<Exact> whole_edges(DType dtype) {
  const Exact width = 8 * detail::info(dtype).bytes;
  // The odd ones are the first that float16, float32 and float64 cannot hold, and one just past a tie.
  std::vector<Exact> values = {0,
                               1,
                               -1,
                               2,
                               -2,
                               3,
                               -7,
                               width - 1,
                               width,
                               127,
                               128,
                               255,
                               256,
                               -129,
                               2049,
                               46341,
                               0x1p24L + 1,
                               0x1p32L,
                               -0x1p31L - 1,
                               0x1p53L + 1,
                               0x1.01p62L + 1,
                               greatest(dtype),
                               least(dtype)};
  if (!is_signed(dtype)) values.insert(values.end(), {(greatest(dtype) + 1) / 2, greatest(dtype) - 1});
  std::erase_if(values, [&](Exact value) { return value < least(dtype) || value > greatest(dtype); });
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

}  // namespace

void HostTensor::set(std::size_t i, Exact value) {
  values[i] = static_cast<double>(value);
  const auto rest = static_cast<std::int16_t>(is_float(dtype) ? 0 : value - values[i]);
  if (rest != 0) rests.resize(values.size());
  if (!rests.empty()) rests[i] = rest;
}

double round_to(DType dtype, double value) {
  if (dtype == float16) return Float16(value);
  if (dtype == bfloat16) return BFloat16(value);
  return dtype == float32 ? static_cast<float>(value) : value;
}

HostTensor download(const Tensor& tensor) {
  HostTensor host = blank(tensor.shape(), tensor.dtype());
  with_type(host.dtype, [&]<class T>(T) {
    std::vector<T> elements(host.values.size());
    tensor.copy_to(std::as_writable_bytes(std::span(elements)));
    if constexpr (std::integral<T> && sizeof(T) == 8) {
      for (std::size_t i = 0; i < elements.size(); ++i) host.set(i, static_cast<Exact>(elements[i]));
    } else {
      std::ranges::copy(elements, host.values.begin());
    }
  });
  return host;
}

Tensor upload(const HostTensor& host, const Device& device) {
  return with_type(host.dtype, [&]<class T>(T) {
    std::vector<T> elements(host.values.size());
    if constexpr (std::integral<T>) {
      const Exact low = least(host.dtype);
      const Exact high = greatest(host.dtype);
      for (std::size_t i = 0; i < elements.size(); ++i) {
        elements[i] = static_cast<T>(std::clamp(host.exact(i), low, high));
      }
    } else {
      std::ranges::transform(host.values, elements.begin(),
                             [](double value) { return static_cast<T>(value); });
    }
    return asarray(std::as_bytes(std::span(elements)), host.dtype, host.shape, device);
  });
}

HostTensor random_values(const Shape& shape, DType dtype, Random& random) {
  HostTensor host = blank(shape, dtype);
  const std::int64_t low = is_signed(dtype) ? -100 : 0;
  const std::int64_t high = dtype == bool_ ? 1 : is_signed(dtype) ? 100 : 255;
  const bool real = is_float(dtype);
  for (double& value : host.values) {
    value = real ? round_to(dtype, random.real(-2, 2)) : static_cast<double>(random.integer(low, high));
  }
  return host;
}

Tensor random_tensor(const Shape& shape, DType dtype, const Device& device, std::uint64_t seed) {
  Random random(seed);
  return upload(random_values(shape, dtype, random), device);
}

Tensor ramp(const Shape& shape, const Device& device, DType dtype) {
  HostTensor host = blank(shape, dtype);
  const bool wraps = !is_float(dtype) && itemsize(dtype) < 4;
  const std::size_t period = wraps ? static_cast<std::size_t>(greatest(dtype)) + 1 : host.values.size();
  for (std::size_t i = 0; i < host.values.size(); ++i) host.values[i] = static_cast<double>(i % period);
  return upload(host, device);
}

const HostTensor& edge_tensor(DType dtype) {
  static const std::map<DType, HostTensor> tensors = [] {
    std::map<DType, HostTensor> all;
    for (const DType type : kAllTypes) {
      const std::vector<Exact> values = is_float(type) ? float_edges(type) : whole_edges(type);
      HostTensor& host = all[type] = blank({std::ssize(values)}, type);
      for (std::size_t i = 0; i < values.size(); ++i) host.set(i, values[i]);
    }
    return all;
  }();
  return tensors.at(dtype);
}

}  // namespace vkfuse::test
