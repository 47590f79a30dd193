#include "autodiff/step.hpp"
#include "ops/apply.hpp"
#include "ops/gather.hpp"
#include "ops/promotion.hpp"
#include "runtime/faults.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::nn {

using namespace detail;

namespace {

// As `checked_indices`, but a negative label is out of range, and does not count from the end.
Tensor checked_labels(const char* name, const Tensor& labels, std::int64_t classes) {
  Tensor given = saturated(name, labels);
  if (given.size() == 0) return given;
  Runtime& runtime = *Access::value(name, given).runtime;
  const Tensor bits = bitcast(name, given, uint32);
  const Tensor inside = bits < classes;
  const Tensor codes = where(inside, 0, bits);
  const Tensor zero = upload(name, runtime, uint32, {}, std::array<std::byte, sizeof(std::uint32_t)>{});
  Tensor flag = record(name, runtime, Op::Witness, uint32, {},
                       std::array{autodiff::argument(zero), autodiff::argument(codes)});
  Tensor checked = where(inside, given, -1);
  attach_fault(checked, name, std::move(flag), classes);
  return checked;
}

}  // namespace

Tensor cross_entropy(const Tensor& logits, const Tensor& labels) {
  constexpr const char* kName = "cross_entropy";
  const Shape& shape = Access::value(kName, logits).shape;
  const Value& given = Access::value(kName, labels);
  require_kind("cross_entropy: the labels", given.dtype, kIntegral);
  if (shape.empty() || Shape(std::span(shape.begin(), shape.size() - 1)) != given.shape) {
    fail(ErrorCode::InvalidArgument, kName, ": the logits ", shape,
         " need labels in the shape of all but their last axis, not ", given.shape);
  }
  const std::size_t last = shape.size() - 1;
  if (shape[last] == 0) fail(ErrorCode::InvalidArgument, kName, ": the logits ", shape, " have no classes");
  require_same_device(kName, Access::value(kName, logits), given);
  const Tensor positions = checked_labels(kName, expand_dims(labels, -1), shape[last]);
  const DType dtype = floating_type(logits.dtype());
  const Tensor wide = astype(logits, accumulator_type(dtype));
  const Tensor shifted = wide - max(stop_gradient(wide), {-1}, {.keepdims = true});
  const Tensor each =
      log(sum(exp(shifted), {-1}, {.keepdims = true})) - gather(kName, shifted, positions, last);
  return astype(mean(each), dtype);
}

Tensor dropout(const Tensor& x, double p, const DropoutOptions& options) {
  const Value& value = Access::value("dropout", x);
  require_kind("dropout", value.dtype, kFloat);
  if (!(p >= 0 && p <= 1))
    fail(ErrorCode::InvalidArgument, "dropout: the probability ", p, " is not from 0 to 1");
  return where(random::bernoulli(p, value.shape, {x.device(), options.generator}), 0,
               x * (p == 1 ? 0 : 1 / (1 - p)));
}

}  // namespace vkfuse::nn
