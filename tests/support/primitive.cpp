#include "tests/support/primitive.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/record.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/functions.hpp"

namespace vkfuse::test {
namespace {

using detail::Op;
using Bounds = std::vector<Tolerance>;

/// For a total that some order of operations takes out of its type's range.
constexpr Tolerance kAnything{.absolute = kInf};

bool is_scan(Op op) { return op == Op::Scan || op == Op::SegmentScan; }

/// The most terms in one total.
double terms(const Primitive& p) {
  const Shape& from = p.operands[0].shape;
  if (p.op == Op::MatMul) return static_cast<double>(from[from.size() - 1]);
  if (p.op == Op::Convolve)
    return static_cast<double>(p.operands[1].values.size()) / static_cast<double>(p.shape[1]);
  if (is_scan(p.op)) return static_cast<double>(std::min(p.shape[1], p.attributes[1]));
  return static_cast<double>(detail::element_count(from)) /
         static_cast<double>(detail::element_count(p.shape));
}

/// The same totals as sums in float64, of `measure` of each magnitude. Infinities and NaN give one result in
/// every order, so they count as zeros.
std::vector<double> totals(Primitive p, double (*measure)(double)) {
  for (HostTensor& operand : p.operands) {
    if (!is_float(operand.dtype)) continue;
    operand.dtype = float64;
    for (double& value : operand.values) value = measure(std::isfinite(value) ? std::abs(value) : 0);
  }
  if (p.op == Op::Prod) p.op = Op::Sum;
  if (is_scan(p.op)) p.attributes[0] = static_cast<std::int64_t>(Op::Add);
  p.dtype = float64;
  return p.run(reference_device()).values;
}

/// n * eps * sum|term|, but nothing for whole numbers whose partial sums are all exact.
Bounds sum_bounds(const Primitive& p) {
  const FloatFormat format = format_of(p.dtype);
  const bool whole = std::ranges::all_of(p.operands, [](const HostTensor& operand) {
    return std::ranges::none_of(operand.values, [](double value) { return std::floor(value) < value; });
  });
  const double epsilon = ulp(1, p.dtype);
  const double n = terms(p);
  Bounds bounds;
  for (const double total : totals(p, [](double magnitude) { return magnitude; })) {
    const double error =
        whole && total * epsilon < 2 ? 0 : n * ((epsilon * total) + (2 * format.flushed_below));
    bounds.push_back(total > format.greatest / 4 ? kAnything : Tolerance{.absolute = error});
  }
  return bounds;
}

/// One rounding for each factor, provided that no subset of them overflows or underflows.
Bounds product_bounds(const Primitive& p) {
  const double range = -std::log(2 * format_of(p.dtype).least_normal);
  const double n = terms(p);
  Bounds bounds;
  for (const double reach : totals(p, [](double size) { return size == 0 ? 0 : std::abs(std::log(size)); })) {
    bounds.push_back(reach > range ? kAnything : Tolerance{.ulps = 2 * n});
  }
  return bounds;
}

/// A weight is off by as much as its score, relatively. So the result is, of the greatest value.
Bounds attention_bounds(const Primitive& p) {
  const auto greatest = [](const HostTensor& x) {
    double found = 0;
    for (const double value : x.values)
      found = value == -kInf ? found : std::isnan(value) ? kInf : std::max(found, std::abs(value));
    return found;
  };
  const Shape& keys = p.operands[1].shape;
  const auto depth = static_cast<double>(keys[keys.size() - 1]);
  const auto count = static_cast<double>(keys[keys.size() - 2]);
  const double score = (depth * greatest(p.operands[0]) * greatest(p.operands[1])) + greatest(p.operands[3]);
  const double relative = ulp(1, p.dtype) * ((4 * (depth + 2) * score) + (4 * count) + 16);
  const bool infinite = std::ranges::any_of(std::span(p.operands).first(3), [](const HostTensor& x) {
    return std::ranges::count(x.values, -kInf) > 0;
  });
  const double scale =
      p.attributes[1] != 0 ? count * (1 + score + greatest(p.operands[2])) : greatest(p.operands[2]);
  const bool bounded = !infinite && relative < 0.5 && scale * count < format_of(p.dtype).greatest / 4;
  const Tolerance each{.absolute = (relative * scale) + (count * format_of(p.dtype).flushed_below)};
  Bounds bounds(static_cast<std::size_t>(detail::element_count(p.shape)), bounded ? each : kAnything);
  return bounds;
}

}  // namespace

Tensor primitive(Op op, DType dtype, const Shape& shape, const std::vector<Tensor>& operands,
                 const std::vector<std::int64_t>& attributes) {
  constexpr const char* kName = "primitive";
  std::vector<detail::Argument> arguments;
  arguments.reserve(operands.size());
  for (const Tensor& operand : operands) arguments.push_back({&detail::Access::value(kName, operand)});
  return detail::record(kName, *arguments[0].value->runtime, op, dtype, shape, arguments, attributes);
}

HostTensor Primitive::run(const Device& device) const {
  std::vector<Tensor> tensors;
  tensors.reserve(operands.size());
  for (const HostTensor& operand : operands) tensors.push_back(upload(operand, device));
  return download(primitive(op, dtype, shape, tensors, attributes));
}

bool Primitive::accumulates() const {
  return op == Op::Sum || op == Op::Prod || info(op).op_class == detail::OpClass::Contraction || is_scan(op);
}

std::vector<Tolerance> Primitive::bounds(const HostTensor& expected) const {
  if (op == Op::Attention) return attention_bounds(*this);
  if (accumulates()) {
    const bool multiplies = op == Op::Prod || (is_scan(op) && static_cast<Op>(attributes[0]) == Op::Multiply);
    return multiplies ? product_bounds(*this) : sum_bounds(*this);
  }
  const Accuracy accuracy = accuracy_of(info(op).name);
  Bounds each;
  each.reserve(expected.values.size());
  for (const double value : expected.values) each.push_back(accuracy.tolerance(dtype, value));
  return each;
}

}  // namespace vkfuse::test
