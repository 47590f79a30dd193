// The rules of matrix products, convolution and attention.

#include "autodiff/step.hpp"
#include "ir/sweep.hpp"
#include "vkfuse/vkfuse.hpp"

namespace vkfuse::detail::autodiff {
namespace {

// `x` with the axes [a * groups, b, ...] as [b * groups, a, ...].
Tensor exchange_within_groups(const Tensor& x, std::int64_t groups) {
  const Shape& s = x.shape();
  return reshape(permute_dims(reshape(x, {groups, s[0] / groups, s[1], s[2], s[3]}), {0, 2, 1, 3, 4}),
                 {groups * s[1], s[0] / groups, s[2], s[3]});
}

// Element j of the input meets tap k of result i where j * spacing + before == i * stride + k * dilation.
// Solved for j or for k, that is a convolution again.
Tensor pull_convolution(const Step& step, std::size_t number, const Tensor& g) {
  const Shape& x = step.operands[0].shape;
  const Shape& w = step.operands[1].shape;
  const std::int64_t groups = x[1] / w[1];
  std::vector<std::int64_t> attributes;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const Sweep s = Sweep::of(step.attributes, axis);
    const Sweep solved =
        number == 0 ? Sweep{s.spacing, s.dilation, reach(w[2 + axis], s.dilation) - 1 - s.before, s.stride}
                    : Sweep{s.dilation, s.stride, s.before, s.spacing};
    attributes.insert(attributes.end(), {solved.stride, solved.dilation, solved.before, solved.spacing});
  }
  const auto convolve = [&](const Tensor& images, const Tensor& kernels, const Shape& shape) {
    return step.primitive(
        Op::Convolve, g.dtype(), shape,
        std::array{argument(images), argument(kernels), Argument{.scalar_dtype = g.dtype()}}, attributes);
  };
  if (number == 0) return convolve(g, flip(exchange_within_groups(step.operand(1), groups), {2, 3}), x);
  // The batch takes the place of the channels.
  const Tensor grouped =
      permute_dims(reshape(step.operand(0), {x[0], groups, w[1], x[2], x[3]}), {2, 1, 0, 3, 4});
  const Tensor images = reshape(grouped, {w[1], groups * x[0], x[2], x[3]});
  return moveaxis(convolve(images, moveaxis(g, {0}, {1}), {w[1], w[0], w[2], w[3]}), {0}, {1});
}

// `x` with each leading axis that serves several of the result's repeated to that length.
Tensor unshared(Tensor x, const Shape& result) {
  for (std::int64_t axis = -3; -axis <= static_cast<std::int64_t>(x.ndim()); --axis) {
    const std::int64_t length = x.shape().end()[axis];
    if (length != 1) x = repeat(x, result.end()[axis] / length, axis);
  }
  return x;
}

}  // namespace

Tensor pull_product(const Step& step, std::size_t number, const Tensor& g) {
  if (step.op == Op::Convolve) return pull_convolution(step, number, g);
  if (number == 0) return matmul(g, matrix_transpose(step.operand(1)));
  const Tensor left = step.operand(0);
  if (step.operands[1].shape.size() > 2) return matmul(matrix_transpose(left), g);
  return matmul(matrix_transpose(reshape(left, {-1, left.shape().end()[-1]})),
                reshape(g, {-1, g.shape().end()[-1]}));
}

// The gradient of the plain formula, which computes the scores again, and stores them.
std::vector<Tensor> pull_attention(const Step& step, const Tensor& g) {
  if (step.attributes[1] != 0) {
    fail(ErrorCode::Unsupported, step.name,
         " has no gradient rule for so many keys; attend to them in parts");
  }
  std::vector<Tensor> primals = {step.operand(0), step.operand(1), step.operand(2)};
  const Port& mask = step.operands[3];
  if (mask.dtype != bool_) primals.push_back(mask.tensor);
  const auto formula = [&](std::span<const Tensor> x) {
    Tensor scores = matmul(unshared(x[0], g.shape()), matrix_transpose(unshared(x[1], g.shape())));
    if (!mask.scalar) scores = x.size() > 3 ? scores + x[3] : where(mask.tensor, scores, -inf);
    const std::int64_t queries = scores.shape().end()[-2];
    const std::int64_t keys = scores.shape().end()[-1];
    const CreationOptions here{.device = g.device()};
    if (step.attributes[0] < keys - 1) {
      scores = where(arange(keys, here) <= expand_dims(arange(queries, here), 1) + step.attributes[0], scores,
                     -inf);
    }
    const Tensor weights =
        exp(scores - maximum(max(stop_gradient(scores), {-1}, {.keepdims = true}), finfo(g).min));
    const Tensor total = sum(weights, {-1}, {.keepdims = true});
    return std::vector{
        broadcast_to(matmul(weights / where(total == 0, 1, total), unshared(x[2], g.shape())), g.shape())};
  };
  return vjp(formula, primals).pullback({&g, 1});
}

}  // namespace vkfuse::detail::autodiff
