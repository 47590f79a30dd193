#include "vkfuse/testing.hpp"

#include <cmath>
#include <limits>
#include <ostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "api/tolerance.hpp"
#include "backends/reference/array.hpp"
#include "ir/diagnostics.hpp"
#include "vkfuse/creation.hpp"

namespace vkfuse::testing {
namespace {

using detail::cat;
using detail::fail;
using detail::reference::Cursor;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// By how many times its tolerance an element is off.
double excess(double actual, double expected, const Tolerance& tolerance, DType dtype) {
  if (std::isnan(actual) && std::isnan(expected)) return 0;
  const bool given = tolerance.rtol || tolerance.atol || tolerance.ulps;
  const double otherwise = given ? 0 : detail::default_tolerance(dtype);
  const double absolute = tolerance.atol.value_or(otherwise);
  if (actual == expected)
    return absolute > 0 || std::signbit(actual) == std::signbit(expected) ? 0 : kInfinity;
  if (!std::isfinite(actual) || !std::isfinite(expected)) return kInfinity;
  if (actual == 0 && dtype != float16 && std::abs(expected) < detail::least_normal(dtype)) return 0;
  return std::abs(actual - expected) / (absolute + (tolerance.rtol.value_or(otherwise) * std::abs(expected)) +
                                        (tolerance.ulps.value_or(0) * detail::ulp(expected, dtype)));
}

template <class Number>
std::string spell(Number number, DType dtype) {
  if constexpr (std::is_floating_point_v<Number>) {
    return absl::StrFormat("%.*g", dtype == float64 ? 17 : 9, number);
  } else {
    return cat(number);
  }
}

// With how far off its worst element is.
std::pair<Comparison, double> measure(const Tensor& actual, const Tensor& expected,
                                      const Tolerance& tolerance) {
  for (const std::optional<double>& bound : {tolerance.rtol, tolerance.atol, tolerance.ulps}) {
    if (bound && !(*bound >= 0)) fail(ErrorCode::InvalidArgument, "compare: a tolerance cannot be ", *bound);
  }
  Comparison found;
  const DType dtype = expected.dtype();
  const Shape& shape = expected.shape();
  if (actual.dtype() != dtype || actual.shape() != shape) {
    found.passed = false;
    found.mismatches = std::max(actual.size(), expected.size());
    found.message = cat("the tensor is ", actual.dtype(), actual.shape(), ", not ", dtype, shape);
    return {found, kInfinity};
  }
  const auto read = [&](const Tensor& tensor, std::vector<std::byte>& bytes) {
    bytes.resize(static_cast<std::size_t>(tensor.size()) * itemsize(dtype));
    tensor.copy_to(bytes);
    return Cursor({dtype, {tensor.size()}, {.offset = 0, .strides = {1}}, bytes.data()});
  };
  std::array<std::vector<std::byte>, 2> bytes;
  Cursor left = read(actual, bytes[0]);
  Cursor right = read(expected, bytes[1]);

  double worst = -1;
  std::int64_t position = 0;
  std::string values;
  detail::reference::with_number(dtype, [&]<class Number>(Number) {
    for (std::int64_t k = 0; k < expected.size(); ++k) {
      const auto a = left.read<Number>();
      const auto b = right.read<Number>();
      double off = a == b ? 0 : 2 + std::abs(static_cast<double>(a) - static_cast<double>(b));
      if constexpr (std::is_floating_point_v<Number>) off = excess(a, b, tolerance, dtype);
      found.mismatches += static_cast<int>(off > 1);
      if (off <= worst) continue;
      worst = off;
      position = k;
      found.actual = static_cast<double>(a);
      found.expected = static_cast<double>(b);
      values = cat(spell(a, dtype), ", where ", spell(b, dtype), " is expected");
    }
  });
  found.passed = found.mismatches == 0;
  found.message =
      cat(found.mismatches, " of ", expected.size(), " elements of ", dtype, shape, " are out of tolerance");
  if (expected.size() == 0) return {found, worst};
  found.index.resize(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis])
    found.index[axis] = position % shape[axis];
  detail::append(found.message, "; the worst, at [", absl::StrJoin(found.index, ", "), "], is ", values);
  return {found, worst};
}

}  // namespace

Counter::Counter(const Device& device) : device_(device) {
  device_.synchronize();
  start_ = device_.stats();
}

Stats Counter::stats() const {
  device_.synchronize();
  Stats now = device_.stats();
  for (const auto counter :
       {&Stats::ops, &Stats::plan_hits, &Stats::plan_misses, &Stats::compiles, &Stats::kernels,
        &Stats::dispatches, &Stats::submits, &Stats::device_allocations, &Stats::bytes_moved,
        &Stats::buffer_allocations, &Stats::barriers, &Stats::allocated_bytes, &Stats::uploaded_bytes,
        &Stats::downloaded_bytes, &Stats::copied_bytes}) {
    now.*counter -= start_.*counter;
  }
  return now;
}

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) { return out << verdict.message; }

Comparison compare(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance) {
  return measure(actual, expected, tolerance).first;
}

Comparison compare_with_reference(const Function& function, const std::vector<Tensor>& inputs,
                                  const Tolerance& tolerance) {
  constexpr const char* kName = "compare_with_reference";
  if (!function) fail(ErrorCode::InvalidArgument, kName, ": the function is empty");
  const Device reference =
      Device::open({.name = "reference", .memory_budget = std::numeric_limits<std::uint64_t>::max()});
  std::vector<Tensor> copies;
  copies.reserve(inputs.size());
  for (const Tensor& input : inputs) copies.push_back(to_device(input, reference));
  const std::vector<Tensor> actual = function(inputs);
  const std::vector<Tensor> expected = function(copies);
  if (actual.empty() || actual.size() != expected.size()) {
    fail(ErrorCode::InvalidArgument, kName, ": the function returned ", actual.size(),
         " tensors on the device and ", expected.size(), " on the reference");
  }

  std::pair<Comparison, double> worst{{}, -kInfinity};
  std::int64_t mismatches = 0;
  for (std::size_t k = 0; k < actual.size(); ++k) {
    if (expected[k].device() != reference) {
      fail(ErrorCode::InvalidArgument, kName, ": result ", k,
           " is not on the device of the inputs, so it would be compared with itself; "
           "make every tensor on inputs[0].device()");
    }
    auto each = measure(actual[k], expected[k], tolerance);
    mismatches += each.first.mismatches;
    each.first.result = k;
    if (each.second > worst.second) worst = std::move(each);
  }
  worst.first.mismatches = mismatches;
  if (actual.size() > 1) worst.first.message = cat("result ", worst.first.result, ": ", worst.first.message);
  return worst.first;
}

Comparison compare_with_reference(const std::function<Tensor(std::span<const Tensor>)>& function,
                                  const std::vector<Tensor>& inputs, const Tolerance& tolerance) {
  const Function listed = [&](std::span<const Tensor> x) { return std::vector{function(x)}; };
  return compare_with_reference(function ? listed : Function(), inputs, tolerance);
}

}  // namespace vkfuse::testing
