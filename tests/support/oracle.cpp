#include "tests/support/oracle.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "backends/reference/backend.hpp"
#include "backends/reference/evaluate.hpp"
#include "ir/text.hpp"
#include "runtime/runtime.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/functions.hpp"

namespace vkfuse::test {
namespace {

using namespace detail;
using reference::Array;
using reference::Cursor;

bool is_elementwise(Op op) {
  return info(op).op_class == OpClass::Elementwise || info(op).op_class == OpClass::Comparison;
}

bool only_moves(Op op) {
  const OpClass kind = info(op).op_class;
  return op == Op::Copy || kind == OpClass::View || kind == OpClass::Join || kind == OpClass::Gather ||
         kind == OpClass::Update;
}

HostTensor read(const Array& array, const Shape& shape) {
  HostTensor host{array.dtype, shape, std::vector<double>(static_cast<std::size_t>(element_count(shape)))};
  Cursor in(array);
  reference::with_number(array.dtype, [&]<class Number>(Number) {
    for (std::size_t i = 0; i < host.values.size(); ++i) host.set(i, static_cast<Exact>(in.read<Number>()));
  });
  return host;
}

void write(const HostTensor& host, const Array& array) {
  Cursor out(array);
  reference::with_number(array.dtype, [&]<class Number>(Number) {
    for (std::size_t i = 0; i < host.values.size(); ++i) out.write(static_cast<Number>(host.exact(i)));
  });
}

/// An elementwise one is made flat, so that one kernel serves every shape.
Primitive primitive_of(Op op, const reference::Step& step) {
  const bool flat = is_elementwise(op);
  Primitive p{.op = op,
              .dtype = step.result.dtype,
              .shape = flat ? Shape{element_count(step.result.shape)} : step.result.shape,
              .attributes = {step.attributes.begin(), step.attributes.end()}};
  for (const Array& x : step.operands) {
    p.operands.push_back(flat ? read(broadcast(x, step.result.shape), p.shape) : read(x, x.shape));
  }
  return p;
}

bool has_denormal(const HostTensor& x) {
  const double limit = is_float(x.dtype) ? format_of(x.dtype).flushed_below : 0;
  return std::ranges::any_of(x.values, [&](double value) { return value != 0 && std::abs(value) < limit; });
}

Primitive flushed(Primitive p) {
  for (HostTensor& x : p.operands) {
    const double limit = is_float(x.dtype) ? format_of(x.dtype).flushed_below : 0;
    for (double& value : x.values) value = std::abs(value) < limit ? std::copysign(0.0, value) : value;
  }
  return p;
}

/// A device that need not keep them may lose NaN and infinity in plain arithmetic and in comparisons, and
/// give a zero either sign, which a few primitives then turn into more than a sign.
bool hangs_on_special(const Primitive& p, const HostTensor& expected) {
  const auto is_one_of = [&](std::initializer_list<Op> ops) { return std::ranges::count(ops, p.op) > 0; };
  const auto has_zero = [](const HostTensor& x) { return std::ranges::count(x.values, 0.0) > 0; };
  const auto is_finite = [](const HostTensor& x) {
    return std::ranges::all_of(x.values, [](double value) { return std::isfinite(value); });
  };
  if (is_one_of({Op::Divide, Op::FloorDivide, Op::CopySign})) return has_zero(p.operands[1]);
  if (is_one_of({Op::Bitcast, Op::Rsqrt, Op::Pow})) return has_zero(p.operands[0]);
  if (p.op == Op::Atan2) return std::ranges::any_of(p.operands, has_zero);
  const bool plain = is_one_of({Op::Add, Op::Subtract, Op::Multiply, Op::Negative}) || p.accumulates() ||
                     info(p.op).op_class == OpClass::Comparison;
  return plain && !(is_finite(expected) && std::ranges::all_of(p.operands, is_finite));
}

std::string judge(const Primitive& p, const HostTensor& actual, const HostTensor& expected,
                  bool signed_zero) {
  const std::vector<Tolerance> bounds = p.bounds(expected);
  std::optional<HostTensor> without_denormals;  // a device may read a denormal operand as zero
  std::optional<std::size_t> first;
  std::string wrong = difference(actual, expected, [&](std::size_t i) {
    if (is_right(actual, expected, i, bounds[i])) return true;
    if (!signed_zero && actual.values[i] == expected.values[i]) return true;
    if (!without_denormals) without_denormals = flushed(p).run(reference_device());
    if (is_right(actual, *without_denormals, i, bounds[i])) return true;
    first = first.value_or(i);
    return false;
  });
  if (!first) return wrong;
  for (const HostTensor& x : p.operands) {
    append(wrong, "; operand ", x.dtype, x.shape);
    if (is_elementwise(p.op)) absl::StrAppendFormat(&wrong, " has %.17g at [%d]", x.values[*first], *first);
  }
  return cat(info(p.op).name, " alone against the reference: ", wrong);
}

}  // namespace

Oracle::Oracle(const Device& tested)
    : tested_(tested),
      keeps_specials_(limits_of(tested).preserves_nan_float32 &&
                      (limits_of(tested).preserves_nan_float64 || !has_type(float64, tested))),
      device_(Access::device(std::make_shared<Runtime>(
          reference::open(limits_of(tested),
                          [this](Op op, const reference::Step& step) { evaluate(op, step); }),
          true, kNoBudget))) {}

Oracle::Findings Oracle::findings() {
  device_.synchronize();
  return std::exchange(findings_, {});
}

void Oracle::evaluate(Op op, const reference::Step& step) {
  reference::evaluate(op, step);
  findings_.primitives.set(static_cast<std::size_t>(op));
  if (step.operands.empty() || !is_float(step.operands[0].dtype) || only_moves(op)) return;

  const Primitive p = primitive_of(op, step);
  const HostTensor expected = read(step.result, p.shape);
  if (!keeps_specials_ && hangs_on_special(p, expected)) {
    findings_.unspecified = true;
    return;
  }
  if (op == Op::Bitcast) return;
  const bool exact = !p.accumulates() && accuracy_of(info(op).name).ulps == 0;
  if (exact && !has_denormal(expected) && std::ranges::none_of(p.operands, has_denormal)) return;

  const HostTensor actual = p.run(tested_);
  if (findings_.wrong.empty())
    findings_.wrong = judge(p, actual, expected, keeps_specials_ || !p.accumulates());
  write(actual, step.result);
}

std::string Oracle::difference(const HostTensor& actual, const HostTensor& expected) const {
  return test::difference(actual, expected, [&](std::size_t i) {
    const double a = actual.values[i];
    const double b = expected.values[i];
    if (std::isnan(a)) return std::isnan(b);
    return actual.exact(i) == expected.exact(i) && (!keeps_specials_ || std::signbit(a) == std::signbit(b));
  });
}

}  // namespace vkfuse::test
