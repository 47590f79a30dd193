#include "ops/promotion.hpp"
#include "runtime/value.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::nn {

using namespace detail;

Tensor cross_entropy(const Tensor& logits, const Tensor& labels) {
  constexpr const char* kName = "cross_entropy";
  const Shape& shape = Access::value(kName, logits).shape;
  const Value& given = Access::value(kName, labels);
  require_kind("cross_entropy: the labels", given.dtype, kIntegral);
  if (shape.empty() || Shape(std::span(shape.begin(), shape.size() - 1)) != given.shape) {
    fail(ErrorCode::InvalidArgument, kName, ": the logits ", shape,
         " need labels in the shape of all but their last axis, not ", given.shape);
  }
  // A negative label would count from the end, so it is made one that is reported.
  const Tensor whole = astype(labels, itemsize(given.dtype) < 4 ? int32 : given.dtype);
  const Tensor positions = where(whole < 0, iinfo(whole).min, whole);
  const DType dtype = floating_type(logits.dtype());
  const Tensor wide = astype(logits, accumulator_type(dtype));
  const Tensor shifted = wide - max(stop_gradient(wide), {-1}, {.keepdims = true});
  const Tensor each =
      log(sum(exp(shifted), {-1}, {.keepdims = true})) - take_along_axis(shifted, expand_dims(positions, -1));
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
