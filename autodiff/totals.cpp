// The rules of reductions and running totals.

#include <algorithm>

#include "autodiff/step.hpp"
#include "ops/promotion.hpp"
#include "ops/views.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::detail::autodiff {
namespace {

constexpr const char* kName = "grad";

// For each element, the product of those before it on the axis.
Tensor product_before(const Tensor& x, std::int64_t axis) {
  return sliced_along(kName, cumulative_prod(x, axis, {.include_initial = true}),
                      static_cast<std::size_t>(axis), {0, -1});
}

// For each element, the product of the others in its row. With no division, it is right at zeros.
Tensor product_of_others(const Tensor& x, const std::vector<std::int64_t>& axes) {
  std::vector<std::int64_t> front(axes.size());
  std::int64_t count = 1;
  for (std::size_t k = 0; k < axes.size(); ++k) {
    front[k] = static_cast<std::int64_t>(k);
    count *= x.shape()[axes[k]];
  }
  const Tensor moved = moveaxis(x, axes, front);
  const Tensor columns = reshape(moved, {count, -1});
  const Tensor others = product_before(columns, 0) * flip(product_before(flip(columns, {0}), 0), {0});
  return moveaxis(reshape(others, moved.shape()), front, axes);
}

Tensor pull_reduction(const Step& step, const Tensor& cotangent) {
  const Shape& shape = step.operands[0].shape;
  Shape kept = shape;
  std::vector<std::int64_t> axes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (!has_axis(step.attributes[0], axis)) continue;
    kept[axis] = 1;
    axes.push_back(static_cast<std::int64_t>(axis));
  }
  const Tensor g = reshape(cotangent, kept);
  if (step.op == Op::Sum) return broadcast_to(g, shape);
  if (step.op == Op::Prod) return g * product_of_others(step.operand(0), axes);
  // Equals share the gradient, or the NaNs if there are any. They may be too many to count in 16 bits.
  const Tensor x = step.operand(0);
  const Tensor best = (x == reshape(step.result(), kept)) | isnan(x);
  const WideIntermediates scope(kName, *step.runtime, g.dtype(), kept);
  const Tensor share = astype(g, accumulator_type(g.dtype())) / sum(best, axes, {.keepdims = true});
  return where(best, astype(share, g.dtype()), 0);
}

// The element `distance` further along the middle axis, or zero.
Tensor ahead(const Tensor& x, std::int64_t distance) {
  return pad(sliced_along(kName, x, 1, {distance}), {{0, 0}, {0, distance}, {0, 0}});
}

// r[j] = g[j] + x[j + 1] * r[j + 1], by doubling the reach of each term.
Tensor pull_running_product(const Tensor& x, Tensor g) {
  const std::int64_t length = x.shape()[1];
  Tensor factors = ahead(x, 1);
  for (std::int64_t distance = 1; distance < length; distance *= 2) {
    g = g + factors * ahead(g, distance);
    factors = factors * ahead(factors, distance);
  }
  return product_before(x, 1) * g;
}

// Each chunk becomes a line of its own, with zeros after the last.
Tensor pull_scan(const Step& step, const Tensor& g) {
  const Shape& shape = g.shape();
  const std::int64_t chunk = std::min(step.attributes[1], shape[1]);
  const auto lines = [&](const Tensor& x) {
    return reshape(pad(x, {{0, 0}, {0, round_up(shape[1], chunk) - shape[1]}, {0, 0}}),
                   {-1, chunk, shape[2]});
  };
  Tensor pulled;
  if (static_cast<Op>(step.attributes[0]) == Op::Multiply) {
    pulled = pull_running_product(lines(step.operand(0)), lines(g));
  } else {
    std::vector<Tensor> reversed = {flip(lines(g), {1})};
    if (step.op == Op::SegmentScan) reversed.push_back(flip(lines(step.operand(1)), {1}));
    std::vector<Argument> arguments(reversed.size());
    std::ranges::transform(reversed, arguments.begin(), argument);
    pulled = flip(step.primitive(step.op, g.dtype(), reversed[0].shape(), arguments, step.attributes), {1});
  }
  return sliced_along(kName, reshape(pulled, {shape[0], -1, shape[2]}), 1, {0, shape[1]});
}

}  // namespace

Tensor pull_total(const Step& step, std::size_t /*number*/, const Tensor& g) {
  return info(step.op).op_class == OpClass::Reduction ? pull_reduction(step, g) : pull_scan(step, g);
}

}  // namespace vkfuse::detail::autodiff
